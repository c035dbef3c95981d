import path from 'node:path';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { makeId } from './ids.ts';
import type { Database } from './sqlite.ts';

const RECENT_LIMIT = 20;

export interface ProjectTable {
  /** The id of the project at this real path, made on first sight. */
  open(folder: string): string;
  listRecent(): { path: string; openedAt: number }[];
  /** In the order they were added, the project's own folder first. */
  listRoots(projectId: string): RootInfo[];
  addRoot(projectId: string, folder: string): void;
  removeRoot(projectId: string, folder: string): void;
}

export function openProjectTable(database: Database): ProjectTable {
  const listRoots = (projectId: string): RootInfo[] =>
    database
      .prepare<[string], RootInfo>('SELECT path, alias FROM roots WHERE project_id = ? ORDER BY rowid')
      .all(projectId);

  function addRoot(projectId: string, folder: string): void {
    const taken = new Set(listRoots(projectId).map((root) => root.alias));
    const name = path.basename(folder) || folder;
    let alias = name;
    for (let count = 2; taken.has(alias); count++) alias = `${name}-${count}`;
    database
      .prepare('INSERT OR IGNORE INTO roots (project_id, path, alias) VALUES (?, ?, ?)')
      .run(projectId, folder, alias);
  }

  const open = database.transaction((folder: string): string => {
    const newId = makeId();
    const id = database
      .prepare<[string, string, number], string>(
        `INSERT INTO projects (id, path, opened_at) VALUES (?, ?, ?)
         ON CONFLICT (path) DO UPDATE SET opened_at = excluded.opened_at RETURNING id`,
      )
      .pluck()
      .get(newId, folder, Date.now());
    addRoot(id ?? newId, folder);
    return id ?? newId;
  });

  return {
    open: (folder) => open.immediate(folder),
    listRecent: () =>
      database
        .prepare<[number], { path: string; openedAt: number }>(
          'SELECT path, opened_at AS openedAt FROM projects ORDER BY opened_at DESC LIMIT ?',
        )
        .all(RECENT_LIMIT),
    listRoots,
    addRoot,
    removeRoot(projectId, folder) {
      database.prepare('DELETE FROM roots WHERE project_id = ? AND path = ?').run(projectId, folder);
    },
  };
}
