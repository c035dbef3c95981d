/** Keeps the saved copies of files within their limit, by forgetting the oldest changes. */
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { type Database, openSqlite } from '../../store/sqlite.ts';
import { deleteMirror } from './mirror.ts';

const DAY_MS = 86_400_000;
const MIRROR_LIFETIME_MS = 14 * DAY_MS;
/** A body is stored a moment before the row that refers to it, and an attachment before its message is sent. */
const GRACE_MS = 3_600_000;
const HASHES = /"hash":"([0-9a-f]{64})"/g;

interface Blob {
  file: string;
  size: number;
  storedAt: number;
}

const listHashes = (json: string): string[] => [...json.matchAll(HASHES)].flatMap((match) => match[1] ?? []);

function listBlobs(folder: string): Map<string, Blob> {
  const blobs = new Map<string, Blob>();
  for (const prefix of existsSync(folder) ? readdirSync(folder) : []) {
    for (const name of readdirSync(path.join(folder, prefix))) {
      const file = path.join(folder, prefix, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats) blobs.set(prefix + name, { file, size: stats.size, storedAt: stats.mtimeMs });
    }
  }
  return blobs;
}

function forgetOldest(database: Database, blobs: Map<string, Blob>, maxBytes: number): void {
  const others = `SELECT steps FROM unfinished_writes UNION ALL SELECT body FROM messages WHERE instr(body, '"attachments":')`;
  const needed = new Set(database.prepare<[], string>(others).pluck().all().flatMap(listHashes));
  const released = new Set<string>();
  const changes = database.prepare<[], { number: number; steps: string }>(
    'SELECT number, steps FROM changes ORDER BY number DESC',
  );
  let bytes = 0;
  let lastForgotten = 0;
  for (const [index, { number, steps }] of changes.all().entries()) {
    const own = [...new Set(listHashes(steps))].filter((hash) => !needed.has(hash));
    for (const hash of own) bytes += blobs.get(hash)?.size ?? 0;
    // The latest change stays whatever its size.
    if (index > 0 && bytes > maxBytes) lastForgotten ||= number;
    for (const hash of own) (lastForgotten ? released : needed).add(hash);
  }
  database.prepare('DELETE FROM changes WHERE number <= ?').run(lastForgotten);
  for (const [hash, { file, storedAt }] of blobs) {
    if (released.has(hash) || (!needed.has(hash) && storedAt < Date.now() - GRACE_MS))
      rmSync(file, { force: true });
  }
}

export function prune(home: string, maxBytes: number): void {
  const mirrors = path.join(home, 'checkpoints');
  for (const file of readdirSync(mirrors).map((name) => path.join(mirrors, name))) {
    if (file.endsWith('.db') && statSync(file).mtimeMs < Date.now() - MIRROR_LIFETIME_MS) deleteMirror(file);
  }
  const blobs = listBlobs(path.join(home, 'blobs'));
  if ([...blobs.values()].reduce((sum, blob) => sum + blob.size, 0) <= maxBytes) return;
  const database = openSqlite(path.join(home, 'lathe.db'));
  try {
    forgetOldest(database, blobs, maxBytes);
  } finally {
    database.close();
  }
}
