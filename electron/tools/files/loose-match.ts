// Models often quote tabs as spaces, and drop the spaces at the end of a line. Both are forgiven where the
// quotation is of whole lines and fits one place only. A wrong depth is not: in Python it changes the meaning.
import { splitLines } from '../../../shared/text.ts';

const TAB_WIDTHS = [4, 2, 8, 3];

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';

/** No reader can tell a no-break space from a space, or a combining accent from an accented letter. */
const simplify = (line: string): string => line.trim().replaceAll('\u00A0', ' ').normalize();

function measureIndent(line: string, tabWidth: number): number {
  return line.trim() === '' ? 0 : indentOf(line).replaceAll('\t', ' '.repeat(tabWidth)).length;
}

function reindent(line: string, tabWidth: number, useTabs: boolean): string {
  const depth = measureIndent(line, tabWidth);
  const tabs = useTabs ? Math.floor(depth / tabWidth) : 0;
  return '\t'.repeat(tabs) + ' '.repeat(depth - tabs * tabWidth) + line.slice(indentOf(line).length);
}

export interface LooseMatch {
  start: number;
  end: number;
  /** The new text, indented as the file is. */
  replacement: string;
}

export function matchLoosely(text: string, oldText: string, newText: string): LooseMatch | undefined {
  if (oldText.trim() === '') return undefined;
  const lines = splitLines(text);
  const quoted = splitLines(oldText);
  const trimmed = lines.map(simplify);
  const wanted = quoted.map(simplify);
  const places = [...lines.keys()].filter((at) =>
    wanted.every((line, index) => trimmed[at + index] === line),
  );
  const [place] = places;
  if (place === undefined || places.length > 1) return undefined;

  const actual = lines.slice(place, place + quoted.length);
  const tabWidth = TAB_WIDTHS.find((width) =>
    actual.every((line, index) => measureIndent(line, width) === measureIndent(quoted[index] ?? '', width)),
  );
  if (tabWidth === undefined) return undefined;

  const strip = (line: string): string => line.replace(/\n$/, '');
  const exact = new Map(quoted.map((line, index) => [strip(line), strip(actual[index] ?? '')]));
  const isMisquoted = [...exact].some(
    ([quote, line]) => line.trim() !== '' && indentOf(quote) !== indentOf(line),
  );
  const useTabs = actual.some((line) => line.startsWith('\t'));
  const adapt = (line: string): string =>
    (line === '' ? line : exact.get(line)) ?? (isMisquoted ? reindent(line, tabWidth, useTabs) : line);
  const start = lines.slice(0, place).join('').length;
  const found = actual.join('');
  return {
    start,
    end: start + (oldText.endsWith('\n') ? found : strip(found)).length,
    replacement: newText.split('\n').map(adapt).join('\n'),
  };
}
