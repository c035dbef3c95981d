import { existsSync, readFileSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { LEGACY_ENCODINGS, detectEncoding } from './detect-encoding.ts';
import type { Encoding } from './encodings.ts';
import { DEPENDENCY_FOLDERS, matchGlobs } from './globs.ts';
import { isAbsence, MAX_FILE_BYTES } from './read.ts';
import { type FoundLine, parseFoundLine } from './ripgrep-matches.ts';
import { runRipgrep } from './ripgrep-process.ts';
import { decodeText, isBinary } from './text.ts';
import { isInside } from './workspace.ts';

export type { FoundLine };

const MAX_LISTED_FILES = 500_000;
const MAX_MATCHES = 10_000;

export interface WalkOptions {
  /** See `matchGlobs`. They narrow the walk, and never bring back an ignored file. */
  globs?: readonly string[];
  /** 1 is the folder's own files. */
  maxDepth?: number;
  /** Walk ignored files and dependency folders too. Never `.git`. */
  includeIgnored?: boolean;
  /** Asked of each absolute path; what it refuses does not count against the limit. */
  accept?: (path: string) => boolean;
  /** Contents that stand in for the disk's, by absolute path; null for a file that is gone. */
  overlay?: ReadonlyMap<string, Buffer | null>;
  limit?: number;
  signal?: AbortSignal;
}

export interface SearchOptions extends WalkOptions {
  regex?: boolean;
  caseSensitive?: boolean;
  wholeWord?: boolean;
  contextLines?: number;
}

export function isInRepository(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, '.git')) || (parent !== folder && isInRepository(parent));
}

function walkArguments(folder: string, { globs = [], maxDepth, includeIgnored }: WalkOptions): string[] {
  const args = ['--hidden', '--glob=!.git'];
  if (includeIgnored) args.push('--no-ignore');
  else args.push(...DEPENDENCY_FOLDERS.map((name) => `--glob=!${name}/`));
  // Inside a repository this flag would also apply the ignore files above its top, which git does not.
  if (!isInRepository(folder)) args.push('--no-require-git');
  if (maxDepth !== undefined) args.push(`--max-depth=${maxDepth}`);
  // Only a shortcut: `--glob` would override the ignore files, so globs are matched on this side.
  if (globs.length > 0 && globs.every((glob) => /^\*\.\w+$/.test(glob))) {
    args.push(...globs.map((glob) => `--type-add=wanted:${glob}`), '--type=wanted');
  }
  return args;
}

function createFilter(folder: string, { globs = [], accept }: WalkOptions): (file: string) => boolean {
  const matches = globs.length > 0 ? matchGlobs(globs) : undefined;
  return (file) => (matches?.(path.relative(folder, file)) ?? true) && (accept?.(file) ?? true);
}

function listOverlay(target: string, { overlay, maxDepth = Infinity }: WalkOptions): [string, Buffer][] {
  return [...(overlay ?? [])].flatMap(([file, bytes]): [string, Buffer][] =>
    bytes && isInside(target, file) && path.relative(target, file).split(path.sep).length <= maxDepth
      ? [[file, bytes]]
      : [],
  );
}

async function inspect(target: string, options: WalkOptions): Promise<'folder' | 'file' | 'overlay'> {
  try {
    const stats = await stat(target);
    if (stats.isDirectory()) return 'folder';
    if (stats.isFile()) return 'file';
  } catch (error) {
    if (!isAbsence(error)) throw error;
    if (listOverlay(target, { overlay: options.overlay }).length > 0) return 'overlay';
    throw new LatheError(`No such file or folder: ${target}`, { code: 'not-found' });
  }
  throw new LatheError(`${target} is a device, pipe or socket, not a file or folder.`);
}

/**
 * The files under `folder`, as absolute paths: hidden ones too, but no ignored ones and no links. They are sorted
 * unless `unsorted` is set; sorting 100,000 holds up the thread for a tenth of a second.
 */
export async function listFiles(
  folder: string,
  options: WalkOptions & { unsorted?: true } = {},
): Promise<{ paths: string[]; truncated: boolean }> {
  const { limit = MAX_LISTED_FILES, overlay, signal } = options;
  const kind = await inspect(folder, options);
  if (kind === 'file') throw new LatheError(`${folder} is a file, not a folder.`);
  const isWanted = createFilter(folder, options);
  const paths = listOverlay(folder, options)
    .map(([file]) => file)
    .filter(isWanted);
  const prefix = path.join(folder, path.sep);
  const onRecord = (name: string): boolean => {
    const file = prefix + name.slice('./'.length);
    if (!overlay?.has(file) && isWanted(file)) paths.push(file);
    return paths.length <= limit;
  };
  const args = ['--files', '--null', ...walkArguments(folder, options), '.'];
  if (kind === 'folder') await runRipgrep({ args, cwd: folder, signal, separator: '\0', onRecord });
  if (!options.unsorted) paths.sort();
  return { paths: paths.slice(0, limit), truncated: paths.length > limit };
}

