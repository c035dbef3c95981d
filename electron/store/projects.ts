import path from 'node:path';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { makeId } from './ids.ts';
import { followRename, identifyFolder } from './renamed-folder.ts';
import type { Database } from './sqlite.ts';

const RECENT_LIMIT = 20;

export type RootDraft = Partial<RootInfo> & { path: string };

export interface ProjectTable {
  /** The id of the project at this real path, made on first sight. A renamed folder keeps its project. */
  open(folder: string): string;
  listRecent(): { path: string; openedAt: number }[];
  /** In the order they were added, the project's own folder first. */
  listRoots(projectId: string): RootInfo[];
  /** For a folder that is there already, sets the fields that are given. A taken alias gets a number. */
  addRoot(projectId: string, root: RootDraft): RootInfo;
  removeRoot(projectId: string, folder: string): void;
}

export function chooseAlias(wanted: string, others: readonly RootInfo[]): string {
  let alias = wanted;
  for (let count = 2; others.some((root) => root.alias === alias); count++) alias = `${wanted}-${count}`;
  return alias;
}

export function openProjectTable(database: Database): ProjectTable {
  const listRoots = (projectId: string): RootInfo[] =>
    database
      .prepare<[string], RootInfo>(
        'SELECT path, alias, role, description FROM roots WHERE project_id = ? ORDER BY rowid',
      )
      .all(projectId);

  function addRoot(projectId: string, draft: RootDraft): RootInfo {
    const roots = listRoots(projectId);
    const known = roots.find((root) => root.path === draft.path);
    const wanted = draft.alias || known?.alias || path.basename(draft.path) || draft.path;
    const root = {
      path: draft.path,
      alias: chooseAlias(
        wanted,
        roots.filter((other) => other !== known),
      ),
      role: draft.role ?? known?.role ?? '',
      description: draft.description ?? known?.description ?? '',
    };
    database
      .prepare(
        `INSERT INTO roots (project_id, path, alias, role, description) VALUES (@projectId, @path, @alias, @role, @description)
         ON CONFLICT DO UPDATE SET alias = @alias, role = @role, description = @description`,
      )
      .run({ projectId, ...root });
    return root;
  }

  const open = database.transaction((folder: string): string => {
    const newId = makeId();
    const identity = identifyFolder(folder);
    if (identity) followRename(database, folder, identity);
    const id = database
      .prepare<object, string>(
        `INSERT INTO projects (id, path, opened_at, folder_identity) VALUES (@newId, @folder, @now, @identity)
         ON CONFLICT (path) DO UPDATE SET opened_at = @now, folder_identity = @identity RETURNING id`,
      )
      .pluck()
      .get({ newId, folder, now: Date.now(), identity });
    addRoot(id ?? newId, { path: folder });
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
