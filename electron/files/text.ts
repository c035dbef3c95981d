import { splitLines } from '../../shared/text.ts';
import { detectEncoding } from './detect-encoding.ts';
import { type Encoding, encodeExactly, type MarkedEncoding, readCharacters, UTF_8 } from './encodings.ts';
import { type Line, spliceLines } from './splice.ts';

export { isBinary } from './detect-encoding.ts';

export interface DecodedText {
  /** Has no byte order mark, and `\n` line ends. */
  text: string;
  encoding: string;
  /** The commoner of the two. */
  lineEnding: 'LF' | 'CRLF';
}

interface ParsedFile extends MarkedEncoding {
  body: Buffer;
  text: string;
  usualEnding: string;
}

function splitBytes(encoding: Encoding, bytes: Buffer, separator: string): Buffer[] {
  const needle = encoding.encode(separator);
  const pieces: Buffer[] = [];
  let start = 0;
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1)) {
    // In UTF-16 the same two bytes can also straddle two characters.
    if (at % needle.length !== 0) continue;
    pieces.push(bytes.subarray(start, at + needle.length));
    start = at + needle.length;
  }
  return start < bytes.length ? [...pieces, bytes.subarray(start)] : pieces;
}

function decodeLeniently(encoding: Encoding, bytes: Buffer): string {
  const decodeLine = (line: Buffer): string =>
    encoding.decode(line) ??
    readCharacters(encoding, line)
      .map((character) => character.text)
      .join('');
  return encoding.decode(bytes) ?? splitBytes(encoding, bytes, '\n').map(decodeLine).join('');
}

function count(text: string, part: string): number {
  let total = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) total++;
  return total;
}

function parseFile(bytes: Buffer): ParsedFile {
  const detected = detectEncoding(bytes);
  const body = bytes.subarray(detected.mark.length);
  const raw = decodeLeniently(detected.encoding, body);
  const file = { ...detected, body };
  if (!raw.includes('\r')) return { ...file, text: raw, usualEnding: '\n' };
  // A lone carriage return ends a line only in a file that has no line feeds.
  if (!raw.includes('\n')) return { ...file, text: raw.replaceAll('\r', '\n'), usualEnding: '\r' };
  const usualEnding = count(raw, '\r\n') * 2 > count(raw, '\n') ? '\r\n' : '\n';
  return { ...file, text: raw.replaceAll('\r\n', '\n'), usualEnding };
}

export function decodeText(bytes: Buffer): DecodedText {
  const { text, encoding, usualEnding } = parseFile(bytes);
  return { text, encoding: encoding.name, lineEnding: usualEnding === '\r\n' ? 'CRLF' : 'LF' };
}

function readLines({ encoding, body, usualEnding }: ParsedFile): Line[] {
  const endsInReturns = usualEnding === '\r';
  return splitBytes(encoding, body, endsInReturns ? '\r' : '\n').map((bytes) => {
    const raw = decodeLeniently(encoding, bytes);
    const ending = (endsInReturns ? ['\r'] : ['\r\n', '\n']).find((end) => raw.endsWith(end)) ?? '';
    return { bytes, ending, text: ending ? `${raw.slice(0, -ending.length)}\n` : raw };
  });
}

/**
 * The bytes of `text`, whose line ends are `\n`, as a new version of `original`: the encoding and the byte
 * order mark stay, and so do the exact bytes and line ends of all that did not change. A new file is UTF-8.
 */
export function rewriteText(original: Buffer | null, text: string): Buffer {
  if (!original) return encodeExactly(UTF_8, text);
  const file = parseFile(original);
  const { encoding, usualEnding } = file;
  if (text === file.text) return original;
  const isRegular = encoding.encode(file.text.replaceAll('\n', usualEnding)).equals(file.body);
  const pieces = isRegular
    ? [encodeExactly(encoding, text.replaceAll('\n', usualEnding))]
    : spliceLines(encoding, readLines(file), splitLines(text), usualEnding);
  return Buffer.concat([file.mark, ...pieces]);
}
