import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Tool } from '../../contracts/tool.ts';
import type { GitDependencies } from '../git/repository.ts';
import { defineAutoRefactor } from './auto-refactor.ts';
import { symbolTools } from './symbols.ts';

export const refactorTools = (analysis: Analysis, git: GitDependencies): Tool[] => [
  ...symbolTools(analysis),
  defineAutoRefactor(analysis, git),
];
