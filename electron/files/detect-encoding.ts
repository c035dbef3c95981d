import { isUtf8 } from 'node:buffer';
import {
  defineFromTables,
  type Encoding,
  lookUpEncoding,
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
const MIN_COMMON_CHARACTERS = 4;
const DECLARATION_BYTES = 1024;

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

/** Only after two more of their kind, since one at a time these are the bytes of Latin-1's accented letters. */
const COMMON_CYRILLIC = /(?<=\p{sc=Cyrillic}[а-яєії])[оеаинтсрвл]/gu;

/**
 * These use much the same bytes as GBK and Latin-1, so they are told by their language instead: read in the right
 * encoding, a good part of a text is that language's commonest characters, and in a wrong one hardly any is.
 */
const RIVALS: [Encoding, commonest: RegExp, leastShare: number][] = [
  [defineFromTables('euc-jp'), /[ぁ-んァ-ヶー]/g, 0.3],
  [
    defineFromTables('euc-kr'),
    /[이다는의에을를하고가지한로기서사리은자수도시정어일대인있니해요합스트습입세값함용파없않된할제드화성]/g,
    0.25,
  ],
  [
    defineFromTables('big5'),
    /[的一是不了在有個這中為上來到時用以要會可數資料檔案回傳設定值使果如文字錯誤取得式輸入出無法名稱行，。]/g,
    0.2,
  ],
  [defineFromTables('windows-1251'), COMMON_CYRILLIC, 0.28],
  [defineFromTables('koi8-r'), COMMON_CYRILLIC, 0.28],
];

/** Those besides Unicode that a file is recognised to be in without saying so. */
export const LEGACY_ENCODINGS = [GBK, SHIFT_JIS, LATIN_1, ...RIVALS.map(([encoding]) => encoding)];

function findRival(runs: string[]): Encoding | undefined {
  const sample = Buffer.from(runs.join(' '), 'latin1');
  const scored = RIVALS.map(([encoding, commonest, leastShare]) => {
    const text = encoding.decode(sample) ?? '';
    const count = text.match(commonest)?.length ?? 0;
    const share = count / text.replace(/[ -~]/g, '').length;
    return { encoding, strength: count < MIN_COMMON_CHARACTERS ? 0 : share / leastShare };
  });
  return scored.filter(({ strength }) => strength >= 1).sort((a, b) => b.strength - a.strength)[0]?.encoding;
}

/** As Python, Ruby, Emacs, XML and HTML spell it. */
const DECLARATION =
  /^(?:.*\n)?[ \t]*(?:#|\/[/*]|;|--).*?coding[:=][ \t]*([\w.-]+)|^<\?xml[^>]*encoding=["']([\w.-]+)|<meta\b[^>]*charset=["']?([\w.-]+)/i;

function findDeclared(bytes: Buffer): Encoding | undefined {
  const name = DECLARATION.exec(bytes.toString('latin1', 0, DECLARATION_BYTES))
    ?.slice(1)
    .find(Boolean);
  const encoding = name ? lookUpEncoding(name) : undefined;
  // One that does not spell ASCII as ASCII cannot be what the declaration itself was read in.
  return encoding?.encode('a').length === 1 && encoding.decode(bytes) !== undefined ? encoding : undefined;
}

function guessEncoding(bytes: Buffer): Encoding {
  const runs = sampleForeignRuns(bytes);
  const [best] = CANDIDATES.map(([encoding, pattern]) => ({
    encoding,
    share: measurePlausibility(runs, encoding, pattern),
  })).sort((a, b) => b.share - a.share);
  const plausible = best && best.share > MIN_PLAUSIBLE_SHARE ? best.encoding : LATIN_1;
  return plausible === UTF_8 ? UTF_8 : (findRival(runs) ?? plausible);
}

export function detectEncoding(bytes: Buffer): MarkedEncoding {
  return (
    detectByMark(bytes) ?? {
      encoding:
        detectUnmarkedUtf16(bytes) ?? (isUtf8(bytes) ? UTF_8 : (findDeclared(bytes) ?? guessEncoding(bytes))),
      mark: Buffer.alloc(0),
    }
  );
}
