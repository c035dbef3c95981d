import { createRequire } from 'node:module';
import type BetterSqlite from 'better-sqlite3';

export type Database = BetterSqlite.Database;

/** How long a statement waits for another process's transaction. */
const BUSY_TIMEOUT_MS = 10_000;

/** better-sqlite3 13 needs N-API 10 and crashes without it, so Node 20 gets version 12 under an alias. */
function loadDriver(): typeof BetterSqlite {
  const name = Number(process.versions.napi) >= 10 ? 'better-sqlite3' : 'better-sqlite3-node20';
  return createRequire(import.meta.url)(name) as typeof BetterSqlite;
}

/** Turning WAL on does not wait for other processes as statements do, so two first starts can collide. */
function enableWal(database: Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!hasCode(error, 'SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

function hasCode(error: unknown, prefix: string): boolean {
  return error instanceof Error && 'code' in error && String(error.code).startsWith(prefix);
}

export function isDamage(error: unknown): boolean {
  return hasCode(error, 'SQLITE_CORRUPT') || hasCode(error, 'SQLITE_NOTADB');
}

/** Opens a database that several processes may share. A commit survives the death of the process. */
export function openSqlite(file: string, options: { readonly?: boolean } = {}): Database {
  const Driver = loadDriver();
  const database = new Driver(file, { timeout: BUSY_TIMEOUT_MS, ...options });
  if (options.readonly) return database;
  try {
    enableWal(database);
    database.pragma('synchronous = NORMAL');
    database.pragma('foreign_keys = ON');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
