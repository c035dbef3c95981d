import type { Tool } from '../../contracts/tool.ts';
import type { Roots } from '../../contracts/workspace.ts';
import type { GitDependencies } from '../git/repository.ts';
import { defineWorkspaceCommit } from './commit.ts';
import { defineWorkspaceExec } from './exec.ts';
import { workspaceFileTools } from './files.ts';
import { workspaceGitTools } from './git.ts';
import { defineMemberTools } from './members.ts';

export function workspaceTools(roots: Roots, git: GitDependencies, executeCommand: Tool): Tool[] {
  return [
    ...defineMemberTools(roots),
    ...workspaceFileTools,
    ...workspaceGitTools,
    defineWorkspaceCommit(git),
    defineWorkspaceExec(executeCommand),
  ];
}
