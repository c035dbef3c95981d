/** The health report, as `lathe review --json`, the review tools and the window get it. Its field names are public. */

/** A `note` is advice only, and does not count in the score. */
export type Severity = 'high' | 'medium' | 'low' | 'note';

export type IssueKind =
  | 'long-function'
  | 'complex-function'
  | 'many-parameters'
  | 'many-locals'
  | 'long-file'
  | 'many-classes'
  | 'many-functions'
  | 'syntax-error'
  | 'hard-to-follow'
  | 'duplicate'
  | 'import-cycle';

export type Grade = 'A' | 'B' | 'C' | 'D';

export interface FunctionMetrics {
  /** `Class.method`, `outer.inner`. */
  name: string;
  line: number;
  end_line: number;
  lines: number;
  /** Cyclomatic. */
  complexity: number;
  cognitive: number;
  parameters: number;
  locals: number;
}

/** Statements that could become a function of their own. */
export interface Extraction {
  line: number;
  end_line: number;
  inputs: string[];
  outputs: string[];
  /** How many decisions would leave with them. */
  complexity: number;
  /** They end by returning, so the caller returns what the new function does. */
  returns: boolean;
}

export interface Issue {
  kind: IssueKind;
  severity: Severity;
  /** Relative to the project, like every `file` here. */
  file: string;
  line: number;
  function?: string;
  message: string;
  /** What was measured, and the most that is allowed. */
  value?: number;
  limit?: number;
  advice: string;
  /** Worked out for the worst functions only. */
  extractions?: Extraction[];
}

export interface FileHealth {
  file: string;
  language: string;
  lines: number;
  functions: number;
  /** Of its functions together, and of the most complex one. */
  complexity: number;
  max_complexity: number;
  issues: number;
  score: number;
}

export interface Hotspot {
  file: string;
  commits: number;
  complexity: number;
  /** The two multiplied. */
  weight: number;
}

export interface Reorganisation {
  file: string;
  /** The new file, and what would move to it. */
  target: string;
  symbols: string[];
  reason: string;
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export interface HealthScore {
  /** From 0 to 100. Null, like the grade, when no file could be analysed. */
  score: number | null;
  grade: Grade | null;
  files: number;
  functions: number;
  lines: number;
  high: number;
  medium: number;
  low: number;
  /** These are not in any of the counts. */
  skipped: SkippedFile[];
  /** These are counted as far as they could be read. */
  syntax_errors: { file: string; line: number }[];
}

export interface HealthReport extends HealthScore {
  /** Worst first. */
  issues: Issue[];
  file_details: FileHealth[];
  /** Functions that are the same but for their names and those of their variables. */
  duplicates: { lines: number; functions: { file: string; name: string; line: number }[] }[];
  /** Each file imports the next, and the last the first. */
  cycles: string[][];
  /** Empty outside a git repository. */
  hotspots: Hotspot[];
  reorganisation: Reorganisation[];
}

export interface FunctionChange {
  name: string;
  change: 'added' | 'removed' | 'changed';
  before?: FunctionMetrics;
  after?: FunctionMetrics;
}
