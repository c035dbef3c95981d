// Reads the lines of `rg --json`.
import { takeStart } from '../../shared/text.ts';
import { detectEncoding } from './detect-encoding.ts';
import { readCharacters } from './encodings.ts';

const MAX_LINE_LENGTH = 2000;
const LEAD_LENGTH = 100;
const MAX_RANGES = 50;

export interface FoundLine {
  path: string;
  line: number;
  /** Of the first match, in UTF-16 units from 1. */
  column: number;
  /** Without its line end. A very long line is cut to the part around the first match. */
  text: string;
  /** Where the matches lie in `text`, end exclusive. Empty for a line of context. */
  ranges: [number, number][];
}

interface Content {
  text?: string;
  bytes?: string;
}

interface Message {
  type: string;
  data: { path: Content; lines: Content; line_number: number; submatches: { start: number; end: number }[] };
}

/** Ripgrep counts bytes, and sends a line that is not UTF-8 as base64. */
function decodeContent({ text, bytes = '' }: Content): { whole: string; offsetOf: (byte: number) => number } {
  if (text !== undefined) {
    const encoded = Buffer.from(text);
    const isAscii = encoded.length === text.length;
    return { whole: text, offsetOf: (byte) => (isAscii ? byte : encoded.toString('utf8', 0, byte).length) };
  }
  const raw = Buffer.from(bytes, 'base64');
  const { encoding } = detectEncoding(raw);
  const decode = (part: Buffer): string =>
    encoding.decode(part) ??
    readCharacters(encoding, part)
      .map((character) => character.text)
      .join('');
  return { whole: decode(raw), offsetOf: (byte) => decode(raw.subarray(0, byte)).length };
}

/** Undefined for the messages that carry no line. `path` is as ripgrep spelt it. */
export function parseFoundLine(record: string): FoundLine | undefined {
  if (!/^\{"type":"(match|context)"/.test(record)) return undefined;
  const { type, data } = JSON.parse(record) as Message;
  if (data.path.text === undefined) return undefined;
  const { whole, offsetOf } = decodeContent(data.lines);
  const spans = type === 'match' && data.submatches.length === 0 ? [{ start: 0, end: 0 }] : data.submatches;
  const first = offsetOf(spans[0]?.start ?? 0);
  const cut = whole.length > MAX_LINE_LENGTH ? Math.max(0, first - LEAD_LENGTH) : 0;
  const text = takeStart(whole.slice(cut), MAX_LINE_LENGTH)
    .replace(/\r?\n$/, '')
    .toWellFormed();
  const place = (byte: number): number => Math.min(offsetOf(byte) - cut, text.length);
  const ranges = spans
    .slice(0, MAX_RANGES)
    .map(({ start, end }): [number, number] => [place(start), place(end)]);
  return { path: data.path.text, line: data.line_number, column: first + 1, text, ranges };
}
