/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const BASELINE = '.lathe/security-baseline.json';
export const PROJECT_MODELS = '.lathe/security.yaml';

export interface FlowStep {
  file: string;
  line: number;
  column: number;
  note: string;
  code: string;
}

export interface Finding {
  type: string;
  title: string;
  cwe: string;
  severity: Severity;
  confidence: number;
  file: string;
  line: number;
  column: number;
  description: string;
  fix: string;
  source_file: string;
  sink_file: string;
  /** From source to sink. A flaw that needs no input, such as a weak hash, has one step. */
  flow: FlowStep[];
  /** Stays the same when lines move. */
  fingerprint: string;
}

/** Something that was not checked, or not to the end. */
export interface Gap {
  file: string;
  reason: string;
}

export interface Suppression {
  file: string;
  line: number;
  text: string;
}

export interface ChangeScan {
  findings: Finding[];
  /** What the change adds that would hide findings. */
  suppressions: Suppression[];
  files_analyzed: number;
  skipped: Gap[];
  limits: Gap[];
}

export interface ScanReport {
  vulnerabilities: Finding[];
  suppressed: (Finding & { suppressed_by: 'comment' | 'baseline' })[];
  files_analyzed: number;
  skipped: Gap[];
  limits: Gap[];
  /** In a scan of what changed since a revision: the suppressions that were added. */
  new_suppressions?: Suppression[];
}

export interface Vulnerability {
  id: string;
  aliases: string[];
  summary: string;
  severity: Severity | 'unknown';
  fixed_versions: string[];
}

export interface CheckedDependency {
  name: string;
  version: string;
  ecosystem: string;
  dev: boolean;
  files: string[];
  status: 'vulnerable' | 'no known vulnerabilities' | 'not checked';
  reason?: string;
  vulnerabilities: Vulnerability[];
}

export interface DependencyReport {
  status: 'checked' | 'partly checked' | 'not checked';
  total_dependencies: number;
  vulnerable_count: number;
  unchecked_count: number;
  severity_summary: Record<string, number>;
  dependencies: CheckedDependency[];
  manifests: string[];
  skipped: Gap[];
}

export function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}

export function describeFinding({ file, line, severity, title, cwe, description }: Finding): string {
  return `${file}:${line} ${severity}: ${title} (${cwe}). ${description}`;
}

/** The lines that the data passes, naming a file only where it changes. */
export function describeFlow({ flow }: Finding): string {
  return flow
    .map(({ file, line }, index) => (file === flow[index - 1]?.file ? line : `${file}:${line}`))
    .join(' → ');
}

export function describeGaps({ skipped, limits }: Pick<ScanReport, 'skipped' | 'limits'>): string[] {
  return [...skipped, ...limits].map(({ file, reason }) => `${file}: ${reason}`);
}
