import { z } from 'zod';
import { describeError, errorCode, LatheError } from '../../../shared/errors.ts';
import { plural, splitLines, takeStart } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import type { DecodedText } from '../../files/text.ts';
import { findMediaType } from '../media/media-type.ts';
import { numberLines, takeRows } from './format.ts';
import { openExisting, PATH_ALIAS, requireText, type ExistingFile } from './open.ts';

const MAX_SHOWN_LINES = 2000;
const MAX_SHOWN_LENGTH = 40_000;

export interface ReadRequest {
  file_path: string;
  start_line?: number;
  /** 0 is the end of the file. */
  end_line?: number;
}

function showLines(lines: string[], first: number, total: number, numbered: boolean): string {
  if (total === 0) return '(The file is empty.)';
  const fitting = takeRows(lines, MAX_SHOWN_LINES, MAX_SHOWN_LENGTH);
  const shown = fitting.length > 0 ? fitting : [takeStart(lines[0] ?? '', MAX_SHOWN_LENGTH)];
  const next = first + shown.length;
  const notes = [
    ...(fitting.length === 0
      ? [`[Line ${first} is cut short. Use search_files_ag to see a part of it.]`]
      : []),
    ...(shown.length < lines.length
      ? [`[Lines ${first}-${next - 1} of ${total}. For more, use start_line=${next}.]`]
      : []),
  ];
  return [numbered ? numberLines(shown, first) : shown.join(''), ...notes].join('\n');
}

const isRanged = (request: ReadRequest): boolean =>
  request.start_line !== undefined || request.end_line !== undefined;

/** A range comes with line numbers; a whole file comes as it is. */
function showText(
  request: ReadRequest,
  file: ExistingFile & Partial<DecodedText> & { text: string },
): ToolResult {
  const all = splitLines(file.text);
  const first = request.start_line || 1;
  const last = Math.min(request.end_line || all.length, all.length);
  if (first > Math.max(all.length, 1)) {
    throw new LatheError(`start_line is ${first}, but ${file.label} has ${plural(all.length, 'line')}.`);
  }
  if (request.end_line && request.end_line < first) {
    throw new LatheError(`end_line (${request.end_line}) is before start_line (${first}).`);
  }
  const lines = all.slice(first - 1, last);
  return {
    text: showLines(lines, first, all.length, isRanged(request)),
    data: {
      path: file.label,
      content: lines.join(''),
      start_line: first,
      end_line: last,
      total_lines: all.length,
      encoding: file.encoding,
      line_ending: file.lineEnding,
    },
    outcome: lines.length === all.length ? plural(all.length, 'line') : `lines ${first}-${last}`,
  };
}

/** A range of a PDF is of the lines of its text. */
async function showMedia(
  request: ReadRequest,
  file: ExistingFile,
  { signal }: ToolContext,
): Promise<ToolResult> {
  const { prepareMedia } = await import('../media/prepare.ts');
  const media = await prepareMedia(file.bytes, file.label, signal);
  const { content } = media.data;
  if (content !== undefined && isRanged(request)) return showText(request, { ...file, text: content });
  return { ...media, data: { path: file.label, ...media.data } };
}

/** Undefined for one that is not valid, which is then read as text. */
async function showNotebook(request: ReadRequest, context: ToolContext): Promise<ToolResult | undefined> {
  try {
    return await (await import('../notebooks/read.ts')).readCells(request, context);
  } catch (error) {
    if (errorCode(error) !== 'bad-notebook') throw error;
    context.warn(describeError(error));
    return undefined;
  }
}

export async function readLines(request: ReadRequest, context: ToolContext): Promise<ToolResult> {
  const file = await openExisting(request.file_path, context);
  const isNotebook = /\.ipynb$/i.test(file.path) && !isRanged(request);
  const result = findMediaType(file.bytes)
    ? await showMedia(request, file, context)
    : ((isNotebook ? await showNotebook(request, context) : undefined) ??
      showText(request, { ...file, ...requireText(file.label, file.bytes) }));
  context.files.markSeen(file.path, file.bytes);
  return result;
}

export const readFile = defineTool({
  name: 'read_file',
  verb: 'Read',
  description:
    'Read a file (text, image, PDF or notebook), or a range of its lines (from 1, inclusive). A range comes with line numbers, which are not part of the file.',
  input: z.object({
    file_path: z.string().min(1),
    start_line: z.int().min(0).optional(),
    end_line: z.int().min(0).optional(),
  }),
  aliases: PATH_ALIAS,
  touches: ({ file_path }) => ({ reads: [file_path] }),
  run: readLines,
});

export const readFileLines = defineTool({
  name: 'read_file_lines',
  verb: 'Read',
  description:
    'Read a range of lines, numbered from 1 and inclusive. An end_line of 0 is the end of the file.',
  input: z.object({
    file_path: z.string().min(1),
    start_line: z.int().min(0).default(1),
    end_line: z.int().min(0).default(0),
  }),
  aliases: PATH_ALIAS,
  twinOf: 'read_file',
  touches: ({ file_path }) => ({ reads: [file_path] }),
  run: readLines,
});
