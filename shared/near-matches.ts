import { distance } from 'fastest-levenshtein';

/** The candidates that `word` could be a misspelling or a part of, closest first. */
function findNearMatches(word: string, candidates: Iterable<string>, limit = 3): string[] {
  const wanted = word.toLowerCase();
  const tolerance = Math.max(2, Math.floor(wanted.length / 3));
  return [...new Set(candidates)]
    .map((name) => ({ name, gap: distance(wanted, name.toLowerCase()) }))
    .filter(({ name, gap }) => gap <= tolerance || (wanted.length > 2 && name.toLowerCase().includes(wanted)))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, limit)
    .map(({ name }) => name);
}

/** " Did you mean x or y?", or nothing when no candidate is close. */
export function suggestNames(word: string, candidates: Iterable<string>): string {
  const matches = findNearMatches(word, candidates);
  return matches.length > 0 ? ` Did you mean ${matches.join(' or ')}?` : '';
}

/** One letter is wrong, missing or extra, or two are swapped. */
export function isSlipFor(word: string, name: string): boolean {
  const sort = (text: string): string => text.split('').sort().join('');
  const gap = distance(word, name);
  return gap === 1 || (gap === 2 && sort(word) === sort(name));
}
