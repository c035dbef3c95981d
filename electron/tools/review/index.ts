import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Tool } from '../../contracts/tool.ts';
import { defineFileTools } from './file.ts';
import { defineProjectTools, defineRankingTools } from './project.ts';

export function reviewTools(analysis: Analysis): Tool[] {
  return [...defineProjectTools(analysis), ...defineFileTools(analysis), ...defineRankingTools(analysis)];
}
