import { LatheError } from '../../shared/errors.ts';
import type { Database } from './sqlite.ts';

/** Migration N takes the store to format N. Once released, a migration is never edited: add another. */
const MIGRATIONS = [
  `
  CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    opened_at INTEGER NOT NULL,
    folder_identity TEXT
  );
  CREATE TABLE roots (
    project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    path TEXT NOT NULL,
    alias TEXT NOT NULL,
    role TEXT NOT NULL DEFAULT '',
    description TEXT NOT NULL DEFAULT '',
    UNIQUE (project_id, path)
  );
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    title TEXT NOT NULL,
    provider TEXT NOT NULL,
    model TEXT NOT NULL,
    preamble TEXT,
    owner TEXT,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
  );
  CREATE INDEX sessions_by_project ON sessions (project_id, updated_at);
  CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    words TEXT,
    body TEXT NOT NULL,
    rewound_by INTEGER
  );
  CREATE INDEX messages_by_session ON messages (session_id, id);
  CREATE TABLE seen_files (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (session_id, path)
  );
  CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    project_id TEXT NOT NULL REFERENCES projects,
    session_id TEXT,
    title TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    steps TEXT NOT NULL,
    dropped_stash TEXT,
    not_covered TEXT,
    after_message INTEGER
  );
  CREATE INDEX changes_by_session ON changes (session_id);
  CREATE TABLE recent_writes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    written_at INTEGER NOT NULL,
    steps TEXT NOT NULL
  );
  CREATE INDEX recent_writes_by_time ON recent_writes (written_at);
  CREATE TABLE rewinds (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    change_ids TEXT NOT NULL,
    after_message INTEGER NOT NULL
  );
  CREATE INDEX changes_by_project ON changes (project_id, number);
  CREATE TABLE memories (
    number INTEGER PRIMARY KEY,
    owner TEXT NOT NULL,
    kind TEXT NOT NULL,
    id TEXT NOT NULL,
    title TEXT NOT NULL,
    category TEXT NOT NULL,
    content TEXT NOT NULL,
    details TEXT NOT NULL,
    tags TEXT NOT NULL,
    reads INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    heading_words TEXT NOT NULL,
    body_words TEXT NOT NULL,
    UNIQUE (owner, kind, id)
  );
  CREATE VIRTUAL TABLE memory_words USING fts5 (
    heading_words, body_words, content = memories, content_rowid = number, tokenize = 'porter unicode61'
  );
  CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO memory_words (rowid, heading_words, body_words) VALUES (new.number, new.heading_words, new.body_words);
  END;
  CREATE TRIGGER memory_removed AFTER DELETE ON memories BEGIN
    INSERT INTO memory_words (memory_words, rowid, heading_words, body_words)
    VALUES ('delete', old.number, old.heading_words, old.body_words);
  END;
  CREATE TABLE imported_files (
    project_id TEXT NOT NULL REFERENCES projects,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (project_id, name, hash)
  );
  CREATE TABLE unfinished_writes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    owner TEXT NOT NULL,
    steps TEXT NOT NULL
  );
  `,
  `
  CREATE TABLE spending (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    input INTEGER NOT NULL DEFAULT 0,
    output INTEGER NOT NULL DEFAULT 0,
    cache_read INTEGER NOT NULL DEFAULT 0,
    cache_write INTEGER NOT NULL DEFAULT 0,
    unpriced INTEGER NOT NULL DEFAULT 0,
    cost REAL
  );
  CREATE INDEX spending_by_session ON spending (session_id, id);
  `,
  `
  CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL REFERENCES projects,
    created_at INTEGER NOT NULL,
    session_id TEXT,
    caller TEXT NOT NULL,
    tool TEXT NOT NULL,
    subject TEXT NOT NULL,
    decision TEXT NOT NULL,
    reason TEXT NOT NULL,
    mode TEXT NOT NULL,
    confinement TEXT,
    outcome TEXT NOT NULL
  );
  CREATE INDEX audit_by_project ON audit (project_id, id);
  `,
  `
  CREATE TABLE worktrees (
    session_id TEXT PRIMARY KEY REFERENCES sessions,
    path TEXT NOT NULL,
    prefix TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT NOT NULL,
    merged_tree TEXT,
    merge_id TEXT
  );
  `,
];

function readFormat(database: Database): number {
  return Number(database.pragma('user_version', { simple: true }));
}

export function migrate(database: Database): void {
  if (readFormat(database) === MIGRATIONS.length) return;
  // The format is read again under the write lock, since another process may be migrating too.
  const upgrade = database.transaction(() => {
    const format = readFormat(database);
    if (format > MIGRATIONS.length) {
      throw new LatheError(
        `${database.name} was written by a newer Lathe (format ${format}; this one reads up to ${MIGRATIONS.length}). Update Lathe.`,
      );
    }
    for (const migration of MIGRATIONS.slice(format)) database.exec(migration);
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  upgrade.immediate();
}
