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

export interface CommitInfo {
  hash: string;
  /** ISO 8601. */
  date: string;
  author: string;
  subject: string;
  body: string;
  files: string[];
}

export interface BlameLine extends Pick<CommitInfo, 'hash' | 'date' | 'author' | 'subject'> {
  line: number;
  text: string;
}

export interface BranchInfo {
  name: string;
  current: boolean;
  remote: boolean;
  hash: string;
  upstream?: string;
  subject: string;
}

export interface PatchHunk {
  /** A hash of its bytes, so it names nothing once the file has changed there. */
  id: string;
  heading: string;
  /** Where it starts in the newer text. */
  line: number;
  /** Each with git's mark in front. */
  lines: string[];
}

export const gitCalls = {
  /** One entry for each workspace root that is in a repository. */
  'git/marks': call(z.object({})).returns<RootMarks[]>(),
};

export interface GitEvents {
  /** HEAD, the index or the work tree changed. */
  'git/changed': { root: string };
}
