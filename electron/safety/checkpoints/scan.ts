/** Takes a snapshot. It only ever reads the project, and of an unchanged file it reads nothing but the metadata. */
import { lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import path from 'node:path';
import { hashBytes } from '../../files/read.ts';
import { createIgnoreTest, holdsMarker, isHistory, isSkipped, LIMITS } from './coverage.ts';
import { type Entry, indexByName, isFile, isFolder, type Listing, type Snapshot } from './listing.ts';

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

/** File systems keep times to a few milliseconds, or to a second or two where they show no fraction. */
const isRacy = ({ ctimeMs }: Stats, { startedAt }: Scan): boolean =>
  ctimeMs > startedAt - (ctimeMs % 1000 === 0 ? 2500 : 30);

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
  const stamp = stampOf(stats);
  const isSame = known?.stamp === stamp && known.size === size && known.mode === mode && !known.racy;
  if (isSame && (known.content !== undefined || !isFile(known))) return known;

  const ignored = isInIgnored || scan.isIgnored(file, stats.isDirectory()) || undefined;
  const content = readContent(file, stats, ignored ?? false, scan);
  if (isSame && content === undefined) return known;
  return { name, mode, size, stamp, content, ignored, racy: isRacy(stats, scan) || undefined };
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
    const used = scan.used[entry.ignored ? 'ignored' : 'source'];
    used.entries++;
    if (entry.content) used.bytes += entry.size;
  }
  return entries;
}

function holdsSame(a: Entry[] | undefined, b: Entry[] | undefined): boolean {
  return a?.length === b?.length && (a ?? []).every((entry, index) => entry === b?.[index]);
}

function visit(folder: string, self: Entry, scan: Scan): void {
  if (scan.snapshot.has(folder)) return;
  const known = scan.previous.get(folder);
  const names = listNames(folder, self, known, scan);
  const entries = names && readEntries(folder, names, known?.entries ?? [], self.ignored ?? false, scan);
  const isSame = known?.stamp === self.stamp && !known.racy && holdsSame(known.entries, entries);
  scan.snapshot.set(folder, isSame ? known : { stamp: self.stamp, racy: self.racy, entries });
  for (const entry of entries ?? []) if (isFolder(entry)) visit(path.join(folder, entry.name), entry, scan);
}

export function takeSnapshot(request: ScanRequest): Snapshot {
  const shared = {
    ...request,
    snapshot: new Map<string, Listing>(),
    startedAt: Date.now(),
    used: { source: { bytes: 0, entries: 0 }, ignored: { bytes: 0, entries: 0 } },
  };
  for (const root of request.roots) {
    const scan = { ...shared, isIgnored: createIgnoreTest(root) };
    const stats = attempt(stat, root);
    if (!stats?.isDirectory()) continue;
    visit(
      root,
      { name: '', mode: stats.mode, size: 0, stamp: stampOf(stats), racy: isRacy(stats, scan) || undefined },
      scan,
    );
  }
  return shared.snapshot;
}
