import type { Analysis } from '../../analysis/jobs/analysis.ts';
import type { Tool } from '../../contracts/tool.ts';
import { defineCrossFileDependencies, defineExtractCode } from './extract.ts';
import { defineOutlineTools, defineSummaryTools } from './files.ts';
import { defineDependencyGraph } from './dependency-graph.ts';
import { defineCrawlProject, defineProjectMap, defineProjectOverview } from './project.ts';
import { defineFindReferences, defineSymbolReferences } from './references.ts';
import { validatePaths } from './validate-paths.ts';

export function intelTools(analysis: Analysis): Tool[] {
  return [
    defineFindReferences(analysis),
    ...defineOutlineTools(analysis),
    defineDependencyGraph(analysis),
    defineProjectOverview(analysis),
  ];
}

export function extractionTools(analysis: Analysis): Tool[] {
  return [
    defineExtractCode(analysis),
    ...defineSummaryTools(analysis),
    defineSymbolReferences(analysis),
    defineCrossFileDependencies(analysis),
    defineProjectMap(analysis),
    defineCrawlProject(analysis),
    validatePaths,
  ];
}
