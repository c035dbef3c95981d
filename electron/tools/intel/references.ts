import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import type { SymbolDefinition, SymbolUse } from '../../analysis/index/search-symbol.ts';
import { isTestFile, lastPartOf } from '../../analysis/index/spelling.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { JobOutput } from '../../analysis/jobs/registry.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { matchGlobs } from '../../files/globs.ts';
import { searchText } from '../../files/ripgrep.ts';
import { globsOfTypes } from '../files/search.ts';
import { listRows, openFolder, warnOfGaps } from './inputs.ts';

const SHOWN = { references: 50, most: 200, definitions: 10, contextLength: 200 };
const MAX_TEXT_MATCHES = 1000;
const CONFIDENCE = { guess: 0.3, text: 0.1 };

interface Reference extends Pick<
  SymbolUse,
  'file' | 'line' | 'column' | 'context' | 'confidence' | 'definition'
> {
  is_definition: boolean;
  kind: SymbolUse['use'] | 'text';
}

interface Query {
  name: string;
  folder: string;
  accept(this: void, label: string): boolean;
  /** Also search the text of the files that Lathe does not parse. */
  searchesText: boolean;
  limit: number;
}

/** Whole words in the files that no resolver reads. */
export async function searchOtherFiles(
  word: string,
  folder: string,
  context: ToolContext,
  globs: string[],
): Promise<Reference[]> {
  const { workspace, files, signal } = context;
  const options = { globs, accept: files.mayRead, overlay: files.pending, limit: MAX_TEXT_MATCHES, signal };
  const { lines, truncated } = await searchText(folder, word, {
    ...options,
    wholeWord: true,
    caseSensitive: true,
  });
  if (truncated) context.warn(`The text search stopped at ${MAX_TEXT_MATCHES} matches.`);
  return lines.map(({ path: file, line, column, text }) => ({
    file: workspace.label(file),
    line,
    column,
    context: abbreviate(text, SHOWN.contextLength),
    is_definition: false,
    kind: 'text',
    confidence: CONFIDENCE.text,
  }));
}

/** What is sure comes before what is guessed, the definition before its uses, and the product before its tests. */
function rank({ confidence, is_definition, file }: Reference): number {
  if (confidence <= CONFIDENCE.guess) return confidence === CONFIDENCE.guess ? 3 : 4;
  return is_definition ? 0 : 1 + Number(isTestFile(file));
}

function describeDefinition(
  { kind, name, file, line, related }: SymbolDefinition,
  index: number,
  all: unknown[],
): string {
  const others = abbreviate(
    related.map((each) => `${each.file}:${each.line}`).join(', '),
    SHOWN.contextLength,
  );
  return `${all.length > 1 ? `[${index + 1}] ` : ''}${kind} ${name} at ${file}:${line}${others ? ` (same method, by inheritance: ${others})` : ''}`;
}

export function describeReference(
  { file, line, context, kind, confidence, definition }: Reference,
  isAmbiguous: boolean,
): string {
  const doubt = confidence === CONFIDENCE.guess ? ', by name only' : '';
  const which = isAmbiguous && definition !== undefined ? ` of ${definition + 1}` : '';
  return `${file}:${line} [${kind}${which}${doubt}] ${context}`;
}

/** What the index knows of a name, under `folder` or in the whole workspace. */
export async function resolveReferences(
  analysis: Analysis,
  name: string,
  folder: string | undefined,
  context: ToolContext,
): Promise<Omit<JobOutput<'searchSymbol'>, 'uses'> & { references: Reference[] }> {
  if (!lastPartOf(name)) throw new LatheError('Give the name of a symbol, such as total or Cart.total.');
  const { uses, ...found } = await analysis.run('searchSymbol', { name, folder }, context, { folder });
  const references = uses.map(
    ({ file, line, column, context: text, use, confidence, definition }): Reference => ({
      file,
      line,
      column,
      context: text,
      is_definition: use === 'definition',
      kind: use,
      confidence,
      definition,
    }),
  );
  return { ...found, references };
}

