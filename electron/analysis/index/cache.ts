/** What has been worked out from each text, by its hash. Losing it costs only time, so no failure here is fatal. */
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDamage, openSqlite, type Database } from '../../store/sqlite.ts';

const MAX_BYTES = 1024 ** 3;
const MAX_PENDING_CHARACTERS = 4_000_000;
/** The cache of another build stays this long, since that build may still be in use. */
const KEEP_OTHERS_MILLISECONDS = 24 * 60 * 60 * 1000;

export interface Cache {
  has(this: void, key: string): boolean;
  get(this: void, key: string): string | undefined;
  set(this: void, key: string, value: string): void;
  /** Makes what was set visible to other workers and processes. */
  flush(this: void): void;
}

export const NO_CACHE: Cache = { has: () => false, get: () => undefined, set() {}, flush() {} };

function remove(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
}

function prune(folder: string, own: string): void {
  for (const name of readdirSync(folder).filter((entry) => /^index-\w+\.db$/.test(entry))) {
    const file = path.join(folder, name);
    const { size, mtimeMs } = statSync(file);
    if (file === own ? size > MAX_BYTES : Date.now() - mtimeMs > KEEP_OTHERS_MILLISECONDS) remove(file);
  }
}

interface Store {
  database: Database;
  has(key: string): boolean;
  get(key: string): string | undefined;
  setAll(entries: Map<string, string>): void;
}

function openStore(file: string): Store {
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  prune(path.dirname(file), file);
  const database = openSqlite(file);
  database.pragma('synchronous = OFF');
  database.exec('CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value TEXT NOT NULL)');
  const find = database.prepare('SELECT 1 FROM entries WHERE key = ?');
  const select = database.prepare<[string], string>('SELECT value FROM entries WHERE key = ?').pluck();
  const insert = database.prepare('INSERT OR REPLACE INTO entries VALUES (?, ?)');
  const insertAll = database.transaction((entries: Map<string, string>) => {
    for (const entry of entries) insert.run(...entry);
  });
  return {
    database,
    has: (key) => find.get(key) !== undefined,
    get: (key) => select.get(key),
    setAll: (entries) => insertAll.immediate(entries),
  };
}

export function openCache(folder: string, build: string): Cache {
  const file = path.join(folder, `index-${build}.db`);
  const pending = new Map<string, string>();
  let pendingCharacters = 0;
  let store: Store | undefined;
  let attemptsLeft = 3;

  function use<Result>(action: (opened: Store) => Result): Result | undefined {
    if (attemptsLeft === 0) return undefined;
    try {
      return action((store ??= openStore(file)));
    } catch (error) {
      attemptsLeft--;
      store?.database.close();
      store = undefined;
      if (isDamage(error)) remove(file);
      return undefined;
    }
  }

  function flush(): void {
    if (pending.size > 0) use((opened) => opened.setAll(pending));
    pending.clear();
    pendingCharacters = 0;
  }

  return {
    has: (key) => pending.has(key) || use((opened) => opened.has(key)) === true,
    get: (key) => pending.get(key) ?? use((opened) => opened.get(key)),
    set(key, value) {
      pending.set(key, value);
      pendingCharacters += value.length;
      if (pendingCharacters > MAX_PENDING_CHARACTERS) flush();
    },
    flush,
  };
}
