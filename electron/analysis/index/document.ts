import { createHash } from 'node:crypto';
import { languageOf } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import { SourceText } from '../languages/syntax.ts';

const MAX_SOURCE_CHARACTERS = 2_000_000;
const MINIFIED = { characters: 5000, averageLine: 300 };

function findSkipReason(file: string, { text }: SourceText): string | undefined {
  if (text.length > MAX_SOURCE_CHARACTERS) return `larger than ${MAX_SOURCE_CHARACTERS / 1_000_000} MB`;
  if (/[.-]min\.[cm]?js$/.test(file)) return 'minified';
  if (text.length < MINIFIED.characters) return undefined;
  let linesNeeded = text.length / MINIFIED.averageLine;
  for (let at = text.indexOf('\n'); at >= 0 && linesNeeded > 0; at = text.indexOf('\n', at + 1))
    linesNeeded--;
  return linesNeeded > 0 ? `minified: its lines average over ${MINIFIED.averageLine} characters` : undefined;
}

/** One version of one file. */
export class Document {
  readonly source: SourceText;
  readonly language: Language | undefined;
  /** Why it cannot be analysed. Some reasons come to light only when it is parsed. */
  skipReason: string | undefined;
  #key: string | undefined;

  constructor(file: string, text: string) {
    this.source = new SourceText(text);
    this.language = languageOf(file);
    this.skipReason = this.language && findSkipReason(file, this.source);
  }

  /** The same for any two files that analyse alike. */
  get key(): string {
    this.#key ??= `${this.language?.id} ${createHash('sha256').update(this.source.text).digest('base64')}`;
    return this.#key;
  }
}
