import { isUtf8 } from 'node:buffer';
import {
  type Encoding,
  GBK,
  LATIN_1,
  type MarkedEncoding,
  SHIFT_JIS,
  UTF_16BE,
  UTF_16LE,
  UTF_8,
} from './encodings.ts';

// Source code is ASCII with a few foreign words, too few for a statistical detector. The tests here ask
// instead whether those words fall where an encoding keeps its everyday characters.

/** As much as git looks at to tell text from binary. */
const SNIFF_BYTES = 8000;
const MAX_SAMPLE_RUNS = 2000;
const MIN_PLAUSIBLE_SHARE = 0.5;

function isControl(code: number): boolean {
  return code < 0x09 || (code > 0x0d && code < 0x1a);
}

function detectUnmarkedUtf16(bytes: Buffer): Encoding | undefined {
  const head = bytes.subarray(0, SNIFF_BYTES);
  if (bytes.length % 2 !== 0 || !head.includes(0)) return undefined;
  return [UTF_16LE, UTF_16BE].find((encoding) => {
    const codes = Array.from(encoding.decode(head) ?? '', (character) => character.charCodeAt(0));
    const ascii = codes.filter((code) => code < 0x80).length;
    const swappedAscii = codes.filter((code) => code % 0x100 === 0).length;
    const looksLikeText = ascii * 2 > codes.length || (ascii * 10 > codes.length && codes.includes(0x0a));
    return looksLikeText && ascii > swappedAscii * 2 && !codes.some(isControl);
  });
}

function detectByMark(bytes: Buffer): MarkedEncoding | undefined {
  for (const encoding of [UTF_8, UTF_16LE, UTF_16BE]) {
    const { mark } = encoding;
    if (mark?.equals(bytes.subarray(0, mark.length))) return { encoding, mark };
  }
  return undefined;
}

export function isBinary(bytes: Buffer): boolean {
  const head = bytes.subarray(0, SNIFF_BYTES);
  if (!head.includes(0)) return false;
  const encoding = detectByMark(bytes)?.encoding ?? detectUnmarkedUtf16(bytes);
  return encoding?.decode(head.subarray(0, head.length - (head.length % 2)))?.includes('\0') ?? true;
}

/** Patterns over bytes read as Latin-1: one character of the encoding, with the everyday ones captured. */
const CANDIDATES: [Encoding, RegExp][] = [
  [UTF_8, /([\xC2-\xDF][\x80-\xBF]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3})|[\x80-\xFF]/g],
  [GBK, /([\xA1-\xA9\xB0-\xF7][\xA1-\xFE])|[\x81-\xFE][\x40-\xFE]|[\x80-\xFF]/g],
  [SHIFT_JIS, /([\x81-\x83\x88-\x9F][\x40-\xFC])|[\x81-\x9F\xE0-\xFC][\x40-\xFC]|[\x80-\xFF]/g],
];

/** One or two accented letters or curly quotes in a Latin word: "gemäß", "OPÇÃO", "it’s". */
const LATIN_WORD_PART =
  /^(?:[a-zA-Z][\x80-\xFF]{1,2}[a-z]|[a-zA-Z]?[\x85\x91-\x97][a-zA-Z]{2}|[a-z][\xDF-\xFF]{2}$|[A-Z]\xC7[\xC3\xD5][A-Z])/;
const FOREIGN_RUN = /[a-zA-Z]?(?:[\x80-\xFF][\x40-\x7E]?){1,200}[a-zA-Z]?/g;

function sampleForeignRuns(bytes: Buffer): string[] {
  const runs: string[] = [];
  for (const [run] of bytes.toString('latin1').matchAll(FOREIGN_RUN)) {
    if (runs.push(run) === MAX_SAMPLE_RUNS) break;
  }
  return runs;
}

/** The share of the bytes beyond ASCII that belong to everyday characters. */
function measurePlausibility(runs: string[], encoding: Encoding, pattern: RegExp): number {
  let plausible = 0;
  let total = 0;
  for (const run of runs) {
    const isLatin = encoding !== UTF_8 && run.length <= 5 && LATIN_WORD_PART.test(run);
    for (const [character, everyday] of run.matchAll(pattern)) {
      total += character.length;
      if (everyday && !isLatin) plausible += character.length;
    }
  }
  return plausible / total;
}

function guessEncoding(bytes: Buffer): Encoding {
  const runs = sampleForeignRuns(bytes);
  const [best] = CANDIDATES.map(([encoding, pattern]) => ({
    encoding,
    share: measurePlausibility(runs, encoding, pattern),
  })).sort((a, b) => b.share - a.share);
  return best && best.share > MIN_PLAUSIBLE_SHARE ? best.encoding : LATIN_1;
}

export function detectEncoding(bytes: Buffer): MarkedEncoding {
  return (
    detectByMark(bytes) ?? {
      encoding: detectUnmarkedUtf16(bytes) ?? (isUtf8(bytes) ? UTF_8 : guessEncoding(bytes)),
      mark: Buffer.alloc(0),
    }
  );
}
