import path from 'node:path';
import type { SkippedFile } from '../../../shared/health.ts';
import { once } from '../../../shared/once.ts';
import { createWorkspace, isInside } from '../../files/workspace.ts';
import type { Facts } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { ModuleHost } from '../languages/language.ts';
import type { SourceText, SyntaxTree } from '../languages/syntax.ts';
import { Document } from './document.ts';
import type { Library, Opened } from './library.ts';
import type { ProductName, Products } from './products.ts';
import { createSharedTrees, takeTree } from './read-ahead.ts';
import { endWork, leadWork, shareWork, type SharedWork } from './shared-work.ts';

/** Less source than this is parsed before another worker has started. */
const WORTH_SHARING_CHARACTERS = 400_000;

export interface ViewDescription {
  /** The project's own root comes first. */
  workspaceRoots: string[];
  /** A folder outside the workspace that is analysed in its place. */
  outsideRoot?: string;
  files: string[];
  overlay: ReadonlyMap<string, string | null>;
}

export interface ViewControls {
  progress(this: void, message: string, done?: number, total?: number): void;
  checkCancelled(this: void): void;
  askForHelp?(this: void, work: SharedWork): void;
}

/**
 * The project as one job sees it: the files that are not ignored or hidden by a rule, each as it was when first
 * read. Paths are absolute. Texts have `\n` line ends and no byte order mark.
 */
export interface ProjectView extends ModuleHost {
  label(this: void, file: string): string;
  /** Of every type, where `files` has only source. Both are sorted. */
  allFiles(this: void): readonly string[];
  /** The source files in a folder at any depth, or the one file named. */
  filesUnder(this: void, folder: string): string[];
  source(this: void, file: string): SourceText | undefined;
  /** Like `facts`, undefined for a file that is absent, skipped or not source. */
  tree(this: void, file: string): SyntaxTree | undefined;
  get<Name extends ProductName>(this: void, name: Name, file: string): Products[Name] | undefined;
  /** Nesting and parsing time are known to be past their limits only once the file has been parsed. */
  whySkipped(this: void, file: string): string | undefined;
  listSkipped(this: void, files: readonly string[]): SkippedFile[];
  /** Fills the cache on all cores, ahead of reading these files. Returns how many had to be parsed. */
  prepare(this: void, name: ProductName, files: readonly string[]): number;
  /** While `run` reads the trees and facts of these files, about in this order, other cores parse ahead of it. */
  readAhead<Result>(this: void, files: readonly string[], run: () => Result): Result;
  /** The same project with other texts laid over it; null removes a file. */
  withFiles(this: void, texts: ReadonlyMap<string, string | null>): ProjectView;
}

function groupByFolder(files: readonly string[]): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const file of files) {
    const own = path.dirname(file);
    for (let at = own; !folders.has(at); at = path.dirname(at)) folders.set(at, []);
    folders.get(own)?.push(file);
  }
  return folders;
}

type TreeFinders = Map<string, () => SyntaxTree | undefined>;

function readAhead<Result>(
  documents: { file: string; document: Document }[],
  finders: TreeFinders,
  { askForHelp }: ViewControls,
  run: () => Result,
): Result {
  const characters = documents.reduce((sum, { document }) => sum + document.identity.length, 0);
  if (!askForHelp || characters <= WORTH_SHARING_CHARACTERS) return run();
  const trees = createSharedTrees(documents.length, characters);
  const work = {
    ...shareWork(
      'facts',
      documents.map(({ file }) => file),
    ),
    trees,
  };
  documents.forEach(({ file, document }, index) => finders.set(file, () => takeTree(trees, index, document)));
  askForHelp(work);
  try {
    return run();
  } finally {
    endWork(work);
    finders.clear();
  }
}

