/** What one worker knows of files, kept from job to job. */
import { readFileSync, statSync, type Stats } from 'node:fs';
import { describeError, errorCode } from '../../../shared/errors.ts';
import { isAbsence, MAX_FILE_BYTES } from '../../files/read.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { parse } from '../languages/index.ts';
import type { SyntaxTree } from '../languages/syntax.ts';
import type { Cache } from './cache.ts';
import { Document } from './document.ts';
import { PRODUCTS, type ProductName, type Products } from './products.ts';
import { createRecent, type Recent } from './recent.ts';

const KEPT_CHARACTERS = { texts: 200_000_000, trees: 3_000_000 };
/** A file written twice within one tick of the clock keeps its times, so a fresh one is always read again. */
const CLOCK_TICK_MILLISECONDS = 2000;

/** A string says why the file cannot be read; undefined, that it is gone. */
export type Opened = Document | string | undefined;

export interface Library {
  cache: Cache;
  /** As the file is now. It is read again only if its size or times have changed. */
  open(this: void, file: string): Opened;
  tree(this: void, document: Document): SyntaxTree | undefined;
  get<Name extends ProductName>(this: void, name: Name, document: Document): Products[Name] | undefined;
  /** Whether `get` would answer without parsing. */
  knows(this: void, name: ProductName, document: Document): boolean;
}

function read(file: string, stats: Stats, previous: Opened): Opened {
  if (!stats.isFile()) return 'not a regular file';
  if (stats.size > MAX_FILE_BYTES) return `larger than ${MAX_FILE_BYTES / 1024 ** 2} MB`;
  const bytes = readFileSync(file);
  if (isBinary(bytes)) return 'binary';
  const { text } = decodeText(bytes);
  return previous instanceof Document && previous.source.text === text ? previous : new Document(file, text);
}

/** Undefined, with the reason noted, if the document is past a limit. */
function withinLimits<Result>(document: Document, compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (errorCode(error) !== 'limit' && !(error instanceof RangeError)) throw error;
    document.skipReason = error instanceof RangeError ? 'nested too deeply' : describeError(error);
    return undefined;
  }
}

export function createLibrary(cache: Cache): Library {
  const files = createRecent<{ stamp: string; opened: Opened }>(KEPT_CHARACTERS.texts);
  const trees = createRecent<SyntaxTree>(KEPT_CHARACTERS.trees);
  const shelves = new Map<ProductName, Recent<unknown>>();

  function shelfOf<Name extends ProductName>(name: Name): Recent<Products[Name]> {
    const shelf = shelves.get(name) ?? createRecent(PRODUCTS[name].capacity);
    shelves.set(name, shelf);
    return shelf as Recent<Products[Name]>;
  }

  function open(file: string): Opened {
    try {
      const stats = statSync(file);
      const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      const known = files.get(file);
      if (known?.stamp === stamp) return known.opened;
      const isSettled = Date.now() - stats.ctimeMs > CLOCK_TICK_MILLISECONDS;
      const opened = read(file, stats, known?.opened);
      const weight = opened instanceof Document ? stats.size : 0;
      return files.set(file, { stamp: isSettled ? stamp : '', opened }, weight).opened;
    } catch (error) {
      return isAbsence(error) ? undefined : `unreadable: ${describeError(error).replace(`: ${file}`, '')}`;
    }
  }

  function parseOnce(document: Document): SyntaxTree | undefined {
    const { language, source } = document;
    if (!language || document.skipReason) return undefined;
    return trees.get(document.key) ?? withinLimits(document, () => parse(language, source.text));
  }

  function get<Name extends ProductName>(name: Name, document: Document): Products[Name] | undefined {
    const { language, source } = document;
    if (!language || document.skipReason) return undefined;
    const shelf = shelfOf(name);
    const remembered = shelf.get(document.key);
    if (remembered) return remembered;
    const product = PRODUCTS[name];
    const stored = cache.get(`${name} ${document.key}`);
    if (stored) return shelf.set(document.key, product.decode(stored), source.text.length);
    // The tree is not kept: a whole project's would outlive the young generation, and cost more than parsing again.
    const tree = parseOnce(document);
    const value = tree && withinLimits(document, () => product.compute(language, tree));
    if (!value) return undefined;
    cache.set(`${name} ${document.key}`, product.encode(value));
    return shelf.set(document.key, value, source.text.length);
  }

  return {
    cache,
    open,
    get,
    tree(document) {
      const tree = parseOnce(document);
      return tree && trees.set(document.key, tree, document.source.text.length);
    },
    knows: (name, document) =>
      document.skipReason !== undefined ||
      shelfOf(name).get(document.key) !== undefined ||
      cache.has(`${name} ${document.key}`),
  };
}
