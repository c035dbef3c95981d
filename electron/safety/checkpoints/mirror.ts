/**
 * The project as it was last seen: a disposable database of listings and file bodies, so that a checkpoint reads
 * only what has changed. The bodies that a change refers to are copied to the blobs, which last.
 */
import { closeSync, mkdirSync, openSync, rmSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { type Database, isDamage, openSqlite } from '../../store/sqlite.ts';
import type { Listing, Snapshot } from './listing.ts';

/** A command that is still running, in any process, may need a body that the project no longer has. */
const LONGEST_COMMAND_MS = 2 * 3_600_000;
/** Past this, unused bodies go at once, and such a command reports those files as not covered. */
const MAX_UNUSED_BYTES = 128 * 1024 * 1024;
const BATCH_BYTES = 16 * 1024 * 1024;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS listings (path TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS bodies (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS unused (hash TEXT PRIMARY KEY, size INTEGER NOT NULL, since INTEGER NOT NULL);`;

export interface Mirror {
  /** The latest snapshot, whichever process took it. */
  load(): Snapshot;
  keep(this: void, hash: string, bytes: Buffer): void;
  read(hash: string): Buffer | undefined;
  /** The size of these bodies together. */
  measure(hashes: readonly string[]): number;
  save(snapshot: Snapshot): void;
}

function open(file: string): Database {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  closeSync(openSync(file, 'a', 0o600));
  utimesSync(file, new Date(), new Date());
  return openSqlite(file).exec(SCHEMA);
}

export function deleteMirror(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
}

function openOrReplace(file: string): Database {
  try {
    return open(file);
  } catch (error) {
    if (!isDamage(error)) throw error;
    deleteMirror(file);
    return open(file);
  }
}

export function openMirror(file: string): Mirror {
  const database = openOrReplace(file);
  const waiting = new Map<string, Buffer>();
  let waitingBytes = 0;
  let latest: Snapshot = new Map();
  let version: unknown;

  const flush = database.transaction(() => {
    const insert = database.prepare('INSERT OR IGNORE INTO bodies VALUES (?, ?)');
    for (const [hash, bytes] of waiting) insert.run(hash, bytes);
    waiting.clear();
    waitingBytes = 0;
  });

  /** A body is noted when one file stops having it. Whether another still has it is checked only now. */
  function dropUnused(snapshots: Snapshot[]): void {
    const { bytes, since } = database
      .prepare<[], { bytes: number; since: number | null }>(
        'SELECT total(size) AS bytes, min(since) AS since FROM unused',
      )
      .get() ?? { bytes: 0, since: null };
    const cutoff = Date.now() - (bytes > MAX_UNUSED_BYTES ? 0 : LONGEST_COMMAND_MS);
    if (since === null || since > cutoff) return;
    const used = new Set(
      snapshots
        .flatMap((each) => [...each.values()])
        .flatMap(({ entries = [] }) => entries.map((entry) => entry.content)),
    );
    const due = database
      .prepare<[number], string>('DELETE FROM unused WHERE since <= ? RETURNING hash')
      .pluck()
      .all(cutoff);
    const drop = database.prepare('DELETE FROM bodies WHERE hash = ?');
    for (const hash of due) if (!used.has(hash)) drop.run(hash);
  }

  const write = database.transaction((snapshot: Snapshot, folders: string[]) => {
    dropUnused([snapshot, latest]);
    flush();
    const note = database.prepare('INSERT OR REPLACE INTO unused VALUES (?, ?, ?)');
    for (const folder of folders) {
      const listing = snapshot.get(folder);
      if (listing)
        database
          .prepare('INSERT OR REPLACE INTO listings VALUES (?, ?)')
          .run(folder, JSON.stringify(listing));
      else database.prepare('DELETE FROM listings WHERE path = ?').run(folder);
      const kept = new Set(listing?.entries?.map((entry) => entry.content));
      for (const { content, size } of latest.get(folder)?.entries ?? []) {
        if (content && !kept.has(content)) note.run(content, size, Date.now());
      }
    }
  });

  return {
    load() {
      const current = database.pragma('data_version', { simple: true });
      if (current === version) return latest;
      const rows = database.prepare<[], [string, string]>('SELECT path, json FROM listings').raw().all();
      latest = new Map(rows.map(([folder, json]) => [folder, JSON.parse(json) as Listing]));
      version = current;
      return latest;
    },
    keep(hash, bytes) {
      waiting.set(hash, bytes);
      waitingBytes += bytes.length;
      if (waitingBytes > BATCH_BYTES) flush.immediate();
    },
    read: (hash) =>
      database.prepare<[string], Buffer>('SELECT bytes FROM bodies WHERE hash = ?').pluck().get(hash),
    measure: (hashes) =>
      database
        .prepare<[string], number>(
          'SELECT total(length(bytes)) FROM bodies WHERE hash IN (SELECT value FROM json_each(?))',
        )
        .pluck()
        .get(JSON.stringify(hashes)) ?? 0,
    save(snapshot) {
      const folders = [...new Set([...snapshot.keys(), ...latest.keys()])];
      const changed = folders.filter((folder) => snapshot.get(folder) !== latest.get(folder));
      if (changed.length > 0) write.immediate(snapshot, changed);
      latest = snapshot;
    },
  };
}
