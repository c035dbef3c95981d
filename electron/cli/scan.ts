import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { BASELINE, describeGaps, isAtLeast, SEVERITIES } from '../../shared/security.ts';
import type { Finding, ScanReport, Severity } from '../../shared/security.ts';
import { plural } from '../../shared/text.ts';
import { isInside } from '../files/workspace.ts';
import { writeFileSafely } from '../files/write.ts';
import { neutralise, paint, print, printJson, report, type Style } from './output.ts';
import { toSarif } from './sarif.ts';
import { withProject } from './with-project.ts';

export interface ScanFlags {
  format: 'text' | 'json' | 'sarif';
  json?: boolean;
  failOn?: Severity;
  since?: string;
  confidence: string;
  writeBaseline?: boolean;
}

const STYLES: Record<Severity, Style> = { critical: 'red', high: 'red', medium: 'yellow', low: 'dim' };

function printFinding({ severity, title, cwe, file, line, description, flow, fix }: Finding): void {
  const style = (name: Style, text: string): string => paint(name, text, process.stdout);
  const lines = [
    `${style(STYLES[severity], severity)} ${style('bold', title)} (${cwe}) ${style('cyan', `${file}:${line}`)}`,
    ...flow.map((step) => `  ${style('dim', `${step.file}:${step.line}`)}  ${neutralise(step.code)}`),
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
  print(`  ${description}\n  Fix: ${fix}\n`);
}

function printText(scan: ScanReport, isComparison: boolean): void {
  const { vulnerabilities, suppressed, files_analyzed: analyzed, new_suppressions: added = [] } = scan;
  vulnerabilities.forEach(printFinding);
  for (const { file, line, text } of added) print(`New suppression at ${file}:${line}: ${text}`);
  for (const gap of describeGaps(scan)) print(`Not checked in full: ${gap}`);
  const counts = SEVERITIES.map(
    (severity) => `${vulnerabilities.filter((one) => one.severity === severity).length} ${severity}`,
  ).filter((count) => !count.startsWith('0'));
  const found = plural(vulnerabilities.length, isComparison ? 'new finding' : 'finding');
  print(
    `${found}${counts.length > 0 ? ` (${counts.join(', ')})` : ''} in ${plural(analyzed, 'file')}${suppressed.length > 0 ? `; ${suppressed.length} suppressed` : ''}.`,
  );
}

function writeBaseline(root: string, { vulnerabilities, suppressed }: ScanReport): void {
  const findings = [...vulnerabilities, ...suppressed.filter((one) => one.suppressed_by === 'baseline')]
    .map(({ file, cwe, title, fingerprint }) => ({ file, cwe, title, fingerprint }))
    .sort((a, b) => a.file.localeCompare(b.file) || a.fingerprint.localeCompare(b.fingerprint));
  mkdirSync(path.dirname(path.join(root, BASELINE)), { recursive: true });
  writeFileSafely(
    path.join(root, BASELINE),
    Buffer.from(`${JSON.stringify({ version: 1, findings }, null, 2)}\n`),
  );
  report(`${BASELINE} now accepts ${plural(findings.length, 'finding')}.`);
}

/** A folder is scanned as a project of its own. A file is scanned within the current one, where it lies there. */
function findProject(spelling: string): { root: string; target: string } {
  if (!existsSync(spelling)) throw new LatheError(`${spelling} does not exist.`);
  const [target, current] = [spelling, '.'].map((one) => realpathSync.native(one)) as [string, string];
  if (statSync(target).isDirectory()) return { root: target, target };
  return { root: isInside(current, target) ? current : path.dirname(target), target };
}

export async function scanAndPrint(spelling: string, flags: ScanFlags): Promise<void> {
  const { failOn, since } = flags;
  const confidence = Number(flags.confidence);
  if (!(confidence >= 0 && confidence <= 1)) throw new LatheError('--confidence takes a number from 0 to 1.');
  const { root, target } = findProject(spelling);
  if (flags.writeBaseline && root !== target)
    throw new LatheError('--write-baseline takes a whole project, not one file.');
  const scan = await withProject(
    {},
    (client, signal) => client.call('security/scan', { path: target, since, confidence }, signal),
    root,
  );
  if (scan.files_analyzed === 0)
    report('No Python, JavaScript, TypeScript, Java or Go file was scanned.', 'yellow');
  if (flags.writeBaseline) return writeBaseline(root, scan);
  if (flags.format === 'sarif') printJson(toSarif(scan, root));
  else if (flags.format === 'json' || flags.json) printJson(scan);
  else printText(scan, since !== undefined);
  if (failOn && scan.vulnerabilities.some(({ severity }) => isAtLeast(severity, failOn)))
    process.exitCode = 1;
}
