import type { Job } from './job.ts';

/** Every job there is. Each is loaded by the worker that first runs it. */
export const JOBS = {
  compareBehaviour: async () => (await import('../symbolic/change-jobs.ts')).compareBehaviour,
  executeSymbolically: async () => (await import('../symbolic/path-jobs.ts')).executeSymbolically,
  findChangedFunctions: async () => (await import('../symbolic/change-jobs.ts')).findChangedFunctions,
  generateTests: async () => (await import('../symbolic/path-jobs.ts')).generateTests,
  simulateRefactor: async () => (await import('../symbolic/change-jobs.ts')).simulateRefactor,
  checkSecurity: async () => (await import('../index/structure.ts')).checkSecurity,
  compareFunctions: async () => (await import('../metrics/review-file.ts')).compareFunctions,
  compareSnippets: async () => (await import('../metrics/review-file.ts')).compareSnippets,
  describeDependencies: async () => (await import('../index/survey.ts')).describeDependencies,
  describeStructure: async () => (await import('../index/structure.ts')).describeStructure,
  extractSymbol: async () => (await import('../index/extract.ts')).extractSymbol,
  searchSymbol: async () => (await import('../index/search-symbol.ts')).searchSymbol,
  surveyProject: async () => (await import('../index/survey.ts')).surveyProject,
  findDefinitionsAt: async () => (await import('../index/navigate.ts')).findDefinitionsAt,
  findReferencesAt: async () => (await import('../index/navigate.ts')).findReferencesAt,
  graphImports: async () => (await import('../index/import-graph.ts')).graphImports,
  outlineFile: async () => (await import('../index/navigate.ts')).outlineFile,
  rankFunctions: async () => (await import('../metrics/health.ts')).rankFunctions,
  moveSymbol: async () => (await import('../refactor/move-job.ts')).moveSymbol,
  planRefactoring: async () => (await import('../refactor/plan.ts')).planRefactoring,
  renameSymbol: async () => (await import('../refactor/rename.ts')).renameSymbol,
  updateSymbol: async () => (await import('../refactor/update.ts')).updateSymbol,
  reorganiseProject: async () => (await import('../metrics/health.ts')).reorganiseProject,
  reviewFile: async () => (await import('../metrics/review-file.ts')).reviewFile,
  verifyChange: async () => (await import('../equivalence/review-job.ts')).verifyChange,
  reviewFunction: async () => (await import('../metrics/review-file.ts')).reviewFunction,
  reviewProject: async () => (await import('../metrics/health.ts')).reviewProject,
  scoreProject: async () => (await import('../metrics/health.ts')).scoreProject,
  indexProject: async () => (await import('../index/index-job.ts')).indexProject,
  queryCallGraph: async () => (await import('../calls/graph-jobs.ts')).queryCallGraph,
  queryNeighborhood: async () => (await import('../calls/graph-jobs.ts')).queryNeighborhood,
  checkPolicy: async () => (await import('../policy/check.ts')).checkPolicy,
  readDependencies: async () => (await import('../dependencies/collect.ts')).readDependencies,
  listSinks: async () => (await import('../flow/list-sinks.ts')).listSinks,
  scanChange: async () => (await import('../flow/jobs.ts')).scanChange,
  scanCode: async () => (await import('../flow/jobs.ts')).scanCode,
  scanEvaporation: async () => (await import('../evaporation/pair.ts')).scanEvaporation,
  scanProject: async () => (await import('../flow/jobs.ts')).scanProject,
} satisfies Record<string, () => Promise<Job>>;

export type JobName = keyof typeof JOBS;
type JobOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobInput<Name extends JobName> = Parameters<JobOf<Name>>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<JobOf<Name>>>;
