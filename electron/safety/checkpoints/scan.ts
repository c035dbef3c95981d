/** Takes a snapshot. It only ever reads the project, and of an unchanged file it reads nothing but the metadata. */
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import { hashBytes } from '../../files/read.ts';
import { createIgnoreTest, holdsMarker, isHistory, isSkipped, LIMITS } from './coverage.ts';
import { findChangedFolders } from './find-changed.ts';
import {
  type Entry,
  indexByName,
  isFile,
  isFolder,
  type Listing,
  marginOf,
  type Snapshot,
} from './listing.ts';

/** Past this, further files are left for the next scan. */
const MAX_READING_MS = 30_000;
const QUIETLY = { throwIfNoEntry: false } as const;

export interface ScanRequest {
  roots: readonly string[];
  /** Lathe's own folder, in case a root holds it. */
  home: string;
  previous: Snapshot;
  keep(this: void, hash: string, bytes: Buffer): void;
}

interface Scan extends ScanRequest {
  snapshot: Snapshot;
  /** Absent when any folder may have. */
  changed?: Set<string>;
  /** The latest time of change that has been met, by the file system's own clock. */
  newest: number;
  startedAt: number;
  used: Record<keyof typeof LIMITS, { bytes: number; entries: number }>;
  isIgnored(this: void, file: string, isFolder: boolean): boolean;
}

/** What cannot be read, or has just gone, is treated as not there. */
function attempt<Result>(read: (file: string) => Result, file: string): Result | undefined {
  try {
    return read(file);
  } catch {
    return undefined;
  }
}

const stat = (file: string): Stats | undefined => lstatSync(file, QUIETLY);

/** The time of change cannot be set back, so it decides. The others tell a replaced file from its predecessor. */
const stampOf = ({ ctimeMs, mtimeMs, ino }: Stats): number => ctimeMs + (mtimeMs % 4096) / 7 + (ino % 65_521);

const isRacy = ({ ctimeMs }: Stats, { startedAt }: Scan): boolean => ctimeMs > startedAt - marginOf(ctimeMs);

function readContent(file: string, stats: Stats, isIgnored: boolean, scan: Scan): string | undefined {
  if (isHistory(file)) return undefined;
  if (stats.isSymbolicLink()) return attempt((link) => readlinkSync(link), file);
  const kind = isIgnored ? 'ignored' : 'source';
  const fits =
    stats.size <= LIMITS[kind].fileBytes && scan.used[kind].bytes + stats.size <= LIMITS[kind].totalBytes;
  if (!stats.isFile() || !fits || Date.now() - scan.startedAt > MAX_READING_MS) return undefined;
  const bytes = attempt((name) => readFileSync(name), file);
  if (!bytes) return undefined;
  const hash = hashBytes(bytes);
  scan.keep(hash, bytes);
  return hash;
}

function readEntry(
  folder: string,
  name: string,
  known: Entry | undefined,
  isInIgnored: boolean,
  scan: Scan,
): Entry | undefined {
  const file = folder + path.sep + name;
  const stats = attempt(stat, file);
  if (!stats) return undefined;
  const { mode, size } = stats;
  scan.newest = Math.max(scan.newest, stats.ctimeMs);
  const stamp = stampOf(stats);
  const isSame = known?.stamp === stamp && known.size === size && known.mode === mode && !known.racy;
  if (isSame && (known.content !== undefined || !isFile(known))) return known;

  const ignored = isInIgnored || scan.isIgnored(file, stats.isDirectory()) || undefined;
  const content = readContent(file, stats, ignored ?? false, scan);
  if (isSame && content === undefined) return known;
  const identity = stats.birthtimeMs + stats.ino;
  return { name, mode, size, stamp, identity, content, ignored, racy: isRacy(stats, scan) || undefined };
}

function listNames(
  folder: string,
  self: Entry,
  known: Listing | undefined,
  scan: Scan,
): string[] | undefined {
  if (known?.entries && known.stamp === self.stamp && !known.racy)
    return known.entries.map((entry) => entry.name);
  const kind = self.ignored ? 'ignored' : 'source';
  const isRoot = scan.roots.includes(folder);
  if (folder === scan.home || (!isRoot && isSkipped(folder, kind === 'ignored'))) return undefined;
  const names = attempt((name) => readdirSync(name), folder);
  if (!names || (!isRoot && holdsMarker(names))) return undefined;
  return scan.used[kind].entries + names.length <= LIMITS[kind].entries ? names : undefined;
}