function patternArguments(pattern: string, options: SearchOptions): string[] {
  if (pattern.includes('\0')) throw new LatheError('A search pattern cannot contain a NUL character.');
  const spansLines = pattern.includes('\n') || (options.regex && /(?<![\\^])\\n/.test(pattern));
  return [
    '--json',
    '--crlf',
    `--max-filesize=${MAX_FILE_BYTES}`,
    options.regex ? '--engine=auto' : '--fixed-strings',
    options.caseSensitive ? '--case-sensitive' : '--ignore-case',
    `--context=${options.contextLines ?? 0}`,
    ...(options.wholeWord ? ['--word-regexp'] : []),
    ...(spansLines ? ['--multiline'] : []),
    `--regexp=${pattern}`,
  ];
}

/** Ripgrep reports a file's lines together, so one remembered answer saves nearly all the asking. */
function rememberLast<Answer>(ask: (file: string) => Answer): (file: string) => Answer {
  let last: { file: string; answer: Answer } | undefined;
  return (file) => (last = last?.file === file ? last : { file, answer: ask(file) }).answer;
}

/** Ripgrep reads UTF-8, and UTF-16 with a mark. Any other encoding in which the pattern could stand needs a pass. */
function listEncodingsToTry(pattern: string): Encoding[] {
  const foreign = [...new Set(pattern.match(/[^ -~\s]/gu))];
  return LEGACY_ENCODINGS.filter(({ decode, encode }) =>
    foreign.some((character) => decode(encode(character)) === character),
  );
}

function readEncoding(file: string): string | undefined {
  try {
    return detectEncoding(readFileSync(file)).encoding.name;
  } catch {
    return undefined;
  }
}

/** Searches a folder or one file. The lines, matches and context together, are sorted by path and number. */
export async function searchText(
  target: string,
  pattern: string,
  options: SearchOptions = {},
): Promise<{ lines: FoundLine[]; truncated: boolean }> {
  const { limit = MAX_MATCHES, overlay, signal } = options;
  const kind = await inspect(target, options);
  const folder = kind === 'file' || overlay?.get(target) ? path.dirname(target) : target;
  const isWanted = createFilter(folder, options);
  const found = new Map<string, FoundLine>();
  let matches = 0;

  const search = async (
    args: string[],
    locate: (name: string) => string | undefined,
    input?: string,
  ): Promise<void> => {
    if (matches > limit) return;
    const onRecord = (record: string): boolean => {
      const line = parseFoundLine(record);
      const file = line && locate(line.path);
      if (!file || found.get(`${line.line}:${file}`)?.ranges.length) return true;
      if (line.ranges.length > 0 && ++matches > limit) return false;
      found.set(`${line.line}:${file}`, { ...line, path: file });
      return true;
    };
    const cwd = input === undefined ? folder : undefined;
    await runRipgrep({
      args: [...patternArguments(pattern, options), ...args],
      cwd,
      input,
      signal,
      separator: '\n',
      onRecord,
    });
  };
  const searchDisk = (args: string[], encoding?: string): Promise<void> =>
    search(
      [...args, ...walkArguments(folder, options), '--', kind === 'file' ? target : '.'],
      rememberLast((name) => {
        const file = path.resolve(folder, name);
        const fits = !overlay?.has(file) && isWanted(file) && (!encoding || readEncoding(file) === encoding);
        return fits ? file : undefined;
      }),
    );

  for (const [file, bytes] of listOverlay(target, options)) {
    if (isWanted(file) && !isBinary(bytes)) await search(['-'], () => file, decodeText(bytes).text);
  }
  if (kind !== 'overlay') {
    await searchDisk([]);
    for (const { name } of listEncodingsToTry(pattern))
      await searchDisk([`--encoding=${name === 'latin-1' ? 'windows-1252' : name}`], name);
  }
  const lines = [...found.values()].sort((a, b) =>
    a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1,
  );
  return { lines, truncated: matches > limit };
}

/** The globs of a language that ripgrep knows, such as `python` or `ts`. */
export async function findTypeGlobs(type: string): Promise<string[] | undefined> {
  let globs: string[] | undefined;
  const onRecord = (record: string): boolean => {
    if (record.startsWith(`${type}: `))
      globs = record
        .slice(type.length + 2)
        .trim()
        .split(', ');
    return true;
  };
  await runRipgrep({ args: ['--type-list'], separator: '\n', onRecord });
  return globs;
}
