/** The worktrees that sessions work in, each with a workspace, tools and a gate of its own. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Roots } from '../../contracts/workspace.ts';
import { isInside } from '../../files/workspace.ts';
import type { WorktreeRecord, WorktreeTable } from '../../store/worktrees.ts';
import type { Project } from '../services.ts';

const SESSION_IN_PATH = /[\\/]worktrees[\\/]([0-9a-f]{12})[\\/]/;

/** Makes a project work in another folder, with its parent's sessions, settings, rules and trust. */
export interface Checkout {
  parent: Project;
  sessionId: string;
  folder: string;
}

export interface Checkouts {
  /** Undefined for a session that works in the project's own folder. */
  find(this: void, sessionId: string): Project | undefined;
  /** The one that holds this absolute path, if any does. */
  findHolder(this: void, file: string): Project | undefined;
  /** Without a session, all of them. */
  close(this: void, sessionId?: string): Promise<void>;
}

export const folderOf = ({ path: top, prefix }: WorktreeRecord): string => path.resolve(top, prefix);

/** The parent's roots, with the worktree in place of the first. */
export function redirectRoots({ parent, folder }: Checkout): Roots {
  const list: Roots['list'] = () =>
    parent.roots.list().map((root, index) => (index === 0 ? { ...root, path: folder } : root));
  return { ...parent.roots, list };
}

export function createCheckouts(
  worktrees: WorktreeTable,
  open: (checkout: Omit<Checkout, 'parent'>) => Project,
): Checkouts {
  const opened = new Map<string, Project>();
  const checkouts: Checkouts = {
    findHolder(file) {
      const sessionId = SESSION_IN_PATH.exec(file)?.[1];
      const record = sessionId ? worktrees.get(sessionId) : undefined;
      return record && isInside(record.path, file) && existsSync(folderOf(record))
        ? checkouts.find(record.sessionId)
        : undefined;
    },
    find(sessionId) {
      const record = worktrees.get(sessionId);
      if (!record) return undefined;
      const folder = folderOf(record);
      if (!existsSync(folder))
        throw new LatheError(
          `This session's worktree is gone from ${folder}. Remove it from the session to go on in the project's own folder.`,
        );
      const project = opened.get(sessionId) ?? open({ sessionId, folder });
      opened.set(sessionId, project);
      return project;
    },
    async close(sessionId) {
      for (const id of sessionId ? [sessionId] : opened.keys()) {
        await opened.get(id)?.close();
        opened.delete(id);
      }
    },
  };
  return checkouts;
}

/** A change in a worktree is labelled and analysed among that worktree's files. */
export function projectOf(project: Project, files: readonly { path: string }[]): Project {
  return (files[0] && project.checkouts.findHolder(files[0].path)) ?? project;
}