function count({ ignored, content, size }: Entry, scan: Scan): void {
  const used = scan.used[ignored ? 'ignored' : 'source'];
  used.entries++;
  if (content) used.bytes += size;
}

function readEntries(
  folder: string,
  names: string[],
  earlier: Entry[],
  isInIgnored: boolean,
  scan: Scan,
): Entry[] {
  const entries: Entry[] = [];
  let byName: Map<string, Entry> | undefined;
  for (const [index, name] of names.entries()) {
    const known =
      earlier[index]?.name === name ? earlier[index] : (byName ??= indexByName(earlier)).get(name);
    const entry = readEntry(folder, name, known, isInIgnored, scan);
    if (!entry) continue;
    entries.push(entry);
    count(entry, scan);
  }
  return entries;
}

function holdsSame(a: Entry[] | undefined, b: Entry[] | undefined): boolean {
  return a?.length === b?.length && (a ?? []).every((entry, index) => entry === b?.[index]);
}

const isSettled = (entry: Entry): boolean => !entry.racy && (entry.content !== undefined || !isFile(entry));

function list(folder: string, self: Entry, scan: Scan): Listing {
  const known = scan.previous.get(folder);
  const isSame = known?.stamp === self.stamp && !known.racy;
  if (isSame && scan.changed?.has(folder) === false && known.entries?.every(isSettled)) {
    for (const entry of known.entries) count(entry, scan);
    return known;
  }
  const names = listNames(folder, self, known, scan);
  const entries = names && readEntries(folder, names, known?.entries ?? [], self.ignored ?? false, scan);
  return isSame && holdsSame(known.entries, entries)
    ? known
    : { stamp: self.stamp, racy: self.racy, entries };
}

function visit(folder: string, self: Entry, scan: Scan): Listing {
  const listing = list(folder, self, scan);
  scan.snapshot.set(folder, listing);
  for (const entry of listing.entries ?? []) {
    const child = isFolder(entry) && folder + path.sep + entry.name;
    if (child && !scan.snapshot.has(child)) visit(child, entry, scan);
  }
  return listing;
}

/**
 * Whether a file or folder is older than `time` and has been moved since, as far as its own times tell. One with a
 * second name is no loss. Where the file system keeps no time of birth, nothing is known to have been moved.
 */
export function wasMovedSince(file: string, time: number): boolean {
  const stats = attempt(stat, file);
  if (!stats?.birthtimeMs || (stats.nlink > 1 && !stats.isDirectory())) return false;
  const start = time - marginOf(stats.ctimeMs);
  return stats.birthtimeMs < start && start <= stats.ctimeMs;
}

export async function takeSnapshot(request: ScanRequest): Promise<Snapshot> {
  const { roots, previous, home } = request;
  const snapshot: Snapshot = new Map();
  const used = { source: { bytes: 0, entries: 0 }, ignored: { bytes: 0, entries: 0 } };
  // A root inside another goes first, since it is looked into whatever its name.
  for (const root of roots.toSorted((a, b) => b.length - a.length)) {
    const startedAt = Date.now();
    const changed = await findChangedFolders(root, previous, path.join(home, 'checkpoints'));
    const stats = attempt(stat, root);
    if (!stats?.isDirectory()) continue;
    const newest = Math.max(stats.ctimeMs, previous.get(root)?.seenUpTo ?? 0);
    const scan: Scan = {
      ...request,
      snapshot,
      used,
      startedAt,
      changed,
      newest,
      isIgnored: createIgnoreTest(root),
    };
    const listing = visit(
      root,
      { name: '', mode: stats.mode, size: 0, stamp: stampOf(stats), racy: isRacy(stats, scan) || undefined },
      scan,
    );
    // The earlier of the two, in case a file server's clock differs from this machine's.
    const seenUpTo = Math.min(scan.newest, startedAt);
    if (listing.seenUpTo !== seenUpTo) snapshot.set(root, { ...listing, seenUpTo });
  }
  return snapshot;
}
