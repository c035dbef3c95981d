import { LatheError } from '../../../shared/errors.ts';
import { lineAt, abbreviate, splitLines, takeStart } from '../../../shared/text.ts';
import { findClosestLine } from './closest-lines.ts';
import { numberLines } from './format.ts';
import { matchLoosely } from './loose-match.ts';

const MAX_LISTED_MATCHES = 10;
const MAX_QUOTED_LINES = 40;
const MAX_QUOTED_LENGTH = 300;

export interface Replacement {
  oldText: string;
  newText: string;
  all: boolean;
}

export interface Replaced {
  text: string;
  count: number;
  /** Of the first replacement. */
  line: number;
  /** The quotation's white space was not the file's, and the file's was kept. */
  loose: boolean;
}

/** Overlapping ones too: `aa` in `aaa` is as ambiguous as any other pair. */
function findOffsets(text: string, part: string, limit: number): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0 && offsets.length < limit; at = text.indexOf(part, at + 1))
    offsets.push(at);
  return offsets;
}

function explainAmbiguity(label: string, text: string, oldText: string): string {
  const lines = splitLines(text);
  const offsets = findOffsets(text, oldText, MAX_LISTED_MATCHES);
  const count = Math.max(offsets.length, text.split(oldText).length - 1);
  const rows = [...new Set(offsets.map((offset) => lineAt(text, offset)))].map(
    (line) => `line ${line}: ${abbreviate(lines[line - 1] ?? '', MAX_QUOTED_LENGTH)}`,
  );
  return [
    `old_string matches ${count} times in ${label}. Add nearby lines to make it unique, or set replace_all.`,
    ...rows,
    ...(count > offsets.length ? [`and ${count - offsets.length} more`] : []),
  ].join('\n');
}

function explainMiss(label: string, text: string, { oldText, newText }: Replacement): string {
  const lines = splitLines(text);
  const quoted = splitLines(oldText);
  const sentences = [`old_string was not found in ${label}.`];
  if (quoted.every((line) => /^\s*\d+\t/.test(line))) sentences.push('Leave out the line numbers.');
  if (newText.trim() && findOffsets(text, newText, 2).length === 1 && !oldText.includes(newText)) {
    sentences.push(`new_string is already at line ${lineAt(text, text.indexOf(newText))}.`);
  }
  const closest = findClosestLine(lines, quoted);
  if (closest === undefined)
    return [...sentences, 'Read the file again and copy the text exactly.'].join(' ');
  const start = Math.max(0, closest - 1);
  const shown = lines
    .slice(start, closest + Math.min(quoted.length, MAX_QUOTED_LINES) + 1)
    .map((line) => (line.length > MAX_QUOTED_LENGTH ? `${takeStart(line, MAX_QUOTED_LENGTH)}…` : line));
  return `${sentences.join(' ')} The closest lines, to copy exactly:\n${numberLines(shown, start + 1)}`;
}

/** A quotation may carry the file's own mark and line ends, which decoded text does not have. */
function normalise(text: string, replacement: Replacement): Replacement {
  const clean = (part: string): string => part.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  const isLiteral = /[\r\uFEFF]/.test(replacement.oldText) && text.includes(replacement.oldText);
  return isLiteral
    ? replacement
    : { ...replacement, oldText: clean(replacement.oldText), newText: clean(replacement.newText) };
}

/** Replaces literally. When it cannot, the error shows what the next attempt needs. */
export function replaceText(label: string, text: string, asked: Replacement): Replaced {
  const replacement = normalise(text, asked);
  const { oldText, newText, all } = replacement;
  if (oldText === '')
    throw new LatheError('old_string is empty. Quote the text to replace, or use write_file.');
  if (oldText === newText)
    throw new LatheError('old_string and new_string are the same, so nothing would change.');

  const [first, second] = findOffsets(text, oldText, 2);
  if (second !== undefined && !all)
    throw new LatheError(explainAmbiguity(label, text, oldText), { code: 'ambiguous' });
  if (first !== undefined) {
    const pieces = text.split(oldText);
    return { text: pieces.join(newText), count: pieces.length - 1, line: lineAt(text, first), loose: false };
  }
  const match = matchLoosely(text, oldText, newText);
  if (!match) throw new LatheError(explainMiss(label, text, replacement), { code: 'no-match' });
  return {
    text: text.slice(0, match.start) + match.replacement + text.slice(match.end),
    count: 1,
    line: lineAt(text, match.start),
    loose: true,
  };
}
