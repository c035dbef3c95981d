/** What the shell makes of one word, as far as that can be known without running anything. */

export interface Word {
  /** With quotes removed. A part that is only known when it runs stays as written, or is a guess. */
  value: string;
  /** False when any part is known only when it runs. */
  isKnown: boolean;
  /** Every unknown part was filled in from an assignment in the same script. A guess may refuse, never allow. */
  isGuessed: boolean;
  /** It has an unquoted `*`, `?` or `[`. */
  isGlob: boolean;
}

export interface WordScope {
  userFolder: string;
  /** What the script has assigned so far. */
  guesses: ReadonlyMap<string, string>;
}

const VARIABLE = /^\$(?:(\w+)|\{(\w+)\})/;
const BRACES = /^\{[^{}]*(,|\.\.).*\}/s;
const C_ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', "'": "'", '"': '"' };

export function literalWord(value: string): Word {
  return { value, isKnown: true, isGuessed: false, isGlob: false };
}

export const UNKNOWN_WORD: Word = { value: '$ARGUMENTS', isKnown: false, isGuessed: false, isGlob: false };

interface Piece {
  length: number;
  value: string;
  kind?: 'unknown' | 'guess' | 'glob';
}

function readCString(rest: string): Piece {
  const [whole = rest, body = ''] = /^\$'((?:[^'\\]|\\.)*)'/s.exec(rest) ?? [];
  const isPlain = [...body.matchAll(/\\(.)/gs)].every(([, letter = '']) => letter in C_ESCAPES);
  const value = body.replace(/\\(.)/gs, (escape, letter: string) => C_ESCAPES[letter] ?? escape);
  return { length: whole.length, value, kind: isPlain ? undefined : 'unknown' };
}

function readExpansion(rest: string, isQuoted: boolean, scope: WordScope): Piece {
  if (!isQuoted && rest.startsWith("$'")) return readCString(rest);
  if (isQuoted && /^\$[\s"]/.test(rest)) return { length: 1, value: '$' };
  const [whole, bare, braced] = VARIABLE.exec(rest) ?? [];
  const name = bare ?? braced;
  if (!whole || !name) return { length: 1, value: rest.charAt(0), kind: 'unknown' };
  const guess = scope.guesses.get(name) ?? (name === 'HOME' ? scope.userFolder : undefined);
  return { length: whole.length, value: guess ?? whole, kind: guess === undefined ? 'unknown' : 'guess' };
}

function readPiece(rest: string, isQuoted: boolean, scope: WordScope): Piece {
  const first = rest.charAt(0);
  if (first === '\\') {
    const next = rest.charAt(1);
    if (next === '\n') return { length: 2, value: '' };
    return isQuoted && !'$`"\\'.includes(next) ? { length: 1, value: first } : { length: 2, value: next };
  }
  if (first === '$' || first === '`') return readExpansion(rest, isQuoted, scope);
  if (isQuoted) return { length: 1, value: first };
  if (first === "'") {
    const end = rest.indexOf("'", 1);
    if (end > 0) return { length: end + 1, value: rest.slice(1, end) };
  }
  if ("'(".includes(first) || BRACES.test(rest.slice(0, 1000)))
    return { length: 1, value: first, kind: 'unknown' };
  return { length: 1, value: first, kind: '*?['.includes(first) ? 'glob' : undefined };
}

export function readWord(text: string, scope: WordScope): Word {
  const kinds = new Set<Piece['kind']>();
  const isHome = /^~(\/|$)/.test(text);
  if (text.startsWith('~') && !isHome) kinds.add('unknown');
  let value = isHome ? scope.userFolder : '';
  let isQuoted = false;
  for (let at = isHome ? 1 : 0; at < text.length;) {
    if (text[at] === '"') {
      isQuoted = !isQuoted;
      at++;
      continue;
    }
    const piece = readPiece(text.slice(at), isQuoted, scope);
    value += piece.value;
    kinds.add(piece.kind);
    at += piece.length;
  }
  return {
    value,
    isKnown: !kinds.has('unknown') && !kinds.has('guess'),
    isGuessed: !kinds.has('unknown') && kinds.has('guess'),
    isGlob: kinds.has('glob') && value !== '[',
  };
}

/** `/usr/bin/RM.exe` is `rm`. Case is dropped because some file systems ignore it. */
export function programName({ value }: Word): string {
  return (value.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.(exe|com)$/, '');
}

/** False for `./ls`, which is the project's own program and not the system's. */
export function isSystemProgram({ value, isKnown }: Word): boolean {
  return isKnown && /^((\/usr)?\/bin\/)?[^\\/]+$/.test(value);
}