async function search(analysis: Analysis, query: Query, context: ToolContext): Promise<ToolResult> {
  const { name, folder, limit } = query;
  const word = lastPartOf(name);
  const {
    definitions,
    references: resolved,
    omitted,
    hint,
    extensions,
    ...gaps
  } = await resolveReferences(analysis, name, folder, context);
  const inText =
    query.searchesText || resolved.length === 0
      ? await searchOtherFiles(
          word,
          folder,
          context,
          extensions.map((each) => `!*${each}`),
        )
      : [];
  const all = [...resolved, ...inText]
    .filter(({ file }) => query.accept(file))
    .sort((a, b) => rank(a) - rank(b));
  warnOfGaps(gaps, context);
  if (omitted > 0)
    context.warn(
      `${plural(omitted, 'more definition')} of ${name} were left out. Qualify the name, as in Class.${word}.`,
    );
  if (all.some(({ kind }) => kind === 'text'))
    context.warn('Rows marked "text" are in files that Lathe does not parse, and come from a text search.');
  if (hint) context.warn(`Nothing in the code is named ${name}.${hint}`);

  const references = all.slice(0, limit);
  const outcome = `${all.length} in ${plural(new Set(all.map(({ file }) => file)).size, 'file')}`;
  const rows = [...new Set(all.map((each) => describeReference(each, definitions.length > 1)))];
  const text = [
    ...listRows('', definitions.map(describeDefinition), SHOWN.definitions),
    `References to ${name}: ${all.length > 0 ? outcome : 'none'}.`,
    ...listRows('', rows, Number.isFinite(limit) ? Math.min(limit, SHOWN.most) : SHOWN.references),
  ];
  const [first] = definitions;
  const data = {
    symbol_name: name,
    definition_file: first?.file ?? null,
    definition_line: first?.line ?? null,
    definitions,
    references,
    total_references: all.length,
    truncated: references.length < all.length,
    skipped: gaps.skipped,
  };
  return { text: text.join('\n'), data, outcome };
}

export function defineFindReferences(analysis: Analysis): Tool {
  return defineTool({
    name: 'find_references',
    verb: 'References',
    description:
      'Find the definition and every use of a function, class, method (Class.method) or variable, by scope and import rather than text: it follows aliases, and leaves out comments and namesakes.',
    input: z.object({
      symbol: z.string(),
      directory: z.string().default('.'),
      file_type: z.string().optional(),
      max_results: z.int().min(1).default(SHOWN.references),
    }),
    aliases: { symbol_name: 'symbol', path: 'directory' },
    touches: ({ symbol, directory }) => ({ reads: [directory], subject: symbol }),
    async run({ symbol, directory, file_type, max_results }, context) {
      const fits = matchGlobs(await globsOfTypes(file_type));
      const folder = await openFolder(directory, context);
      const accept = (label: string): boolean => fits(path.posix.basename(label));
      return search(
        analysis,
        { name: symbol, folder, accept, searchesText: true, limit: max_results },
        context,
      );
    },
  });
}

export function defineSymbolReferences(analysis: Analysis): Tool {
  return defineTool({
    name: 'get_symbol_references',
    verb: 'References',
    description:
      'Find where a symbol is defined and used in the code, with a confidence for each use. scope_prefix keeps the uses under one path.',
    input: z.object({
      symbol_name: z.string(),
      project_root: z.string().default('.'),
      scope_prefix: z.string().default(''),
      include_tests: z.boolean().default(true),
    }),
    aliases: { symbol: 'symbol_name' },
    touches: ({ symbol_name, project_root }) => ({ reads: [project_root], subject: symbol_name }),
    async run({ symbol_name, project_root, scope_prefix, include_tests }, context) {
      const folder = await openFolder(project_root, context);
      const [base, prefix] = [context.workspace.label(folder), scope_prefix.replace(/^\.\//, '')];
      function accept(label: string): boolean {
        const within = base === '.' ? label : label.slice(base.length + 1);
        return (
          (label.startsWith(prefix) || within.startsWith(prefix)) && (include_tests || !isTestFile(within))
        );
      }
      return search(
        analysis,
        { name: symbol_name, folder, accept, searchesText: false, limit: Infinity },
        context,
      );
    },
  });
}
