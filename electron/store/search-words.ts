/**
 * Prepares text for SQLite's full-text search. Its word tokeniser takes a whole run of Chinese or Japanese as
 * one word, and its trigram tokeniser cannot find the many words of two characters. So each such character is
 * indexed as a word, and looked for as a phrase of neighbours.
 */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/gu;
const TERMS = new RegExp(`${UNSPACED.source}+|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const MAX_TERMS = 64;

const COMMON_WORDS = new Set(
  `a about add after all also an and any are as at be been but by can change could do does file fix for from get had
  has have how i if in into is it its just let like make me my need no not of on or our please should so some than
  that the their them then there these they this to up us use want was we were what when where which who why will with
  would you your`.split(/\s+/),
);

export function toIndexedWords(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(UNSPACED, ' $& ').replace(/\s+/g, ' ').trim();
}

function splitIntoPairs(term: string): string[] {
  const characters = toIndexedWords(term).split(' ');
  return characters.length === 1
    ? characters
    : characters.slice(1).map((next, index) => `${characters[index]} ${next}`);
}

/** The query's words as quoted FTS5 phrases, so that none of it is read as syntax. */
export function toPhrases(query: string, { skipCommon }: { skipCommon: boolean }): string[] {
  const terms = (query.normalize('NFKC').toLowerCase().match(TERMS) ?? []).flatMap(splitIntoPairs);
  const kept = skipCommon ? terms.filter((term) => !COMMON_WORDS.has(term)) : terms;
  return [...new Set(kept)].slice(0, MAX_TERMS).map((term) => `"${term}"`);
}
