import type { Tool } from '../../contracts/tool.ts';
import { defineGitCheckout, defineGitCreateBranch } from './checkout.ts';
import { defineGitAdd, defineGitCommit } from './commit.ts';
import { gitBlame, gitLog, gitShow } from './history.ts';
import { gitBranch, gitDiff, gitStatus } from './inspect.ts';
import type { GitDependencies } from './repository.ts';
import { defineGitStash } from './stash.ts';

export function gitTools(dependencies: GitDependencies): Tool[] {
  const writers = [defineGitCreateBranch, defineGitCheckout, defineGitAdd, defineGitCommit, defineGitStash];
  return [
    gitStatus,
    gitDiff,
    gitLog,
    gitShow,
    gitBranch,
    gitBlame,
    ...writers.map((define) => define(dependencies)),
  ];
}
