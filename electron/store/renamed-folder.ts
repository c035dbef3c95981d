/** Recognises a project whose folder was renamed or moved, without leaving a mark in the folder. */
import { statSync } from 'node:fs';
import path from 'node:path';
import type { NoticeMessage } from '../../shared/transcript.ts';
import { openMessageTable } from './messages.ts';
import type { Database } from './sqlite.ts';

/**
 * The inode with its time of birth, since a deleted folder's inode is soon used again. Both last through a move
 * within one file system. Undefined where the file system keeps no such time.
 */
export function identifyFolder(folder: string): string | undefined {
  try {
    const { ino, birthtimeNs } = statSync(folder, { bigint: true });
    return birthtimeNs > 0n ? `${ino}:${birthtimeNs}` : undefined;
  } catch {
    return undefined;
  }
}

/** How a path begins inside stored JSON, up to the separator after the folder. */
const asJsonPrefix = (folder: string): string => JSON.stringify(folder + path.sep).slice(0, -1);

function moveProject(database: Database, id: string, from: string, to: string): void {
  const values = {
    id,
    from,
    to,
    separator: path.sep,
    jsonFrom: asJsonPrefix(from),
    jsonTo: asJsonPrefix(to),
  };
  const moved =
    'path = @to || substr(path, length(@from) + 1) WHERE instr(path || @separator, @from || @separator) = 1';
  for (const statement of [
    'UPDATE projects SET path = @to WHERE id = @id',
    'UPDATE roots SET alias = @name WHERE project_id = @id AND path = @from AND alias = @oldName',
    `UPDATE OR IGNORE roots SET ${moved}`,
    `UPDATE OR IGNORE seen_files SET ${moved}`,
    'UPDATE changes SET steps = replace(steps, @jsonFrom, @jsonTo) WHERE project_id = @id',
    `UPDATE changes SET dropped_stash = json_set(dropped_stash, '$.folder', @to) WHERE dropped_stash ->> 'folder' = @from`,
  ]) {
    database.prepare(statement).run({ ...values, name: path.basename(to), oldName: path.basename(from) });
  }

  // A session's system prompt names the old folder, and cannot change.
  const text = `The project's folder moved from ${from} to ${to}.`;
  const notice: NoticeMessage = { role: 'notice', level: 'info', text, forModel: text };
  const sessions = database.prepare<[string], { id: string; at: number }>(
    'SELECT id, updated_at AS at FROM sessions WHERE project_id = ? AND preamble IS NOT NULL',
  );
  for (const session of sessions.all(id)) {
    openMessageTable(database).append(session.id, notice);
    database.prepare('UPDATE sessions SET updated_at = @at WHERE id = @id').run(session);
  }
}

export function followRename(database: Database, folder: string, identity: string): void {
  const earlier = database
    .prepare<object, { id: string; path: string }>(
      `SELECT id, path FROM projects WHERE folder_identity = @identity
         AND NOT EXISTS (SELECT 1 FROM projects WHERE path = @folder) ORDER BY opened_at DESC`,
    )
    .get({ identity, folder });
  if (earlier && identifyFolder(earlier.path) !== identity)
    moveProject(database, earlier.id, earlier.path, folder);
}
