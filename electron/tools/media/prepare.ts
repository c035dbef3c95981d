/** From the bytes of an image or a PDF to what a model is sent of it. */
import { LatheError } from '../../../shared/errors.ts';
import { plural, takeStart } from '../../../shared/text.ts';
import type { Attached } from '../../contracts/tool.ts';
import { convert } from './convert.ts';
import { findMediaType } from './media-type.ts';

const MAX_TEXT_LENGTH = 40_000;
/** A page is sent as a picture as well as text, at about 2,000 tokens. A longer PDF goes as text alone. */
const MAX_ATTACHED_PAGES = 20;
const MAX_ATTACHED_BYTES = 5 * 1024 * 1024;

export interface Media {
  /** Says what it is. For a PDF that is not attached, the start of its text follows. */
  text: string;
  attachments: Attached[];
  /** Public fields, for a tool's result. A PDF's `content` is all of its text. */
  data: { media_type: string; width?: number; height?: number; pages?: number; content?: string };
  outcome: string;
}

async function preparePdf(bytes: Buffer, name: string, signal: AbortSignal): Promise<Media> {
  const { pages, total, isLocked } = await convert('readPdf', bytes, name, signal);
  const unread = total > pages.length ? [`[Only the first ${pages.length} pages were read.]`] : [];
  const content = [
    ...pages.map((page, index) => `[Page ${index + 1}]\n${page || '(No text. It may be a scan.)'}`),
    ...unread,
  ].join('\n');
  const start = takeStart(content, MAX_TEXT_LENGTH);
  const shown =
    start === content ? content : `${start}\n[The text is cut here, in line ${start.split('\n').length}.]`;
  const outcome = plural(total, 'page');
  const text = `${name}: a PDF of ${outcome}.`;
  const data = { media_type: 'application/pdf', pages: total, content };
  return total > MAX_ATTACHED_PAGES || bytes.length > MAX_ATTACHED_BYTES || isLocked
    ? { text: `${text}\n${shown}`, attachments: [], data, outcome }
    : { text, attachments: [{ mediaType: 'application/pdf', bytes, name, text: shown }], data, outcome };
}

export async function prepareMedia(bytes: Buffer, name: string, signal: AbortSignal): Promise<Media> {
  const given = findMediaType(bytes);
  if (!given) throw new LatheError(`${name} is not a PNG, JPEG, GIF, WebP or PDF file.`, { code: 'binary' });
  if (given === 'application/pdf') return preparePdf(bytes, name, signal);
  const { width, height, original, ...fitted } = await convert('fitImage', bytes, name, signal);
  const outcome = `${original.width}×${original.height}`;
  const scaled =
    width === original.width && height === original.height ? '' : `, shown at ${width}×${height}`;
  return {
    text: `${name}: an image of ${outcome}${scaled}.`,
    attachments: [
      { mediaType: findMediaType(fitted.bytes) ?? given, bytes: Buffer.from(fitted.bytes), name },
    ],
    data: { media_type: given, ...original },
    outcome,
  };
}
