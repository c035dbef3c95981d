/** The tools that describe one file. */
import { z } from 'zod';
import { errorCode } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import type { FileStructure, ImportInfo, SymbolInfo } from '../../analysis/index/structure.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { openText, PATH_ALIAS } from '../files/open.ts';
import { describeIssues } from '../review/text.ts';
import { listRows, openCode, openFile, warnOfSyntaxError, warnOfUnused } from './inputs.ts';

const SHOWN = { symbols: 200, issues: 10, rowLength: 240, listLength: 1500 };
const SCAN_SECONDS = 5;
const DEFINING_LINE =
  /^\s{0,40}(?:(?:export|public|private|protected|static|final|abstract|open|data|local|async)\s){0,4}(def|class|module|function|func|fun|fn|sub|proc|struct|interface|enum|trait|object|namespace)\s+([\w.:?!]+)/;

const FILE = {
  input: z.object({ file_path: z.string() }),
  aliases: PATH_ALIAS,
  touches: ({ file_path }: { file_path: string }) => ({ reads: [file_path] }),
};

const isFunction = ({ kind }: SymbolInfo): boolean => kind === 'function' || kind === 'method';
const isClass = ({ kind }: SymbolInfo): boolean =>
  kind === 'class' || kind === 'interface' || kind === 'enum';
const namesOf = (symbols: SymbolInfo[]): string[] => symbols.map(({ name }) => name);

function spellImport({ module, name }: ImportInfo, { language }: FileStructure): string {
  if (!name || language === 'javascript' || language === 'typescript') return module;
  return language === 'rust' ? `${module}::${name}` : `${module.replace(/\.$/, '')}.${name}`;
}

const listImports = (structure: FileStructure): string[] => [
  ...new Set(structure.imports.map((each) => spellImport(each, structure))),
];

function summarise({ file, language, lines, symbols, complexity, doc }: FileStructure): string {
  const counts = `${plural(symbols.filter(isFunction).length, 'function')}, ${plural(symbols.filter(isClass).length, 'class', 'classes')}`;
  return `${file}: ${language}, ${plural(lines, 'line')}, ${counts}, complexity ${complexity}.${doc ? ` ${doc}` : ''}`;
}

/** A long file shows its outer definitions, rather than all of its first few. */
function outline({ symbols }: FileStructure): string[] {
  const choices = [
    symbols,
    symbols.filter(({ kind }) => kind !== 'field'),
    symbols.filter(({ depth }) => depth === 0),
  ];
  const shown = choices.find((choice) => choice.length <= SHOWN.symbols) ?? choices.at(-1) ?? [];
  const rows = shown.map(({ depth, kind, name, qualified_name, signature, line, end_line, doc }) => {
    const owner = depth === 0 ? qualified_name.slice(0, -name.length).replace(/<[^>]*>\./g, '') : '';
    const row = `${end_line > line ? `${line}-${end_line}` : line} ${kind} ${owner}${signature}${doc ? `  # ${doc}` : ''}`;
    return '  '.repeat(depth) + abbreviate(row, SHOWN.rowLength);
  });
  const hidden = symbols.length - shown.length;
  return [
    ...listRows('', rows, SHOWN.symbols),
    ...(hidden > 0 ? [`[${plural(hidden, 'member')} not shown]`] : []),
  ];
}

function describe(structure: FileStructure, data: object, extra: string[] = []): ToolResult {
  const imports = abbreviate(listImports(structure).join(', '), SHOWN.listLength);
  return {
    text: [
      summarise(structure),
      ...(imports ? [`Imports: ${imports}`] : []),
      ...outline(structure),
      ...extra,
    ].join('\n'),
    data,
    outcome: plural(structure.symbols.length, 'symbol'),
  };
}

async function searchDefinitions(spelling: string, context: ToolContext): Promise<ToolResult> {
  const { label, text } = await openText(spelling, context);
  context.warn(
    `Lathe does not parse ${label}, so these come from a text search for defining keywords, and some may be missing.`,
  );
  const symbols = text.split('\n', 100_000).flatMap((line, index) => {
    const [, kind, name] = DEFINING_LINE.exec(line) ?? [];
    return name ? { name, kind, line: index + 1 } : [];
  });
  return {
    text:
      listRows(
        '',
        symbols.map(({ line, kind, name }) => `${line} ${kind} ${name}`),
        SHOWN.symbols,
      ).join('\n') || 'None found.',
    data: { file: label, language: null, method: 'text', symbols },
    outcome: plural(symbols.length, 'symbol'),
  };
}