export function createProjectView(
  description: ViewDescription,
  library: Library,
  controls: ViewControls,
  openOnDisk: (file: string) => Opened = library.open,
): ProjectView {
  const { workspaceRoots, outsideRoot, overlay } = description;
  const [root = path.sep] = workspaceRoots;
  const rootInfos = workspaceRoots.map((folder) => ({ path: folder, alias: '' }));
  const listed = new Set(description.files);
  for (const [file, text] of overlay) {
    if (text === null) listed.delete(file);
    else listed.add(file);
  }
  const allFiles = once(() => [...listed].sort());
  const files = once(() => allFiles().filter((file) => languageOf(file)));
  const sourceFiles = once(() => new Set(files()));
  const folders = once(() => groupByFolder(files()));
  const openedFiles = new Map<string, Opened>();
  const ahead: TreeFinders = new Map();
  const memory = new Map<string, unknown>();

  function open(file: string): Opened {
    const known = openedFiles.get(file);
    if (known || !listed.has(file)) return known;
    controls.checkCancelled();
    const text = overlay.get(file);
    const opened = typeof text === 'string' ? new Document(file, text, true) : openOnDisk(file);
    openedFiles.set(file, opened);
    return opened;
  }

  function documentOf(file: string): Document | undefined {
    const opened = open(file);
    return typeof opened === 'string' ? undefined : opened;
  }

  function get<Name extends ProductName>(name: Name, file: string): Products[Name] | undefined {
    controls.checkCancelled();
    const document = documentOf(file);
    return document && library.get(name, document);
  }

  function whySkipped(file: string): string | undefined {
    const opened = open(file);
    return typeof opened === 'string' ? opened : opened?.skipReason;
  }

  function prepare(name: ProductName, wanted: readonly string[]): number {
    const sizeOf = (file: string): number => documentOf(file)?.identity.length ?? 0;
    const missing = wanted.filter((file) => {
      const document = documentOf(file);
      return document?.language && !library.knows(name, document);
    });
    // The largest go first, so that no worker is left with a big one at the end.
    const work = shareWork(
      name,
      missing.toSorted((a, b) => sizeOf(b) - sizeOf(a)),
    );
    if (missing.reduce((sum, file) => sum + sizeOf(file), 0) > WORTH_SHARING_CHARACTERS)
      controls.askForHelp?.(work);
    leadWork(work, (file, index) => {
      controls.progress('Reading files', index, missing.length);
      get(name, file);
    });
    return missing.length;
  }

  const { label } = createWorkspace(root, () => rootInfos);
  return {
    roots: outsideRoot ? [outsideRoot] : workspaceRoots,
    label,
    allFiles,
    files,
    filesUnder: (folder) => files().filter((file) => isInside(folder, file)),
    has: (file) => sourceFiles().has(file),
    filesIn: (folder) => folders().get(folder),
    text: (file) => documentOf(file)?.source.text,
    source: (file) => documentOf(file)?.source,
    tree(file) {
      controls.checkCancelled();
      const document = documentOf(file);
      const find = ahead.get(file);
      if (!document || !find) return document && library.tree(document);
      // A sweep of the project reads each tree once. One that is not kept dies young, which costs far less.
      const tree = library.parse(document, find);
      if (tree) library.get('facts', document, tree);
      return tree;
    },
    get,
    facts: (file): Facts | undefined => get('facts', file),
    whySkipped,
    listSkipped: (among) =>
      among.flatMap((file) => {
        const reason = whySkipped(file);
        return reason ? [{ file: label(file), reason }] : [];
      }),
    prepare,
    readAhead: (wanted, run) =>
      readAhead(
        wanted.flatMap((file) => {
          const document = documentOf(file);
          return document && !document.skipReason ? [{ file, document }] : [];
        }),
        ahead,
        controls,
        run,
      ),
    remember<Result>(key: string, compute: () => Result): Result {
      if (!memory.has(key)) memory.set(key, compute());
      return memory.get(key) as Result;
    },
    withFiles: (texts) =>
      createProjectView({ ...description, files: [...listed], overlay: texts }, library, controls, open),
  };
}
