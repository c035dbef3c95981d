import type { RootInfo } from '../../shared/protocol/workspace.ts';

/** The folders being worked on. */
export interface Workspace {
  /** The project: the first root, against which relative paths resolve. */
  readonly root: string;
  /** The folder whose settings, rules and trust apply: `root`, unless that is a session's worktree. */
  readonly origin: string;
  readonly roots: readonly RootInfo[];
  /** The absolute real path: links are resolved up to the nearest parent that exists. */
  resolve(this: void, path: string): string;
  /** How results spell an absolute path: relative to the project with `/`, or absolute when outside every root. */
  label(this: void, path: string): string;
  /** The root that holds an absolute real path. */
  rootOf(this: void, path: string): RootInfo | undefined;
}

/** Changes which folders a workspace has. */
export interface Roots {
  list(this: void): readonly RootInfo[];
  /** For a folder that is there already, sets the fields that are given. */
  add(this: void, root: Partial<RootInfo> & { path: string }): RootInfo;
  remove(this: void, folder: string): void;
  /** Takes up what another process has changed. */
  reload(this: void): void;
}
