/** What the tools that read code do with their arguments, and how they own up to what they missed. */
import { stat } from 'node:fs/promises';
import { LatheError } from '../../../shared/errors.ts';
import type { HealthScore } from '../../../shared/health.ts';
import { nameSome, plural } from '../../../shared/text.ts';
import type { CodeInput } from '../../analysis/index/snippet.ts';
import type { ViewOptions } from '../../analysis/jobs/describe-view.ts';
import type { ToolContext } from '../../contracts/tool.ts';
import { isInside } from '../../files/workspace.ts';
import { takeRows } from '../files/format.ts';
import { openExisting } from '../files/open.ts';

const MAX_WARNINGS = 5;
const MAX_NAMED_FILES = 5;
const MAX_LIST_LENGTH = 10_000;

export async function openFolder(spelling: string, { workspace, files }: ToolContext): Promise<string> {
  const folder = workspace.resolve(spelling);
  const stats = await stat(folder).catch(() => undefined);
  if (
    stats?.isDirectory() ||
    [...files.pending.keys()].some((file) => file !== folder && isInside(folder, file))
  )
    return folder;
  const label = workspace.label(folder);
  if (stats) throw new LatheError(`${label} is a file. Give the folder that holds it.`);
  throw new LatheError(`The folder ${label} does not exist.`, { code: 'not-found' });
}

/** A file by itself; pass `followsImports` if the job needs the project around it. */
export async function openFile(
  spelling: string,
  context: ToolContext,
  followsImports = false,
): Promise<{ path: string; view: ViewOptions }> {
  const { path } = await openExisting(spelling, context);
  return { path, view: followsImports ? { include: [path] } : { include: [path], standalone: true } };
}

export async function openCode(
  { code, file_path, language }: { code?: string; file_path?: string; language?: string },
  context: ToolContext,
  followsImports = false,
): Promise<{ source: CodeInput; view: ViewOptions }> {
  if (!file_path) {
    if (code === undefined) throw new LatheError('Give file_path, or the code itself as code.');
    return { source: { code, language }, view: { standalone: true } };
  }
  if (code) context.warn('code was ignored, because file_path was given too.');
  if (language && language !== 'auto')
    context.warn('language was ignored: a file’s extension decides its language.');
  const { path, view } = await openFile(file_path, context, followsImports);
  return { source: { path }, view };
}

export function warnOfGaps(
  { skipped = [], syntax_errors = [] }: Partial<Pick<HealthScore, 'skipped' | 'syntax_errors'>>,
  { warn }: ToolContext,
): void {
  if (skipped.length > 0) {
    warn(
      `Skipped ${plural(skipped.length, 'file')}: ${nameSome(
        skipped.map(({ file, reason }) => `${file} (${reason})`),
        MAX_NAMED_FILES,
      )}.`,
    );
  }
  if (syntax_errors.length > 0) {
    const places = nameSome(
      syntax_errors.map(({ file, line }) => `${file}:${line}`),
      MAX_NAMED_FILES,
    );
    warn(
      `Found a syntax error in ${plural(syntax_errors.length, 'file')}, read as far as possible: ${places}.`,
    );
  }
}

export function warnOfSyntaxError(file: string, line: number | undefined, context: ToolContext): void {
  if (line !== undefined) warnOfGaps({ syntax_errors: [{ file, line }] }, context);
}

/** Arguments that other products act on. They are accepted, and each gets a warning if it asks for anything. */
export function warnOfUnused(unused: Record<string, unknown>, { warn }: ToolContext): void {
  for (const [name, value] of Object.entries(unused)) {
    if (Array.isArray(value) ? value.length > 0 : value)
      warn(`Lathe does not act on ${name}, so it was ignored.`);
  }
}

/** The first rows under a heading, and how many were left out. No rows, no heading. */
export function listRows(heading: string, rows: string[], limit: number): string[] {
  const shown = takeRows(rows, limit, MAX_LIST_LENGTH);
  if (shown.length < rows.length) shown.push(`[${rows.length - shown.length} more]`);
  return rows.length > 0 && heading ? [heading, ...shown] : shown;
}

/** The first few, and how many more there are. */
export function warnOfEach(gaps: string[], { warn }: ToolContext): void {
  for (const gap of gaps.slice(0, MAX_WARNINGS)) warn(gap);
  if (gaps.length > MAX_WARNINGS)
    warn(`${gaps.length - MAX_WARNINGS} more gaps are listed under skipped and limits.`);
}
