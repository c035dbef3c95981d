import { distance } from 'fastest-levenshtein';

const COMPARED_LENGTH = 200;
const MIN_SIMILARITY = 0.5;

function measureSimilarity(quote: string, line: string): number {
  const longest = Math.max(quote.length, line.length);
  if (longest === 0 || Math.min(quote.length, line.length) < longest * MIN_SIMILARITY) return 0;
  return 1 - distance(quote, line) / longest;
}

/** Each line that is quoted rightly votes for where the quotation starts. Rare and long lines count for more. */
function voteOnStart(lines: string[], quoted: string[]): number | undefined {
  const places = new Map(quoted.filter(Boolean).map((line): [string, number[]] => [line, []]));
  lines.forEach((line, index) => places.get(line)?.push(index));
  const votes = new Map<number, number>();
  for (const [line, indexes] of places) {
    const offset = quoted.indexOf(line);
    for (const index of /\w/.test(line) ? indexes : []) {
      votes.set(index - offset, (votes.get(index - offset) ?? 0) + line.length / indexes.length);
    }
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function findLikeLongestLine(lines: string[], quoted: string[]): number | undefined {
  const longest = quoted.reduce((best, line) => (line.length > best.length ? line : best), '');
  let best: { index: number; similarity: number } | undefined;
  for (const [index, line] of lines.entries()) {
    const similarity = longest && line.includes(longest) ? 1 : measureSimilarity(longest, line);
    if (similarity > (best?.similarity ?? MIN_SIMILARITY)) best = { index, similarity };
  }
  return best && best.index - quoted.indexOf(longest);
}

/** The index of the line at which a misquotation most likely starts, if anything resembles it. */
export function findClosestLine(
  lines: readonly string[],
  quotedLines: readonly string[],
): number | undefined {
  const simplify = (line: string): string => line.trim().slice(0, COMPARED_LENGTH);
  const [actual, quoted] = [lines.map(simplify), quotedLines.map(simplify)];
  const start = voteOnStart(actual, quoted) ?? findLikeLongestLine(actual, quoted);
  return start === undefined ? undefined : Math.max(0, start);
}
