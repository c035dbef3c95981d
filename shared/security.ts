import { z } from 'zod';

/** Worst first. */
export const SEVERITIES = ['critical', 'high', 'medium', 'low'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function isAtLeast(severity: Severity, floor: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(floor);
}

const flowStep = z.object({
  file: z.string(),
  line: z.number(),
  column: z.number(),
  note: z.string(),
  code: z.string(),
});
export type FlowStep = z.infer<typeof flowStep>;

const finding = z.object({
  type: z.string(),
  title: z.string(),
  cwe: z.string(),
  severity: z.enum(SEVERITIES),
  confidence: z.number(),
  file: z.string(),
  line: z.number(),
  column: z.number(),
  description: z.string(),
  fix: z.string(),
  source_file: z.string(),
  sink_file: z.string(),
  /** From source to sink. A flaw that needs no input, such as a weak hash, has one step. */
  flow: z.array(flowStep),
  /** Stays the same when lines move. */
  fingerprint: z.string(),
});
export type Finding = z.infer<typeof finding>;

/** Something that was not checked, or not to the end. */
const gap = z.object({ file: z.string(), reason: z.string() });
export type Gap = z.infer<typeof gap>;

const suppression = z.object({ file: z.string(), line: z.number(), text: z.string() });
export type Suppression = z.infer<typeof suppression>;

export const changeScan = z.object({
  findings: z.array(finding),
  /** What the change adds that would hide findings. */
  suppressions: z.array(suppression),
  skipped: z.array(gap),
  limits: z.array(gap),
});
export type ChangeScan = z.infer<typeof changeScan>;

export interface ScanReport {
  vulnerabilities: Finding[];
  suppressed: (Finding & { suppressed_by: 'comment' | 'baseline' })[];
  files_analyzed: number;
  skipped: Gap[];
  limits: Gap[];
}
