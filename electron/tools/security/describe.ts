import { drawGraph } from '../../../shared/mermaid.ts';
import {
  describeFinding,
  describeFlow,
  describeGaps,
  type Finding,
  type ScanReport,
} from '../../../shared/security.ts';
import { plural } from '../../../shared/text.ts';
import type { ToolContext, ToolResult } from '../../contracts/tool.ts';
import { listRows, warnOfEach } from '../intel/inputs.ts';

const MAX_DRAWN = 30;

function listFindingRows(findings: Finding[], limit: number): string[] {
  const rows = findings.map(
    (finding) =>
      `${describeFinding(finding)}${finding.flow.length > 2 ? `\n  Flow: ${describeFlow(finding)}` : ''}\n  Fix: ${finding.fix}`,
  );
  return listRows('', rows, limit);
}

export function warnOfUnchecked(report: Pick<ScanReport, 'skipped' | 'limits'>, context: ToolContext): void {
  warnOfEach(
    describeGaps(report).map((gap) => `Not checked in full: ${gap}.`),
    context,
  );
}

export function presentReport(report: ScanReport, context: ToolContext, more: object = {}): ToolResult {
  const { vulnerabilities, suppressed, files_analyzed: analyzed } = report;
  warnOfUnchecked(report, context);
  if (analyzed === 0) context.warn('No Python, JavaScript, TypeScript, Java or Go file was scanned.');
  const isWhole = analyzed > 0 && describeGaps(report).length === 0;
  const outcome = plural(vulnerabilities.length, 'finding');
  const heading = `${outcome} in ${plural(analyzed, 'file')}${suppressed.length > 0 ? `, and ${suppressed.length} suppressed` : ''}.`;
  return {
    text: [heading, ...listFindingRows(vulnerabilities, 40)].join('\n'),
    data: {
      has_vulnerabilities: vulnerabilities.length > 0,
      vulnerability_count: vulnerabilities.length,
      risk_level: vulnerabilities[0]?.severity ?? (isWhole ? 'none' : 'unknown'),
      ...report,
      ...more,
    },
    outcome,
  };
}

export function drawFlows(findings: Finding[]): string {
  const paths = findings
    .slice(0, MAX_DRAWN)
    .map(({ flow }) => flow.map(({ file, line }) => `${file}:${line}`));
  const edges = paths.flatMap((places) =>
    places.slice(1).map((to, index) => ({ from: places[index] ?? to, to })),
  );
  return drawGraph(
    [...new Set(paths.flat())],
    edges.filter(({ from, to }) => from !== to),
  );
}