async function read(
  analysis: Analysis,
  input: Parameters<typeof openCode>[0],
  context: ToolContext,
): Promise<FileStructure> {
  const { source, view } = await openCode(input, context);
  const structure = await analysis.run('describeStructure', source, context, view);
  warnOfSyntaxError(structure.file, structure.errorLine, context);
  return structure;
}

export function defineOutlineTools(analysis: Analysis): Tool[] {
  return [
    defineTool({
      name: 'extract_symbols',
      verb: 'Outline',
      description:
        'Outline a source file: its classes, functions and variables, with signatures and lines. Cheaper than reading it.',
      ...FILE,
      async run(input, context) {
        try {
          const structure = await read(analysis, input, context);
          const { file, language, symbols } = structure;
          return describe({ ...structure, imports: [] }, { file, language, method: 'syntax', symbols });
        } catch (error) {
          if (errorCode(error) !== 'unsupported') throw error;
          return searchDefinitions(input.file_path, context);
        }
      },
    }),
    defineTool({
      name: 'analyze_python_file',
      verb: 'Outline',
      description:
        'Describe a source file, Python or not: imports, globals, classes with their methods, and functions.',
      ...FILE,
      async run(input, context) {
        const structure = await read(analysis, input, context);
        const { file, language, lines, doc, imports, symbols } = structure;
        const methodsOf = ({ qualified_name }: SymbolInfo): SymbolInfo[] =>
          symbols.filter(
            (each) => each.kind === 'method' && each.qualified_name === `${qualified_name}.${each.name}`,
          );
        const globals = symbols.filter(({ kind, depth }) => kind === 'variable' && depth === 0);
        const classes = symbols.filter(isClass).map((each) => ({ ...each, methods: methodsOf(each) }));
        const functions = symbols.filter(({ kind, depth }) => kind === 'function' && depth === 0);
        return describe(structure, { file, language, lines, doc, imports, globals, classes, functions });
      },
    }),
  ];
}

export function defineSummaryTools(analysis: Analysis): Tool[] {
  return [
    defineTool({
      name: 'analyze_code',
      verb: 'Analyse',
      description:
        'Analyse a file or a piece of code: its functions, classes, imports, complexity and issues.',
      input: z.object({
        code: z.string().optional(),
        file_path: z.string().optional(),
        language: z.string().default('auto'),
        static_tools: z.array(z.string()).optional(),
      }),
      aliases: PATH_ALIAS,
      touches: ({ file_path }) => ({ reads: file_path ? [file_path] : [] }),
      async run({ static_tools, ...input }, context) {
        warnOfUnused({ static_tools }, context);
        const structure = await read(analysis, input, context);
        const { language, complexity, lines, codeLines, symbols, issues } = structure;
        const data = {
          language,
          functions: namesOf(symbols.filter(isFunction)),
          classes: namesOf(symbols.filter(isClass)),
          imports: listImports(structure),
          complexity,
          lines_of_code: lines,
          code_lines: codeLines,
          issues: issues.map(({ line, message }) => `Line ${line}: ${message}`),
          function_details: symbols
            .filter(isFunction)
            .map((each) => ({ ...each, lineno: each.line, end_lineno: each.end_line })),
        };
        return describe(structure, data, listRows('Issues:', describeIssues(issues), SHOWN.issues));
      },
    }),
    defineTool({
      name: 'get_file_context',
      verb: 'Outline',
      description:
        'Summarise a source file without reading it: language, size, functions, classes, imports, exports and complexity.',
      ...FILE,
      async run(input, context) {
        const structure = await read(analysis, input, context);
        const { file, language, lines, symbols, exports, complexity } = structure;
        const { path, view } = await openFile(input.file_path, context);
        const isUnsafe = await analysis.run('checkSecurity', { path }, context, {
          ...view,
          seconds: SCAN_SECONDS,
        });
        if (isUnsafe) context.warn(`${file} has security findings. security_scan lists them.`);
        const data = {
          file_path: file,
          language,
          line_count: lines,
          functions: namesOf(
            symbols.filter((each) => isFunction(each) && (each.depth === 0 || language === 'java')),
          ),
          classes: namesOf(symbols.filter(isClass)),
          imports: listImports(structure),
          exports,
          complexity_score: complexity,
          has_security_issues: isUnsafe,
          summary: summarise(structure),
        };
        return describe(
          structure,
          data,
          exports.length > 0 ? [`Exports: ${abbreviate(exports.join(', '), SHOWN.listLength)}`] : [],
        );
      },
    }),
  ];
}
