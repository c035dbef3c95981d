// The scan that every change set gets before it is approved.
import { describeError } from '../../../shared/errors.ts';
import {
  BASELINE,
  describeFinding,
  describeFlow,
  describeGaps,
  PROJECT_MODELS,
  type ChangeScan,
} from '../../../shared/security.ts';
import type { ChangedText } from '../../analysis/flow/jobs.ts';
import type { Analysis, Caller } from '../../analysis/jobs/analysis.ts';
import { hashBytes } from '../../files/read.ts';
import type { ChangeReview } from '../../safety/gate/types.ts';

const SECONDS = 15;
const MAX_REMARKS = 10;
const FOLLOWED = /\.(pyw?|[cm]?[jt]s|[jt]sx|java|go)$/;

const isSetting = (file: string): boolean =>
  [BASELINE, PROJECT_MODELS].some((name) => file.replaceAll('\\', '/').endsWith(`/${name}`));

const isScanned = (file: string): boolean => FOLLOWED.test(file) || isSetting(file);

/** The window asks for the gate's scan again a moment later, to show it. */
const HANDOVER_MS = 10_000;
const latestScans = new WeakMap<Analysis, { key: string; scan: ChangeScan; until: number }>();

function identify(edits: readonly ChangedText[]): string {
  const scanned = edits.filter(({ path }) => isScanned(path));
  return hashBytes(
    Buffer.from(JSON.stringify(scanned.map(({ path, before, after }) => [path, before, after]))),
  );
}

/** The scan that the gate has just made of these edits, if it has. It is given once. */
export function takeGateScan(analysis: Analysis, edits: readonly ChangedText[]): ChangeScan | undefined {
  const latest = latestScans.get(analysis);
  latestScans.delete(analysis);
  return latest && Date.now() < latest.until && latest.key === identify(edits) ? latest.scan : undefined;
}

export async function scanEdits(
  analysis: Analysis,
  edits: readonly ChangedText[],
  caller: Caller,
): Promise<ChangeScan> {
  const files = edits
    .filter(({ path }) => isScanned(path))
    .map(({ path, before, after }) => ({ path, before, after }));
  if (files.length === 0)
    return { findings: [], suppressions: [], files_analyzed: 0, skipped: [], limits: [] };
  return analysis.run('scanChange', { files }, caller, { seconds: SECONDS });
}

/** A scan that fails does not stop the edit, and is not taken for a clean one. */
export async function reviewSecurity(
  analysis: Analysis,
  edits: readonly ChangedText[],
  caller: Caller,
): Promise<ChangeReview> {
  try {
    const scan = await scanEdits(analysis, edits, caller);
    latestScans.set(analysis, { key: identify(edits), scan, until: Date.now() + HANDOVER_MS });
    const findings = scan.findings.map(
      (finding) =>
        `New security finding: ${describeFinding(finding)}${finding.flow.length > 2 ? ` Flow: ${describeFlow(finding)}.` : ''} Fix: ${finding.fix}`,
    );
    const more =
      findings.length > MAX_REMARKS
        ? [`${findings.length - MAX_REMARKS} more new security findings; security_scan lists them.`]
        : [];
    const gaps = describeGaps(scan)
      .slice(0, 3)
      .map((gap) => `The security scan did not check all of ${gap}.`);
    return {
      remarks: [...findings.slice(0, MAX_REMARKS), ...more, ...gaps],
      cautions: scan.suppressions.map(({ file, line }) => `Suppresses security findings at ${file}:${line}`),
    };
  } catch (error) {
    caller.signal.throwIfAborted();
    const settings = edits
      .filter(({ path }) => isSetting(path))
      .map(() => 'Changes the settings of the security scan');
    return {
      remarks: [`This change was not scanned for security: ${describeError(error)}`],
      cautions: settings,
    };
  }
}
