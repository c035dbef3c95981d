import path from 'node:path';
import { z } from 'zod';
import { drawGraph } from '../../../shared/mermaid.ts';
import { spellCycle, plural } from '../../../shared/text.ts';
import type { ExtractedSymbol } from '../../analysis/index/extract.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { PATH_ALIAS } from '../files/open.ts';
import { listRows, openCode, openFile, openFolder, warnOfUnused } from './inputs.ts';

const CHARACTERS_PER_TOKEN = 4;
const MAX_SHOWN_CODE = 20_000;
const MAX_SHOWN_ROWS = 40;

const locate = ({ file, line_start, line_end, name }: ExtractedSymbol): string =>
  `${file}:${line_start}-${line_end} ${name}`;
const estimateTokens = (code: string): number => Math.ceil(code.length / CHARACTERS_PER_TOKEN);
/** What is needed comes before what needs it. */
const joinCode = (symbols: ExtractedSymbol[]): string =>
  symbols
    .toSorted((a, b) => b.depth - a.depth)
    .map(({ code }) => code)
    .join('\n\n');

/** The nearest get their code, and the rest only their places. */
function describeSymbols(symbols: ExtractedSymbol[], withCode: boolean): string[] {
  let room = MAX_SHOWN_CODE;
  const fitting = symbols.filter(
    ({ code }, index) => withCode && ((room -= code.length) >= 0 || index === 0),
  );
  const rest = symbols.slice(fitting.length).map(locate);
  return [
    ...fitting.map((each) => `${locate(each)}\n${each.code}\n`),
    ...listRows(withCode ? 'Code not shown:' : '', rest, MAX_SHOWN_ROWS),
  ];
}

const NOT_ACTED_ON = {
  variable_promotion: z.boolean().optional(),
  closure_detection: z.boolean().optional(),
  dependency_injection_suggestions: z.boolean().optional(),
  as_microservice: z.boolean().optional(),
};

export function defineExtractCode(analysis: Analysis): Tool {
  return defineTool({
    name: 'extract_code',
    verb: 'Extract',
    description:
      'Get the code of one function, class or method (Class.method) without reading its whole file. include_context adds the imports and definitions that it uses; include_cross_file_deps, those in other files too.',
    input: z.object({
      target_type: z.enum(['function', 'class', 'method']),
      target_name: z.string().min(1),
      file_path: z.string().optional(),
      code: z.string().optional(),
      language: z.string().optional(),
      include_context: z.boolean().default(false),
      context_depth: z.int().min(0).default(1),
      include_cross_file_deps: z.boolean().default(false),
      include_token_estimate: z.boolean().default(true),
      workspace_root: z.string().optional(),
      ...NOT_ACTED_ON,
    }),
    aliases: PATH_ALIAS,
    touches: ({ file_path, workspace_root }) => ({
      reads: [file_path, workspace_root].flatMap((each) => each || []),
    }),
    async run(input, context) {
      warnOfUnused(
        Object.fromEntries(Object.entries(input).filter(([name]) => name in NOT_ACTED_ON)),
        context,
      );
      const crossesFiles = input.include_cross_file_deps;
      const hasContext = input.include_context || crossesFiles;
      const { source, view } = await openCode(input, context, crossesFiles);
      const folder = input.workspace_root ? await openFolder(input.workspace_root, context) : undefined;
      const query = {
        source,
        name: input.target_name,
        type: input.target_type,
        depth: hasContext ? input.context_depth : 0,
        crossesFiles,
      };
      const { symbols, warnings, ...found } = await analysis.run('extractSymbol', query, context, {
        ...view,
        folder,
      });
      warnings.forEach(context.warn);
      const [target, ...needed] = symbols;
      const imports = hasContext ? found.imports.join('\n') : '';
      const contextCode = [imports, joinCode(needed)].filter(Boolean).join('\n\n');
      const fullCode = [contextCode, target.code].filter(Boolean).join('\n\n');
      return {
        text: [...describeSymbols(symbols, true), ...(imports ? [`It imports:\n${imports}`] : [])]
          .join('\n')
          .trimEnd(),
        data: {
          target_name: target.name,
          target_code: target.code,
          context_code: contextCode,
          full_code: fullCode,
          context_items: needed.map(({ name }) => name),
          line_start: target.line_start,
          line_end: target.line_end,
          ...(input.include_token_estimate && { token_estimate: estimateTokens(fullCode) }),
        },
        outcome: `${target.name}, ${plural(target.line_end - target.line_start + 1, 'line')}`,
      };
    },
  });
}

const inRoot = (root: string, file: string): string => (path.isAbsolute(file) ? file : path.join(root, file));

export function defineCrossFileDependencies(analysis: Analysis): Tool {
  return defineTool({
    name: 'get_cross_file_dependencies',
    verb: 'Trace',
    description:
      'Collect everything that a symbol depends on, across files, with its code, the import graph and any import cycles.',
    input: z.object({
      target_file: z.string(),
      target_symbol: z.string().min(1),
      project_root: z.string().default('.'),
      max_depth: z.int().min(0).default(3),
      include_code: z.boolean().default(true),
      include_diagram: z.boolean().default(true),
      confidence_decay_factor: z.number().min(0).max(1).default(0.9),
      max_files: z.int().min(1).optional(),
      timeout_seconds: z.number().positive().max(3600).optional(),
    }),
    aliases: { file_path: 'target_file' },
    touches: ({ target_file, project_root }) => ({
      reads: [inRoot(project_root, target_file), project_root],
    }),
    async run(input, context) {
      const folder = await openFolder(input.project_root, context);
      const { path: file, view } = await openFile(
        inRoot(input.project_root, input.target_file),
        context,
        true,
      );
      const query = {
        source: { path: file },
        name: input.target_symbol,
        depth: input.max_depth,
        crossesFiles: true,
        maxFiles: input.max_files,
      };
      const options = { ...view, folder, seconds: input.timeout_seconds };
      const { symbols, unresolved, graph, cycles, warnings } = await analysis.run(
        'extractSymbol',
        query,
        context,
        options,
      );
      warnings.forEach(context.warn);
      const combined = input.include_code ? joinCode(symbols) : '';
      const edges = Object.entries(graph).flatMap(([from, targets]) => targets.map((to) => ({ from, to })));
      const outcome = `${plural(symbols.length - 1, 'dependency', 'dependencies')} in ${plural(Object.keys(graph).length, 'file')}`;
      const text = [
        `${symbols[0].name} has ${outcome}.`,
        ...listRows('Import cycles:', cycles.map(spellCycle), MAX_SHOWN_ROWS),
        ...(unresolved.length > 0
          ? [`Not in the project: ${listRows('', unresolved, MAX_SHOWN_ROWS).join(', ')}`]
          : []),
        ...describeSymbols(symbols, input.include_code),
      ];
      const data = {
        extracted_symbols: symbols.map((each) => ({
          ...each,
          code: input.include_code ? each.code : '',
          confidence: Number((each.confidence * input.confidence_decay_factor ** each.depth).toFixed(4)),
        })),
        total_dependencies: symbols.length - 1,
        unresolved_imports: unresolved,
        import_graph: graph,
        circular_imports: cycles,
        combined_code: combined,
        token_estimate: estimateTokens(combined),
        mermaid: input.include_diagram ? drawGraph(Object.keys(graph), edges) : '',
      };
      return { text: text.join('\n').trimEnd(), data, outcome };
    },
  });
}
