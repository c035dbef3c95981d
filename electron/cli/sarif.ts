// A scan as SARIF 2.1.0, for code scanning services and editors.
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import type { Finding, FlowStep, ScanReport, Severity } from '../../shared/security.ts';

const LEVELS: Record<Severity, string> = { critical: 'error', high: 'error', medium: 'warning', low: 'note' };
/** GitHub reads a rule's severity from this number. */
const SCORES: Record<Severity, string> = { critical: '9.5', high: '8.0', medium: '5.5', low: '3.0' };

/** Braces would be read as placeholders, and square brackets as links. */
const toMessage = (text: string): object => ({
  text: text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&'),
});

function toArtifact(file: string): object {
  return { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: 'SRCROOT' };
}

function toLocation({ file, line, column }: Pick<FlowStep, 'file' | 'line' | 'column'>): object {
  return {
    physicalLocation: {
      artifactLocation: toArtifact(file),
      region: { startLine: line, startColumn: column },
    },
  };
}

function toRule({ type, title, cwe, severity, fix }: Finding): object {
  return {
    id: type,
    shortDescription: { text: title },
    fullDescription: { text: `${title} (${cwe})` },
    help: { text: fix },
    helpUri: `https://cwe.mitre.org/data/definitions/${cwe.slice('CWE-'.length)}.html`,
    defaultConfiguration: { level: LEVELS[severity] },
    properties: {
      tags: ['security', `external/cwe/${cwe.toLowerCase()}`],
      'security-severity': SCORES[severity],
    },
  };
}

function toResult(finding: Finding & { suppressed_by?: string }, ruleIndex: number): object {
  const {
    type,
    severity,
    description,
    fix,
    flow,
    fingerprint,
    confidence,
    cwe,
    suppressed_by: suppressor,
  } = finding;
  const steps = flow.map((step) => ({ location: { ...toLocation(step), message: toMessage(step.note) } }));
  return {
    ruleId: type,
    ruleIndex,
    level: LEVELS[severity],
    message: toMessage(`${description} ${fix}`),
    locations: [toLocation(finding)],
    ...(steps.length > 1 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
    partialFingerprints: { 'lathe/v1': fingerprint },
    suppressions: suppressor ? [{ kind: suppressor === 'comment' ? 'inSource' : 'external' }] : [],
    properties: { cwe, severity, confidence },
  };
}

export function toSarif({ vulnerabilities, suppressed, skipped, limits }: ScanReport, root: string): object {
  const findings = [...vulnerabilities, ...suppressed];
  const examples = findings.filter(
    (finding, index) => findings.findIndex(({ type }) => type === finding.type) === index,
  );
  const notifications = [...skipped, ...limits].map(({ file, reason }) => ({
    level: 'warning',
    message: toMessage(`Not checked in full: ${reason}`),
    locations: [{ physicalLocation: { artifactLocation: toArtifact(file) } }],
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Lathe', version: manifest.version, rules: examples.map(toRule) } },
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(root).href.replace(/\/?$/, '/') } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notifications }],
        results: findings.map((finding) =>
          toResult(
            finding,
            examples.findIndex(({ type }) => type === finding.type),
          ),
        ),
      },
    ],
  };
}
