import { isAscii } from 'node:buffer';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { defineTool, type EditsProposal, type ToolContext } from '../../contracts/tool.ts';
import { detectEncoding } from '../../files/detect-encoding.ts';
import { encodeExactly, findEncoding, type MarkedEncoding } from '../../files/encodings.ts';
import { decodeText, isBinary, rewriteText } from '../../files/text.ts';
import { openTarget, PATH_ALIAS, requireText, type Target } from './open.ts';
import { proposeContent } from './propose.ts';

const input = z.object({
  file_path: z.string().min(1),
  content: z.string(),
  encoding: z.string().optional().describe("Default: the file's own, or utf-8"),
});

type WriteRequest = z.infer<typeof input>;

const withoutMark = (text: string): string => text.replace(/^\uFEFF/, '');

function encodeAfresh({ encoding, mark }: MarkedEncoding, text: string): Buffer {
  return Buffer.concat([mark, encodeExactly(encoding, mark.length > 0 ? withoutMark(text) : text)]);
}

/** The file's encoding and line ends stay, unless the request names another or spells out CRLF. */
function encodeContent(before: Buffer | null, { content, encoding }: WriteRequest): Buffer {
  const asked = findEncoding(encoding || 'utf-8');
  if (!before || isBinary(before)) return encodeAfresh(asked, content);
  const own = detectEncoding(before);
  const usesCrlf = decodeText(before).lineEnding === 'CRLF';
  const text = usesCrlf ? content.replaceAll('\r\n', '\n') : content;
  if (encoding && (asked.encoding !== own.encoding || asked.mark.length > own.mark.length)) {
    return encodeAfresh(asked, usesCrlf ? text.replaceAll('\n', '\r\n') : text);
  }
  if (text.includes('\r\n')) return encodeAfresh(own, text);
  return rewriteText(before, own.mark.length > 0 ? withoutMark(text) : text);
}

async function openForWriting(spelling: string, context: ToolContext): Promise<Target> {
  if (/[\\/]$/.test(spelling)) throw new LatheError(`${spelling} names a folder. Add the name of the file.`);
  return openTarget(spelling, context);
}

export async function prepareWrite(request: WriteRequest, context: ToolContext): Promise<EditsProposal> {
  const target = await openForWriting(request.file_path, context);
  const summary = `${target.bytes ? 'Overwrote' : 'Created'} ${target.label}`;
  return proposeContent(target, encodeContent(target.bytes, request), summary, { created: !target.bytes });
}

function appendContent(label: string, before: Buffer, request: WriteRequest, context: ToolContext): Buffer {
  const { text, encoding: own, lineEnding } = requireText(label, before);
  const addition = request.content.replaceAll('\r\n', '\n');
  const asked = request.encoding ? findEncoding(request.encoding).encoding : undefined;
  if (asked && asked.name !== own) {
    // A file of plain ASCII is as much in the encoding that was asked for as in any other.
    if (isAscii(before) && asked.decode(before) === before.toString()) {
      const ended = lineEnding === 'CRLF' ? addition.replaceAll('\n', '\r\n') : addition;
      return Buffer.concat([before, encodeExactly(asked, ended)]);
    }
    context.warn(`${label} is in ${own}, so that was used and not ${request.encoding}.`);
  }
  return rewriteText(before, text + addition);
}

export const writeFile = defineTool({
  name: 'write_file',
  verb: 'Write',
  description:
    'Create a file, with any missing folders, or replace all of one. To change part of a file, use edit_file.',
  input,
  aliases: PATH_ALIAS,
  touches: ({ file_path }) => ({ writes: [file_path] }),
  prepare: prepareWrite,
});

export const appendFile = defineTool({
  name: 'append_file',
  verb: 'Append',
  description:
    'Add text to the end of a file, in its own encoding and line ends, or create the file. No line break is added.',
  input,
  aliases: PATH_ALIAS,
  touches: ({ file_path }) => ({ writes: [file_path] }),
  async prepare(request, context) {
    const target = await openForWriting(request.file_path, context);
    if (!target.bytes?.length) return prepareWrite(request, context);
    const after = appendContent(target.label, target.bytes, request, context);
    return proposeContent(target, after, `Appended to ${target.label}`, { created: false });
  },
});
