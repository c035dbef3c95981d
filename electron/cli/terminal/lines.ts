/**
 * Styled text, measured in terminal cells. Styles travel beside the text until `serialise`, which is the only
 * place that writes them as escape sequences, so no text can bring its own.
 */
import { eastAsianWidth } from 'get-east-asian-width';
import { neutralise } from '../output.ts';

const CODES = {
  bold: 1,
  dim: 2,
  italic: 3,
  underline: 4,
  inverse: 7,
  strike: 9,
  red: 31,
  green: 32,
  yellow: 33,
  blue: 34,
  magenta: 35,
  cyan: 36,
};

export type Style = keyof typeof CODES;

export interface Span {
  text: string;
  styles: readonly Style[];
}

export type Line = readonly Span[];

/** Something to show, at whatever width the terminal has. */
export type Block = (width: number) => Line[];

/** Each of these is one cell, and joins no other: Latin, Greek, Cyrillic, dashes, quotes and rules. */
const PLAIN = /^[ -~\u00AE-\u02FF\u0370-\u0482\u2010-\u2027\u2500-\u257F]*$/;
const segmenter = new Intl.Segmenter();
/** Segmenting takes time that grows with the square of the length, so long text goes in pieces. */
const SEGMENT_LENGTH = 1000;

export function span(text: string, ...styles: Style[]): Span {
  const visible = neutralise(text.toWellFormed())
    .replace(
      /[\u200B\u200E\u200F\u2028\u2029\u2060\uFEFF\u{E0000}-\u{E007F}]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    )
    .replaceAll('\t', '    ');
  return { text: visible, styles };
}

export function restyle(line: Line, ...styles: Style[]): Line {
  return line.map((piece) => ({ text: piece.text, styles: [...piece.styles, ...styles] }));
}

/** What a reader takes for single characters: a letter with its accents, or a joined emoji. */
export function splitCharacters(text: string): string[] {
  if (PLAIN.test(text)) return text.split('');
  const characters: string[] = [];
  for (let at = 0; at < text.length;) {
    const piece = Array.from(segmenter.segment(text.slice(at, at + SEGMENT_LENGTH)), (part) => part.segment);
    if (at + SEGMENT_LENGTH < text.length && piece.length > 2) piece.length -= 2;
    characters.push(...piece);
    at += piece.join('').length;
  }
  return characters;
}

function measureCharacter(character: string): number {
  if (character.length === 1 && PLAIN.test(character)) return 1;
  if (/^[\p{Mn}\p{Me}\p{Default_Ignorable_Code_Point}]+$/u.test(character)) return 0;
  if (/\p{Emoji_Presentation}|\p{Emoji}\uFE0F/u.test(character)) return 2;
  return eastAsianWidth(character.codePointAt(0) ?? 0);
}

export function measureText(text: string): number {
  if (PLAIN.test(text)) return text.length;
  return splitCharacters(text).reduce((sum, character) => sum + measureCharacter(character), 0);
}

export function measure(line: Line): number {
  return line.reduce((sum, piece) => sum + measureText(piece.text), 0);
}

function splitAtLineFeeds(spans: Line): Line[] {
  let line: Span[] = [];
  const lines = [line];
  for (const { text, styles } of spans)
    for (const [index, part] of text.split('\n').entries()) {
      if (index > 0) lines.push((line = []));
      if (part !== '') line.push({ text: part, styles });
    }
  return lines;
}

function joinCells(cells: readonly Span[]): Line {
  const line: Span[] = [];
  for (const cell of cells) {
    const last = line.at(-1);
    if (last?.styles === cell.styles) last.text += cell.text;
    else line.push({ ...cell });
  }
  return line;
}

function wrapLine(line: Line, width: number, atWords: boolean): Line[] {
  if (measure(line) <= width) return [line];
  const cells = line.flatMap(({ text, styles }) =>
    splitCharacters(text).map((one) => ({ text: one, styles })),
  );
  const rows: Line[] = [];
  for (let start = 0; start < cells.length;) {
    let [end, used, space] = [start, 0, -1];
    for (let cell = cells[end]; cell; cell = cells[++end]) {
      if (atWords && cell.text === ' ' && end > start) space = end;
      const size = measureCharacter(cell.text);
      if (size === 2) space = -1;
      used += size;
      if (used > width && end > start) break;
    }
    const breaksAtSpace = end < cells.length && space > 0;
    rows.push(joinCells(cells.slice(start, breaksAtSpace ? space : end)));
    start = breaksAtSpace ? space + 1 : end;
  }
  return rows;
}

/** Prose: breaks between words where it can. */
export function wrap(spans: Line, width: number): Line[] {
  return splitAtLineFeeds(spans).flatMap((line) => wrapLine(line, width, true));
}

/** Code: breaks at the edge, and loses no space. */
export function fold(spans: Line, width: number): Line[] {
  return splitAtLineFeeds(spans).flatMap((line) => wrapLine(line, width, false));
}

/** One row, ending in an ellipsis if it was cut. */
export function truncate(spans: Line, width: number): Line {
  const line = spans.map(({ text, styles }) => ({ text: text.replaceAll('\n', ' '), styles }));
  if (measure(line) <= width) return line;
  return width < 2 ? [] : [...(wrapLine(line, width - 1, false)[0] ?? []), span('…', 'dim')];
}

export function blank(width: number): Span {
  return span(' '.repeat(Math.max(0, width)));
}

/** Lays out `body` beside `marker`. Later rows get `rest`, or are indented as far. */
export function hang(
  marker: Line,
  width: number,
  body: Block,
  rest: Line = [blank(measure(marker))],
): Line[] {
  return body(Math.max(2, width - measure(marker))).map((row, index) => [...(index ? rest : marker), ...row]);
}

/** `left` and `right` at the two edges. `right` gives way when there is no room. */
export function spread(left: Line, right: Line, width: number): Line {
  const gap = width - measure(left) - measure(right);
  return gap >= 2 ? [...left, blank(gap), ...right] : truncate(left, width);
}

export function paragraph(text: string, ...styles: Style[]): Block {
  return (width) => wrap([span(text, ...styles)], width);
}

export function serialise(line: Line, isStyled: boolean): string {
  return line
    .map(({ text, styles }) =>
      isStyled && styles.length > 0
        ? `\u001B[${styles.map((style) => CODES[style]).join(';')}m${text}\u001B[0m`
        : text,
    )
    .join('');
}
