import { basename } from 'node:path';
import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { matchGlobs, splitGlobs } from '../../files/globs.ts';
import { findTypeGlobs, type FoundLine, searchText } from '../../files/ripgrep.ts';
import { takeRows } from './format.ts';

const MAX_SHOWN_ROWS = 500;
const MAX_SHOWN_LENGTH = 20_000;
const MAX_ROW_LENGTH = 240;
const MAX_RESULTS = 100_000;
const MAX_CONTEXT_LINES = 100;

const input = z.object({
  pattern: z.string().min(1),
  search_path: z.string().default('.').describe('Folder or file'),
  file_type: z.string().optional().describe('Language or extension: python, ts'),
  file_pattern: z.string().optional().describe('Glob: src/**/*.ts, !*.test.ts'),
  case_sensitive: z.boolean().default(false),
  max_results: z.int().min(1).default(100),
  context_lines: z.int().min(0).max(MAX_CONTEXT_LINES).default(0),
  include_ignored: z.boolean().optional(),
});

async function globsOfType(spelling: string): Promise<string[]> {
  const type = spelling.replace(/^(--|\*?\.)/, '');
  return (await findTypeGlobs(type.toLowerCase())) ?? [`*.${type}`];
}

/** For languages or extensions, apart by commas. Empty when none is named. */
export async function globsOfTypes(list = ''): Promise<string[]> {
  return (await Promise.all(splitGlobs(list).map(globsOfType))).flat();
}

function formatLine({ line, text, ranges }: FoundLine): string {
  const start = text.length > MAX_ROW_LENGTH ? Math.max(0, (ranges[0]?.[0] ?? 0) - MAX_ROW_LENGTH / 4) : 0;
  const end = start + MAX_ROW_LENGTH;
  const shown = `${start > 0 ? '…' : ''}${text.slice(start, end).toWellFormed()}${end < text.length ? '…' : ''}`;
  return `${line}${ranges.length > 0 ? ':' : '-'}${shown}`;
}

/** Each path is given once, above its lines. */
function formatLines(lines: FoundLine[], label: (path: string) => string): string[] {
  return lines.map((line, index) => {
    const heading =
      lines[index - 1]?.path === line.path ? '' : `${index > 0 ? '\n' : ''}${label(line.path)}\n`;
    return heading + formatLine(line);
  });
}

function listMatches(lines: FoundLine[], contextLines: number, label: (path: string) => string): object[] {
  return lines.flatMap(({ path, line, column, text, ranges }, index) => {
    if (ranges.length === 0) return [];
    const near = (start: number, end: number): string[] =>
      lines
        .slice(Math.max(0, start), end)
        .filter((other) => other.path === path && Math.abs(other.line - line) <= contextLines)
        .map((other) => other.text);
    const context = contextLines > 0 && {
      before: near(index - contextLines, index),
      after: near(index + 1, index + 1 + contextLines),
    };
    return [{ file: label(path), line, column, text, ...context }];
  });
}

export async function searchFiles(
  request: z.infer<typeof input>,
  { workspace, files, signal }: ToolContext,
): Promise<ToolResult> {
  const target = workspace.resolve(request.search_path);
  const typeGlobs = await globsOfTypes(request.file_type);
  const hasType = matchGlobs(typeGlobs);
  const { lines, truncated } = await searchText(target, request.pattern, {
    regex: true,
    caseSensitive: request.case_sensitive,
    contextLines: request.context_lines,
    globs: request.file_pattern ? splitGlobs(request.file_pattern) : typeGlobs,
    includeIgnored: request.include_ignored,
    accept: (file) => hasType(basename(file)) && files.mayRead(file),
    overlay: files.pending,
    limit: Math.min(request.max_results, MAX_RESULTS),
    signal,
  });
  const matches = listMatches(lines, request.context_lines, workspace.label);
  const fileCount = new Set(lines.filter((line) => line.ranges.length > 0).map((line) => line.path)).size;
  const rows = takeRows(
    formatLines(lines.slice(0, MAX_SHOWN_ROWS), workspace.label),
    MAX_SHOWN_ROWS,
    MAX_SHOWN_LENGTH,
  );
  if (rows.length < lines.length) {
    rows.push(`[${lines.length - rows.length} more lines. Narrow the pattern, search_path or file_pattern.]`);
  } else if (truncated) {
    rows.push(
      `[Stopped at ${plural(matches.length, 'match', 'matches')}. Narrow the search, or raise max_results.]`,
    );
  }
  return {
    text: rows.join('\n') || `No matches for ${request.pattern} in ${workspace.label(target)}`,
    data: { matches, count: matches.length, truncated },
    outcome:
      matches.length > 0
        ? `${matches.length}${truncated ? '+' : ''} in ${plural(fileCount, 'file')}`
        : 'no matches',
  };
}

export const searchFilesAg = defineTool({
  name: 'search_files_ag',
  verb: 'Search',
  description:
    'Search file contents by regular expression (ripgrep syntax; escape brackets to match them). Gives matching lines with their numbers, by file. Skips binary files, and ignored ones unless include_ignored.',
  input,
  aliases: { query: 'pattern', path: 'search_path', glob: 'file_pattern' },
  touches: ({ search_path, pattern }) => ({ reads: [search_path], subject: pattern }),
  run: searchFiles,
});
