/** The Git view. Every change here is one that the user asked for with a click, so none asks again. */
import { z } from 'zod';
import { call } from './define.ts';
import type { BlameLine, BranchInfo, GitMark, PatchHunk } from './git.ts';
import type { RootInfo } from './workspace.ts';

export interface ChangedFile {
  /** Absolute. */
  path: string;
  /** From the root. */
  label: string;
  mark: GitMark;
}

export interface RepositoryState extends RootInfo {
  /** Why there is nothing else to show: the folder is missing, or is no repository. */
  problem?: string;
  branch?: string;
  /** A merge, say, that has stopped part-way. */
  operation?: string;
  staged: ChangedFile[];
  unstaged: ChangedFile[];
}

const root = z.object({ root: z.string() });
const side = root.extend({ path: z.string(), staged: z.boolean() });

export const repositoryCalls = {
  'repositories/list': call(z.object({})).returns<RepositoryState[]>(),
  'repositories/hunks': call(side).returns<PatchHunk[]>(),
  /** Stages the hunk, or with `staged` unstages it. */
  'repositories/move-hunk': call(side.extend({ id: z.string() })).returns(),
  'repositories/move-files': call(
    root.extend({ paths: z.array(z.string()).min(1), staged: z.boolean() }),
  ).returns(),
  /** Can be undone. */
  'repositories/discard': call(root.extend({ path: z.string() })).returns(),
  /** All or nothing. Gives the number of commits made. */
  'repositories/commit': call(
    z.object({ roots: z.array(z.string()).min(1), message: z.string(), addAll: z.boolean() }),
  ).returns<number>(),
  'repositories/branches': call(root).returns<BranchInfo[]>(),
  'repositories/switch': call(
    root.extend({ branch: z.string(), create: z.boolean().default(false) }),
  ).returns(),
  'repositories/blame': call(z.object({ path: z.string() })).returns<BlameLine[]>(),
};
