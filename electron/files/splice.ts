// Rewrites a file that would not survive being decoded and encoded again: one with mixed line ends,
// stray bytes, or characters that its encoding can spell in two ways.
import { diffLineLists } from '../../shared/hunks.ts';
import { type Encoding, encodeExactly, readCharacters, type Span } from './encodings.ts';

/** `text` ends in `\n` where `bytes` end in `ending`. The last line may have none. */
export interface Line extends Span {
  ending: string;
}

type Rewrite<Old> = (removed: Old[], added: string[], position: number) => Buffer[];

function keepUnchanged<Old extends Span>(before: Old[], after: string[], rewrite: Rewrite<Old>): Buffer[] {
  const bytesOf = (start: number, end?: number): Buffer[] =>
    before.slice(start, end).map((span) => span.bytes);
  const pieces: Buffer[][] = [];
  let next = 0;
  for (const hunk of diffLineLists(
    before.map((span) => span.text),
    after,
  )) {
    const start = hunk.oldStart - 1;
    const added = after.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newCount);
    pieces.push(bytesOf(next, start));
    next = start + hunk.oldCount;
    pieces.push(rewrite(before.slice(start, next), added, start));
  }
  return [...pieces, bytesOf(next)].flat();
}

function splitCharacters(encoding: Encoding, line: Line): Span[] {
  const cut = line.bytes.length - encoding.encode(line.ending).length;
  const characters = readCharacters(encoding, line.bytes.subarray(0, cut));
  return line.ending ? [...characters, { text: '\n', bytes: line.bytes.subarray(cut) }] : characters;
}

function spliceCharacters(encoding: Encoding, before: Line[], after: string[], ending: string): Buffer[] {
  const characters = before.flatMap((line) => splitCharacters(encoding, line));
  return keepUnchanged(characters, Array.from(after.join('')), (_removed, added) => [
    encodeExactly(encoding, added.join('').replaceAll('\n', ending)),
  ]);
}

/** The differ gives up on very many changes. A line that both sides share then divides the work. */
function findSharedLine(before: Line[], after: string[]): [number, number] | undefined {
  const known = new Set(before.map((line) => line.text));
  const shared = after.flatMap((text, index) => (known.has(text) ? [index] : []));
  const newIndex = shared[shared.length >> 1];
  if (newIndex === undefined) return undefined;
  const expected = (newIndex / after.length) * before.length;
  const [oldIndex] = before
    .flatMap((line, index) => (line.text === after[newIndex] ? [index] : []))
    .sort((a, b) => Math.abs(a - expected) - Math.abs(b - expected));
  return oldIndex === undefined ? undefined : [oldIndex, newIndex];
}

/** A new line ends as the line that it replaces or follows does, or else in `usualEnding`. */
export function spliceLines(
  encoding: Encoding,
  before: Line[],
  after: string[],
  usualEnding: string,
): Buffer[] {
  return keepUnchanged(before, after, (removed, added, position) => {
    const ending = removed[0]?.ending || before[position - 1]?.ending || usualEnding;
    const shared = findSharedLine(removed, added);
    if (shared) {
      const [oldIndex, newIndex] = shared;
      return [
        ...spliceLines(encoding, removed.slice(0, oldIndex), added.slice(0, newIndex), ending),
        ...spliceLines(encoding, removed.slice(oldIndex), added.slice(newIndex), ending),
      ];
    }
    if (removed.length !== added.length) return spliceCharacters(encoding, removed, added, ending);
    return removed.flatMap((line, index) =>
      spliceCharacters(encoding, [line], added.slice(index, index + 1), line.ending || ending),
    );
  });
}
