import { z } from 'zod';
import { call } from './define.ts';

export type GitMark = 'modified' | 'added' | 'deleted' | 'renamed' | 'untracked' | 'conflicted';

export interface RootMarks {
  root: string;
  /** The branch, or a short hash when detached. */
  branch: string;
  ahead: number;
  behind: number;
  /** By absolute path. */
  marks: Record<string, GitMark>;
}

export const gitCalls = {
  /** One entry for each workspace root that is in a repository. */
  'git/marks': call(z.object({})).returns<RootMarks[]>(),
};

export interface GitEvents {
  /** HEAD, the index or the work tree changed. */
  'git/changed': { root: string };
}
