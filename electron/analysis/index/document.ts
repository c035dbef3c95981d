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

/** What is enough to use the cache without reading the file. */
export interface Identity {
  key: string;
  length: number;
}

/** One version of one file. */
export class Document {
  readonly file: string;
  /** Its text is not the disk's: an old revision, a proposed edit or an unsaved one. */
  readonly isDraft: boolean;
  readonly language: Language | undefined;
  /** Why it cannot be analysed. Some reasons come to light only when it is parsed. */
  skipReason: string | undefined;
  #source: SourceText | (() => SourceText);
  #identity: Identity | undefined;

  /** Takes the text, or a way to read it later that says whether it is still the text identified. */
  constructor(
    file: string,
    text: string | { identity: Identity; read(): { text: string; isSame: boolean } },
    isDraft = false,
  ) {
    this.file = file;
    this.isDraft = isDraft;
    this.language = languageOf(file);
    if (typeof text === 'string') {
      this.#source = new SourceText(text);
      this.skipReason = this.language && findSkipReason(file, this.#source);
      return;
    }
    this.#identity = text.identity;
    this.#source = () => {
      const found = text.read();
      if (!found.isSame) this.#identity = undefined;
      return new SourceText(found.text);
    };
  }

  get source(): SourceText {
    if (typeof this.#source === 'function') this.#source = this.#source();
    return this.#source;
  }

  /** Its key is the same for any two files that analyse alike. */
  get identity(): Identity {
    if (this.#identity) return this.#identity;
    const { text } = this.source;
    const key = `${this.language?.id} ${createHash('sha256').update(text).digest('base64')}`;
    return (this.#identity = { key, length: text.length });
  }
}
