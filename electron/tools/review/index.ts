import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Tool } from '../../contracts/tool.ts';
import { defineFileTools } from './file.ts';
import { defineProjectTools } from './project.ts';
import { defineRankingTools } from './rankings.ts';

export function reviewTools(analysis: Analysis): Tool[] {
  return [...defineProjectTools(analysis), ...defineFileTools(analysis), ...defineRankingTools(analysis)];
}
