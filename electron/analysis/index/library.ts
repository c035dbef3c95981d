/** What one worker knows of files, kept from job to job. */
import { readFileSync, statSync, type Stats } from 'node:fs';
import { describeError, errorCode } from '../../../shared/errors.ts';
import { isAbsence, MAX_FILE_BYTES } from '../../files/read.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { languageOf, parse } from '../languages/index.ts';
import type { SyntaxTree } from '../languages/syntax.ts';
import type { Cache } from './cache.ts';
import { Document, type Identity } from './document.ts';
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
  /** That of a draft is kept only until `endJob`. */
  tree(this: void, document: Document): SyntaxTree | undefined;
  /** Like `tree`, but does not keep it. `find` may supply it, to save parsing. */
  parse(this: void, document: Document, find?: () => SyntaxTree | undefined): SyntaxTree | undefined;
  get<Name extends ProductName>(
    this: void,
    name: Name,
    document: Document,
    parsed?: SyntaxTree,
  ): Products[Name] | undefined;
  /** Whether `get` would answer without parsing. */
  knows(this: void, name: ProductName, document: Document): boolean;
  endJob(this: void): void;
}

const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino} ${size} ${mtimeMs} ${ctimeMs}`;

function read(file: string, stats: Stats): Document | string {
  if (!stats.isFile()) return 'not a regular file';
  if (stats.size > MAX_FILE_BYTES) return `larger than ${MAX_FILE_BYTES / 1024 ** 2} MB`;
  const bytes = readFileSync(file);
  if (isBinary(bytes)) return 'binary';
  return new Document(file, decodeText(bytes).text);
}

function readLater(file: string, stamp: string): { text: string; isSame: boolean } {
  try {
    const found = read(file, statSync(file));
    if (found instanceof Document)
      return { text: found.source.text, isSame: stampOf(statSync(file)) === stamp };
  } catch {
    // It has gone since the job began, and the next job will not list it.
  }
  return { text: '', isSame: false };
}

/** A source file that is as some earlier run saw it is known by its times, and is not read unless it must be. */
function openSettled(file: string, stats: Stats, cache: Cache): Opened {
  const stamp = stampOf(stats);
  const noted = JSON.parse(cache.get(`file ${file}`) ?? '{}') as { stamp?: string; identity: Identity };
  if (noted.stamp === stamp)
    return new Document(file, { identity: noted.identity, read: () => readLater(file, stamp) });
  const opened = read(file, stats);
  if (opened instanceof Document && !opened.skipReason)
    cache.set(`file ${file}`, JSON.stringify({ stamp, identity: opened.identity }));
  return opened;
}

/** Undefined, with the reason noted, if the document is past a limit. */
function withinLimits<Result>(document: Document, compute: () => Result): Result | undefined {
  try {
    return compute();
  } catch (error) {
    if (errorCode(error) === 'limit') document.skipReason = describeError(error);
    else if (error instanceof RangeError) document.skipReason = 'nested too deeply';
    // A fault in reading one odd file should not cost the rest of the project. One in the parser's memory must.
    else if (error instanceof TypeError) document.skipReason = `Lathe failed to read it: ${error.message}`;
    else throw error;
    return undefined;
  }
}

export function createLibrary(cache: Cache): Library {
  const files = createRecent<{ stamp: string; opened: Opened }>(KEPT_CHARACTERS.texts);
  const trees = createRecent<SyntaxTree>(KEPT_CHARACTERS.trees);
  /** Few are asked for by a later job, and collecting garbage costs more for a tree that lasts than parsing does. */
  let draftTrees = createRecent<SyntaxTree>(KEPT_CHARACTERS.trees);
  const findTree = ({ key }: Identity): SyntaxTree | undefined => trees.get(key) ?? draftTrees.get(key);
  const shelves = new Map<ProductName, Recent<unknown>>();

  function shelfOf<Name extends ProductName>(name: Name): Recent<Products[Name]> {
    const shelf = shelves.get(name) ?? createRecent(PRODUCTS[name].capacity);
    shelves.set(name, shelf);
    return shelf as Recent<Products[Name]>;
  }

  function open(file: string): Opened {
    try {
      const stats = statSync(file);
      const stamp = stampOf(stats);
      const known = files.get(file);
      if (known?.stamp === stamp) return known.opened;
      const isSettled = Date.now() - stats.ctimeMs > CLOCK_TICK_MILLISECONDS;
      const opened = isSettled && languageOf(file) ? openSettled(file, stats, cache) : read(file, stats);
      const weight = opened instanceof Document ? stats.size : 0;
      return files.set(file, { stamp: isSettled ? stamp : '', opened }, weight).opened;
    } catch (error) {
      return isAbsence(error) ? undefined : `unreadable: ${describeError(error).replace(`: ${file}`, '')}`;
    }
  }

  function parseOnce(document: Document, find?: () => SyntaxTree | undefined): SyntaxTree | undefined {
    const { language, source } = document;
    if (!language || document.skipReason) return undefined;
    return (
      findTree(document.identity) ??
      withinLimits(document, () => find?.() ?? parse(language, source.text, document.file))
    );
  }

  function get<Name extends ProductName>(
    name: Name,
    document: Document,
    parsed?: SyntaxTree,
  ): Products[Name] | undefined {
    const { language } = document;
    if (!language || document.skipReason) return undefined;
    const { identity } = document;
    const shelf = shelfOf(name);
    const remembered = shelf.get(document.identity.key);
    if (remembered) return remembered;
    const product = PRODUCTS[name];
    // Whoever has asked for the tree will parse again next time, and a walk costs less than storing its result.
    const isParsed = findTree(identity) !== undefined;
    const stored = !isParsed && cache.get(`${name} ${document.identity.key}`);
    if (stored) return shelf.set(document.identity.key, product.decode(stored), identity.length);
    // The tree is not kept: a whole project's would outlive the young generation, and cost more than parsing again.
    const tree = parsed ?? parseOnce(document);
    const value = tree && withinLimits(document, () => product.compute(language, tree));
    if (!value) return undefined;
    if (!isParsed) cache.set(`${name} ${document.identity.key}`, product.encode(value));
    return shelf.set(document.identity.key, value, identity.length);
  }

  return {
    cache,
    open,
    get,
    parse: parseOnce,
    tree(document) {
      const tree = parseOnce(document);
      return (
        tree &&
        (document.isDraft ? draftTrees : trees).set(document.identity.key, tree, document.identity.length)
      );
    },
    endJob() {
      draftTrees = createRecent(KEPT_CHARACTERS.trees);
      cache.flush();
    },
    knows: (name, document) =>
      document.skipReason !== undefined ||
      shelfOf(name).get(document.identity.key) !== undefined ||
      cache.has(`${name} ${document.identity.key}`),
  };
}
