/** What the window's tree and search view show. */
import { type Dirent, existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { FolderEntry, TextMatch } from '../../shared/protocol/files.ts';
import type { Params, Result } from '../../shared/protocol/index.ts';
import { takeStart } from '../../shared/text.ts';
import type { Workspace } from '../contracts/workspace.ts';
import { DEPENDENCY_FOLDERS, splitGlobs } from '../files/globs.ts';
import { listNames } from '../files/list-names.ts';
import { type FoundLine, searchText } from '../files/ripgrep.ts';
import { isInside } from '../files/workspace.ts';
import { findIgnored } from '../git/ignored.ts';
import { SETTINGS_FOLDERS } from '../safety/rules/places.ts';

const MAX_MATCHES = 2000;
const PREVIEW_LENGTH = 200;
const PREVIEW_LEAD = 30;

async function isFolder(folder: string, child: Dirent): Promise<boolean> {
  if (!child.isSymbolicLink()) return child.isDirectory();
  return stat(path.join(folder, child.name)).then(
    (stats) => stats.isDirectory(),
    () => false,
  );
}

/** Folders first, then by name with numbers in order. */
export async function listFolder(folder: string, signal: AbortSignal): Promise<FolderEntry[]> {
  // While a sandboxed command runs, an empty folder holds the place of settings that do not exist.
  const isShown = ({ name }: Dirent): boolean =>
    name !== '.git' && !(SETTINGS_FOLDERS.includes(name) && listNames(path.join(folder, name)).length === 0);
  const children = (await readdir(folder, { withFileTypes: true })).filter(isShown);
  const ignored = await findIgnored(
    folder,
    children.map(({ name }) => name),
    signal,
  );
  const entries = await Promise.all(
    children.map(async (child): Promise<FolderEntry> => ({
      name: child.name,
      path: path.join(folder, child.name),
      kind: (await isFolder(folder, child)) ? 'folder' : 'file',
      ignored: ignored.has(child.name) || DEPENDENCY_FOLDERS.includes(child.name),
    })),
  );
  const collator = new Intl.Collator('en', { numeric: true });
  return entries.sort((a, b) =>
    a.kind === b.kind ? collator.compare(a.name, b.name) : a.kind === 'folder' ? -1 : 1,
  );
}

/** The preview starts just before the first match, so that a narrow pane shows it. */
function toMatch({ path, line, column, text, ranges }: FoundLine, workspace: Workspace): TextMatch {
  const first = ranges[0]?.[0] ?? 0;
  const start = Math.max(Math.min(text.length - text.trimStart().length, first), first - PREVIEW_LEAD);
  const preview = takeStart(text.slice(start), PREVIEW_LENGTH).toWellFormed();
  const shown = ranges
    .filter(([from]) => from - start < preview.length)
    .map(([from, to]): [number, number] => [from - start, Math.min(to - start, preview.length)]);
  return { path, label: workspace.label(path), line, column, preview, ranges: shown };
}

export async function searchWorkspace(
  workspace: Workspace,
  { query, glob = '', ...options }: Params<'files/search'>,
  signal: AbortSignal,
): Promise<Result<'files/search'>> {
  const roots = workspace.roots.map((root) => root.path).filter((root) => existsSync(root));
  const matches: TextMatch[] = [];
  for (const root of roots) {
    const inner = roots.filter((other) => other !== root && isInside(root, other));
    const { lines, truncated } = await searchText(root, query, {
      ...options,
      globs: splitGlobs(glob),
      accept: (file) => !inner.some((other) => isInside(other, file)),
      limit: MAX_MATCHES - matches.length,
      signal,
    });
    matches.push(...lines.map((line) => toMatch(line, workspace)));
    if (truncated) return { matches, truncated };
  }
  return { matches, truncated: false };
}
