import { closeSync, mkdirSync, openSync } from 'node:fs';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';
import { openAuditTable, type AuditTable } from './audit.ts';
import { openBlobs, type Blobs } from './blobs.ts';
import { openChangeTable, type ChangeTable } from './changes.ts';
import { noteSuspicion, passesCheck, salvage, setAside } from './damage.ts';
import { openImportTable, type ImportTable } from './imports.ts';
import { openMessageTable, type MessageTable } from './messages.ts';
import { migrate } from './migrations.ts';
import { openProjectTable, type ProjectTable } from './projects.ts';
import { openRewindTable, type RewindTable } from './rewinds.ts';
import { openSeenFiles, type SeenFiles } from './seen-files.ts';
import { openSessionTable, type SessionTable } from './sessions.ts';
import { openSpendingTable, type SpendingTable } from './spending.ts';
import { isDamage, openSqlite, type Database } from './sqlite.ts';
import { openWorktreeTable, type WorktreeTable } from './worktrees.ts';

export interface Store {
  database: Database;
  blobs: Blobs;
  projects: ProjectTable;
  sessions: SessionTable;
  messages: MessageTable;
  spending: SpendingTable;
  changes: ChangeTable;
  rewinds: RewindTable;
  audit: AuditTable;
  worktrees: WorktreeTable;
  imports: ImportTable;
  seenFiles(sessionId: string): SeenFiles;
  /** Words any error. One that shows the store to be damaged also has the next start repair it. */
  explain(error: unknown): string;
  close(): void;
}

/** Undefined when the file is damaged. */
function openIfSound(file: string): Database | undefined {
  let database: Database | undefined;
  try {
    // SQLite gives its log the permissions of the database, and transcripts are private.
    closeSync(openSync(file, 'a', 0o600));
    database = openSqlite(file);
    if (passesCheck(database)) {
      migrate(database);
      return database;
    }
  } catch (error) {
    if (!isDamage(error)) {
      database?.close();
      throw new LatheError(`Cannot open Lathe's store. ${describeError(error)}`, { cause: error });
    }
  }
  database?.close();
  return undefined;
}

function openOrReplace(file: string, warn: (text: string) => void): Database {
  const sound = openIfSound(file);
  if (sound) return sound;
  const aside = setAside(file);
  const fresh = openIfSound(file);
  if (!fresh)
    throw new LatheError(`Cannot make a new store at ${file}. The damaged one is kept at ${aside}.`);
  salvage(aside, fresh);
  warn(
    `Lathe's database was damaged. What could be read is in a new one; the damaged file is kept at ${aside}.`,
  );
  return fresh;
}

export function openStore(home: string, warn: (text: string) => void): Store {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const file = path.join(home, 'lathe.db');
  const database = openOrReplace(file, warn);
  return {
    database,
    blobs: openBlobs(path.join(home, 'blobs')),
    projects: openProjectTable(database),
    sessions: openSessionTable(database),
    messages: openMessageTable(database),
    spending: openSpendingTable(database),
    changes: openChangeTable(database),
    rewinds: openRewindTable(database),
    audit: openAuditTable(database),
    worktrees: openWorktreeTable(database),
    imports: openImportTable(database),
    seenFiles: (sessionId) => openSeenFiles(database, sessionId),
    explain(error) {
      if (!isDamage(error)) return describeError(error);
      noteSuspicion(file);
      return "Lathe's database is damaged. Start Lathe again: it will set the file aside and keep what can be read.";
    },
    close: () => database.close(),
  };
}
