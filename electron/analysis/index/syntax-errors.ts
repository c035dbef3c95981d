/** The syntax errors of source files, and of JSON, YAML and TOML. */
import path from 'node:path';
import { parse as parseJson, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { findNewErrors } from '../../../shared/diagnostics.ts';
import type { Diagnostic } from '../../../shared/protocol/diagnostics.ts';
import type { JobContext } from '../jobs/job.ts';
import { EQUIVALENCE_RULES } from '../languages/equivalence.ts';
import { languageOf } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import { SourceText } from '../languages/syntax.ts';

const MAX_ERRORS = 200;

interface Fault {
  start: number;
  end?: number;
  message: string;
}

function findSourceFaults(
  file: string,
  { family }: Language,
  text: string,
  { project }: JobContext,
): Fault[] | undefined {
  const tree = project.withFiles(new Map([[file, text]])).tree(file);
  if (!tree) return undefined;
  if (tree.errorOffsets.length === 0) {
    const start = EQUIVALENCE_RULES[family].form.findHiddenError?.(tree);
    return start === undefined ? [] : [{ start, message: 'the indentation or a line break is wrong here' }];
  }
  const ends = new Map<number, number>();
  tree.rootNode.walk((node) => {
    if (node.type === 'ERROR') ends.set(node.startIndex, node.endIndex);
  });
  const starts = [...new Set(tree.errorOffsets)].sort((a, b) => a - b);
  // The parser may give up on a whole definition over one fault inside it, which is the one to show.
  return starts
    .filter((start, index) => (starts[index + 1] ?? Infinity) >= (ends.get(start) ?? start))
    .map((start) => ({
      start,
      end: ends.get(start),
      message: ends.has(start) ? 'what begins here cannot be parsed' : 'something is missing here',
    }));
}

function findJsonFaults(text: string, isStrict: boolean): Fault[] {
  const errors: ParseError[] = [];
  parseJson(text, errors, {
    allowTrailingComma: !isStrict,
    disallowComments: isStrict,
    allowEmptyContent: true,
  });
  return errors.slice(0, 1).map(({ error, offset, length }) => ({
    start: offset,
    end: offset + length,
    message: printParseErrorCode(error)
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase(),
  }));
}

async function findYamlFaults(text: string): Promise<Fault[] | undefined> {
  // A template is YAML only once it is filled in.
  if (/(?<!\$)\{\{|\{%/.test(text)) return undefined;
  const documents = (await import('yaml')).parseAllDocuments(text, { prettyErrors: false });
  return documents.flatMap(({ errors }) =>
    errors.slice(0, 1).map(({ pos: [start, end], message }) => ({ start, end, message })),
  );
}

async function findTomlFaults(text: string): Promise<Fault[]> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    parse(text, { integersAsBigInt: true });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const start = new SourceText(text).offsetAt(error.line) + error.column - 1;
    return [{ start, message: error.message.replace(/\n[^]*/, '') }];
  }
}

function findFaults(
  file: string,
  text: string,
  job: JobContext,
): Fault[] | Promise<Fault[] | undefined> | undefined {
  const extension = path.extname(file).toLowerCase();
  const language = languageOf(file);
  if (language) return findSourceFaults(file, language, text, job);
  // Many tools read comments in a file named .json. npm and Composer do not.
  if (/^\.(jsonc?|ipynb)$/.test(extension))
    return findJsonFaults(text, /^(package(-lock)?|composer)\.json$|\.ipynb$/.test(path.basename(file)));
  if (/^\.ya?ml$/.test(extension)) return findYamlFaults(text);
  return extension === '.toml' ? findTomlFaults(text) : undefined;
}

/** Undefined for a file that cannot be checked. */
export async function listSyntaxErrors(
  { path: file, text }: { path: string; text: string },
  job: JobContext,
): Promise<Diagnostic[] | undefined> {
  const source = new SourceText(text);
  return (await findFaults(file, text, job))
    ?.slice(0, MAX_ERRORS)
    .map(({ start, end = start + 1, message }) => {
      const lineEnd = text.indexOf('\n', start);
      const line = source.lineAt(start);
      const column = source.columnAt(start);
      const length = Math.max(1, Math.min(end, lineEnd < 0 ? text.length : lineEnd) - start);
      return { line, column, end_line: line, end_column: column + length, message };
    });
}

/** For each file, in order. */
export async function listNewSyntaxErrors(
  { files }: { files: readonly { path: string; before: string | null; after: string | null }[] },
  job: JobContext,
): Promise<Diagnostic[][]> {
  const found: Diagnostic[][] = [];
  for (const { path: file, before, after } of files) {
    const errors = after ? ((await listSyntaxErrors({ path: file, text: after }, job)) ?? []) : [];
    const known =
      before && errors.length > 0 ? await listSyntaxErrors({ path: file, text: before }, job) : [];
    found.push(findNewErrors({ text: before ?? '', errors: known ?? [] }, { text: after ?? '', errors }));
  }
  return found;
}
