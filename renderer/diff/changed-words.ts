/** Which words changed inside one hunk. Lines are paired first, so that an inserted line steals no match. */
import { diffArrays } from 'diff';
import { splitLines } from '../../shared/text.ts';

/** Offsets into the old and the new text. */
export interface WordChange {
  oldFrom: number;
  oldTo: number;
  newFrom: number;
  newTo: number;
}

interface Passage {
  text: string;
  offset: number;
  /** How many characters each word or mark accounts for. */
  weights: Map<string, number>;
  size: number;
}

/** Past these, a hunk is shown without the words that changed in it. */
const MAX_LENGTH = 40_000;
const MAX_PAIRS = 20_000;
const MAX_WORD_EDITS = 200;
/** The share of their characters that two lines must have in common to be versions of one. */
const ALIKE = 0.5;
/** The same for two sides of a hunk whose words have moved between lines. */
const REFLOWED = 0.8;

const WORD_OR_MARK = /[\p{L}\p{N}_$]+|\S/gu;
/** An operator is one token, so that all of `>=` is picked out. */
const TOKEN = /[\p{L}\p{N}_$]+|[<>=!&|+*/%^~?-]+|\s+|./gu;

function weigh(text: string, offset = 0): Passage {
  const weights = new Map<string, number>();
  let size = 0;
  for (const word of text.match(WORD_OR_MARK) ?? []) {
    weights.set(word, (weights.get(word) ?? 0) + word.length);
    size += word.length;
  }
  return { text, offset, weights, size };
}

function weighLines(text: string): Passage[] {
  let offset = 0;
  return splitLines(text).map((line) => {
    offset += line.length;
    return weigh(line.replace(/\n$/, ''), offset - line.length);
  });
}

/** The characters that the two have in common, or none if that is under `share` of them. */
function countShared(before: Passage, after: Passage, share: number): number {
  let shared = 0;
  for (const [word, weight] of before.weights) shared += Math.min(weight, after.weights.get(word) ?? 0);
  return 2 * shared >= share * (before.size + after.size) ? shared : 0;
}

interface Pairing {
  shared: number;
  /** Of the pairs' characters. Between pairings that share as much, the smaller is the closer. */
  size: number;
  first?: { before: Passage; after: Passage; rest: Pairing };
}

const NO_PAIRS: Pairing = { shared: 0, size: 0 };

const chooseCloser = (a: Pairing, b: Pairing): Pairing =>
  (b.shared - a.shared || a.size - b.size) > 0 ? b : a;

/** The pairs of lines, in order, that have the most in common. */
function pairLines(oldLines: Passage[], newLines: Passage[]): Pairing {
  let below: Pairing[] = [];
  for (const before of oldLines.toReversed()) {
    const row: Pairing[] = [];
    for (const [index, after] of newLines.toReversed().entries()) {
      const unpaired = chooseCloser(row[index - 1] ?? NO_PAIRS, below[index] ?? NO_PAIRS);
      const shared = countShared(before, after, ALIKE);
      const rest = below[index - 1] ?? NO_PAIRS;
      const size = rest.size + before.size + after.size;
      const paired = { shared: rest.shared + shared, size, first: { before, after, rest } };
      row.push(shared > 0 ? chooseCloser(paired, unpaired) : unpaired);
    }
    below = row;
  }
  return below.at(-1) ?? NO_PAIRS;
}

function diffWords(before: Passage, after: Passage): WordChange[] {
  const parts = diffArrays(before.text.match(TOKEN) ?? [], after.text.match(TOKEN) ?? [], {
    maxEditLength: MAX_WORD_EDITS,
  });
  const changes: WordChange[] = [];
  let [oldAt, newAt] = [before.offset, after.offset];
  for (const { added, removed, value } of parts ?? []) {
    const [oldFrom, newFrom, { length }] = [oldAt, newAt, value.join('')];
    if (!added) oldAt += length;
    if (!removed) newAt += length;
    if (!added && !removed) continue;
    const last = changes.at(-1);
    // Changes that only a character parts read better as one.
    if (last && oldFrom - last.oldTo <= 1) Object.assign(last, { oldTo: oldAt, newTo: newAt });
    else changes.push({ oldFrom, oldTo: oldAt, newFrom, newTo: newAt });
  }
  // The space between two inserted words was not itself removed, nor the reverse.
  return changes.map((change) => {
    const old = before.text.slice(change.oldFrom - before.offset, change.oldTo - before.offset);
    const now = after.text.slice(change.newFrom - after.offset, change.newTo - after.offset);
    if (old === ' ' && now.includes(old)) return { ...change, oldTo: change.oldFrom };
    return now === ' ' && old.includes(now) ? { ...change, newTo: change.newFrom } : change;
  });
}

/** A line that resembles none on the other side is new or gone as a whole, and has no changed words. */
export function findChangedWords(before: string, after: string): WordChange[] {
  if (before.length + after.length > MAX_LENGTH) return [];
  const [oldLines, newLines] = [weighLines(before), weighLines(after)];
  if (oldLines.length * newLines.length > MAX_PAIRS) return [];
  const pairing = pairLines(oldLines, newLines);
  const [oldText, newText] = [weigh(before), weigh(after)];
  if (pairing.shared < REFLOWED * countShared(oldText, newText, REFLOWED)) return diffWords(oldText, newText);
  const changes: WordChange[] = [];
  for (let pair = pairing.first; pair; pair = pair.rest.first)
    changes.push(...diffWords(pair.before, pair.after));
  return changes;
}
