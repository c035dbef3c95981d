import { z } from 'zod';
import { create } from 'zustand';
import { describeError } from '../../shared/errors.ts';
import type { FolderEntry } from '../../shared/protocol/files.ts';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { host } from '../host/client.ts';
import { recall, remember } from '../host/remember.ts';
import { isWithin, nameOf, parentOf } from './paths.ts';
import { onProjectOpened, projectKey, useWorkspace } from './store.ts';

interface TreeState {
  expanded: ReadonlySet<string>;
  listings: ReadonlyMap<string, { entries: FolderEntry[]; error?: string }>;
}

export interface TreeRow extends FolderEntry {
  depth: number;
  isExpanded: boolean;
  /** Why an expanded folder shows nothing. */
  error?: string;
}

export const useTree = create<TreeState>(() => ({ expanded: new Set(), listings: new Map() }));

const latestReads = new Map<string, object>();

async function readFolder(path: string): Promise<void> {
  const read = {};
  latestReads.set(path, read);
  const listing = await host.call('files/list', { path }).then(
    (entries) => ({ entries }),
    (error: unknown) => ({ entries: [], error: describeError(error) }),
  );
  if (latestReads.get(path) !== read) return;
  useTree.setState(({ listings }) => ({ listings: new Map(listings).set(path, listing) }));
}

export function setExpanded(path: string, isExpanded: boolean): void {
  const expanded = new Set(useTree.getState().expanded);
  if (expanded.has(path) === isExpanded) return;
  if (isExpanded) void readFolder(path);
  if (!expanded.delete(path)) expanded.add(path);
  useTree.setState({ expanded });
  remember(projectKey('tree'), [...expanded]);
}

export function expandTo(path: string): void {
  const root = useWorkspace.getState().workspace?.roots.find((candidate) => isWithin(candidate.path, path));
  for (let folder = parentOf(path); root && isWithin(root.path, folder); folder = parentOf(folder)) {
    setExpanded(folder, true);
  }
}

export function listRows(roots: readonly RootInfo[], { expanded, listings }: TreeState): TreeRow[] {
  const rows: TreeRow[] = [];
  function add(entry: FolderEntry, depth: number): void {
    const isExpanded = entry.kind === 'folder' && expanded.has(entry.path);
    const listing = isExpanded ? listings.get(entry.path) : undefined;
    rows.push({ ...entry, depth, isExpanded, error: listing?.error });
    for (const child of listing?.entries ?? []) add(child, depth + 1);
  }
  for (const { path, alias } of roots) add({ path, name: alias, kind: 'folder', ignored: false }, 0);
  return rows;
}

export function startTree(): void {
  onProjectOpened(({ roots }) => {
    const expanded =
      recall(projectKey('tree'), z.array(z.string())) ?? roots.slice(0, 1).map(({ path }) => path);
    useTree.setState({ expanded: new Set(expanded), listings: new Map() });
    for (const folder of expanded) void readFolder(folder);
  });
  host.on('files/changed', ({ paths }) => {
    const affectsAll = paths.length === 0 || paths.some((path) => nameOf(path) === '.gitignore');
    const touched = new Set(paths.flatMap((path) => [path, parentOf(path)]));
    for (const folder of useTree.getState().expanded) {
      if (affectsAll || touched.has(folder)) void readFolder(folder);
    }
  });
}
