import type { Database } from './sqlite.ts';

/** For each file, the hash of the version that one session last read or wrote. */
export interface SeenFiles {
  get(path: string): string | undefined;
  set(path: string, hash: string): unknown;
  delete(path: string): unknown;
}

export function openSeenFiles(database: Database, sessionId: string): SeenFiles {
  const select = database.prepare<[string, string], string>(
    'SELECT hash FROM seen_files WHERE session_id = ? AND path = ?',
  );
  const upsert = database.prepare(
    'INSERT OR REPLACE INTO seen_files (session_id, path, hash) VALUES (?, ?, ?)',
  );
  const remove = database.prepare('DELETE FROM seen_files WHERE session_id = ? AND path = ?');
  return {
    get: (path) => select.pluck().get(sessionId, path),
    set: (path, hash) => upsert.run(sessionId, path, hash),
    delete: (path) => remove.run(sessionId, path),
  };
}
