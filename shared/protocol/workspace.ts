import { z } from 'zod';
import { call } from './define.ts';

export interface RootInfo {
  /** Absolute, with links resolved. */
  path: string;
  alias: string;
  /** What it is to the others: "library", "frontend". */
  role?: string;
  description?: string;
}

export interface WorkspaceInfo {
  id: string;
  /** The first is the project itself; paths in results are relative to it. */
  roots: RootInfo[];
}

export interface RecentProject {
  path: string;
  openedAt: number;
  exists: boolean;
}

export const rootAlias = z
  .string()
  .trim()
  .regex(/^[^,/\\]*$/, 'An alias cannot hold a comma or a slash');

const folder = z.object({ path: z.string().min(1) });

export const workspaceCalls = {
  'workspace/get': call(z.object({})).returns<WorkspaceInfo | null>(),
  /** Replaces the open project. */
  'workspace/open': call(folder).returns<WorkspaceInfo>(),
  /** Adds a folder to the open project, or opens it when there is none. For one that is there, sets the fields given. */
  'workspace/add': call(
    folder.extend({
      alias: rootAlias.optional(),
      role: z.string().optional(),
      description: z.string().optional(),
    }),
  ).returns<WorkspaceInfo>(),
  'workspace/remove': call(folder).returns<WorkspaceInfo>(),
  /** The folders that a path being typed could mean. Before any is typed, those beside the project. */
  'workspace/complete': call(z.object({ typed: z.string() })).returns<string[]>(),
  'workspace/recents': call(z.object({})).returns<RecentProject[]>(),
};

export interface WorkspaceEvents {
  'workspace/changed': WorkspaceInfo;
}
