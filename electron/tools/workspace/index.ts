import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Tool } from '../../contracts/tool.ts';
import type { Roots } from '../../contracts/workspace.ts';
import type { GitDependencies } from '../git/repository.ts';
import { defineWorkspaceCommit } from './commit.ts';
import { defineFindDependencies } from './dependencies.ts';
import { defineWorkspaceExec } from './exec.ts';
import { workspaceFileTools } from './files.ts';
import { workspaceGitTools } from './git.ts';
import { defineMemberTools } from './members.ts';

export function workspaceTools(
  roots: Roots,
  git: GitDependencies,
  analysis: Analysis,
  executeCommand: Tool,
): Tool[] {
  return [
    ...defineMemberTools(roots),
    ...workspaceFileTools,
    ...workspaceGitTools,
    defineFindDependencies(analysis),
    defineWorkspaceCommit(git),
    defineWorkspaceExec(executeCommand),
  ];
}
