import { isUtf8 } from 'node:buffer';
import { createRequire } from 'node:module';
import type iconv from 'iconv-lite';
import { LatheError } from '../../shared/errors.ts';

export interface Encoding {
  name: string;
  /** The bytes that mark the encoding at the start of a file. */
  mark?: Buffer;
  /** Undefined when the bytes are not wholly valid. */
  decode(this: void, bytes: Buffer): string | undefined;
  /** Substitutes for what it cannot hold; `encodeExactly` refuses instead. */
  encode(this: void, text: string): Buffer;
}

export interface MarkedEncoding {
  encoding: Encoding;
  /** The byte order mark that the file starts with; empty when there is none. */
  mark: Buffer;
}

const REPLACEMENT = '\uFFFD';
const MAX_CHARACTER_BYTES = 4;

let tables: typeof iconv | undefined;

/** Required on first use, and so left out of the bundle: most runs meet nothing but UTF-8. */
function loadTables(): typeof iconv {
  return (tables ??= createRequire(import.meta.url)('iconv-lite') as typeof iconv);
}

const fromTables = new Map<string, Encoding>();

/** One name gives one object, so that encodings can be compared. */
export function defineFromTables(name: string): Encoding {
  const encoding: Encoding = fromTables.get(name) ?? {
    name,
    decode(bytes) {
      const text = loadTables().decode(bytes, name);
      return text.includes(REPLACEMENT) ? undefined : text;
    },
    encode: (text) => loadTables().encode(text, name),
  };
  fromTables.set(name, encoding);
  return encoding;
}

export const UTF_8: Encoding = {
  name: 'utf-8',
  mark: Buffer.of(0xef, 0xbb, 0xbf),
  decode: (bytes) => (isUtf8(bytes) ? bytes.toString('utf8') : undefined),
  encode: (text) => Buffer.from(text, 'utf8'),
};

export const UTF_16LE: Encoding = {
  name: 'utf-16le',
  mark: Buffer.of(0xff, 0xfe),
  decode: (bytes) => (bytes.length % 2 === 0 ? bytes.toString('utf16le') : undefined),
  encode: (text) => Buffer.from(text, 'utf16le'),
};

export const UTF_16BE: Encoding = {
  name: 'utf-16be',
  mark: Buffer.of(0xfe, 0xff),
  decode: (bytes) => (bytes.length % 2 === 0 ? Buffer.from(bytes).swap16().toString('utf16le') : undefined),
  encode: (text) => Buffer.from(text, 'utf16le').swap16(),
};

export const GBK = defineFromTables('gbk');
export const SHIFT_JIS = defineFromTables('shift_jis');

/** What Windows-1252 puts at 0x80 to 0x9F, where Latin-1 has control codes that no text uses. */
const WINDOWS_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';
const WINDOWS_EXTRA = new RegExp(`[${WINDOWS_EXTRAS}]`, 'g');

function decodeLatin1(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replace(/[\x80-\x9F]/g, (code) => WINDOWS_EXTRAS.charAt(code.charCodeAt(0) - 0x80));
}

/** Every byte is a character here, so it is also the lossless reading of an encoding that is not known. */
export const LATIN_1: Encoding = {
  name: 'latin-1',
  decode: decodeLatin1,
  encode: (text) =>
    Buffer.from(
      text.replace(WINDOWS_EXTRA, (extra) => String.fromCharCode(0x80 + WINDOWS_EXTRAS.indexOf(extra))),
      'latin1',
    ),
};

const SPELLINGS: [RegExp, Encoding][] = [
  [/^utf8(sig|bom)?$/, UTF_8],
  [/^utf16(le)?$/, UTF_16LE],
  [/^utf16be$/, UTF_16BE],
  [/^(gbk|gb2312|cp936)$/, GBK],
  [/^(shiftjis|sjis|cp932)$/, SHIFT_JIS],
  [/^(big5|cp950)$/, defineFromTables('big5')],
  [/^(euckr|cp949)$/, defineFromTables('euc-kr')],
  [/^eucjp$/, defineFromTables('euc-jp')],
  [/^(cp|windows)1251$/, defineFromTables('windows-1251')],
  [/^koi8r$/, defineFromTables('koi8-r')],
  [/^(latin1|iso88591|(cp|windows)1252)$/, LATIN_1],
];

const simplify = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, '');

export function lookUpEncoding(name: string): Encoding | undefined {
  const spelling = simplify(name);
  const known = SPELLINGS.find(([pattern]) => pattern.test(spelling))?.[1];
  // The library also counts `hex` and `base64` as encodings, though they are not ways to store text.
  if (known || /^(hex|base64)$/.test(spelling)) return known;
  return loadTables().encodingExists(spelling) ? defineFromTables(name.toLowerCase()) : undefined;
}

/** As in Python, `utf-16` and `utf-8-sig` start with a byte order mark. */
export function findEncoding(name: string): MarkedEncoding {
  const encoding = lookUpEncoding(name);
  if (!encoding) {
    throw new LatheError(
      `"${name}" is not a text encoding. Use one such as utf-8, utf-16, gbk, shift_jis or latin-1.`,
    );
  }
  return { encoding, mark: (/^utf(16|8sig|8bom)$/.test(simplify(name)) && encoding.mark) || Buffer.alloc(0) };
}

export function encodeExactly(encoding: Encoding, text: string): Buffer {
  const holds = (part: string): boolean => encoding.decode(encoding.encode(part)) === part;
  const bytes = encoding.encode(text);
  if (encoding.decode(bytes) === text) return bytes;
  const culprit = [...new Set(text)].find((character) => !holds(character)) ?? REPLACEMENT;
  const point = (culprit.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  throw new LatheError(
    `The file's encoding, ${encoding.name}, cannot hold "${culprit.toWellFormed()}" (U+${point}). ` +
      'Use an escape sequence or another character.',
    { code: 'encoding' },
  );
}

/** Some text, and the bytes that it was read from. */
export interface Span {
  text: string;
  bytes: Buffer;
}

/** A byte that is not valid in the encoding is read as Latin-1, which is nearly always what it was. */
export function readCharacters(encoding: Encoding, bytes: Buffer): Span[] {
  // Nearly all characters are one byte, and sharing their spans makes a very long line affordable.
  const singles = new Map<number | undefined, Span>();
  const readAt = (offset: number): Span => {
    for (let width = 1; width <= MAX_CHARACTER_BYTES; width++) {
      const candidate = bytes.subarray(offset, offset + width);
      const text = encoding.decode(candidate);
      if (!text) continue;
      const character = { text, bytes: candidate };
      if (width === 1) singles.set(bytes[offset], character);
      return character;
    }
    const stray = bytes.subarray(offset, offset + 1);
    return { text: decodeLatin1(stray), bytes: stray };
  };
  const characters: Span[] = [];
  for (let offset = 0; offset < bytes.length;) {
    const character = singles.get(bytes[offset]) ?? readAt(offset);
    characters.push(character);
    offset += character.bytes.length;
  }
  return characters;
}
