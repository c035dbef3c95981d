import { Check, EyeOff, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import { describeGaps, isAtLeast, type ChangeScan, type Finding } from '../../shared/security.ts';
import { plural } from '../../shared/text.ts';
import { sendToAgent } from '../chat/store.ts';
import type { DiffSlots } from '../diff/types.ts';
import { openFile } from '../editor/files.ts';
import { host } from '../host/client.ts';
import { showGaps } from '../intel/gaps.tsx';
import type { ReviewAddon } from '../registry/types.ts';
import { decide, useApprovals } from '../review/approvals.ts';
import { Button, Chip, SeverityLabel } from '../ui/index.ts';
import { FlowSteps, requestFix } from './finding-parts.tsx';

function NewFinding({ finding, requestId }: { finding: Finding; requestId?: string }): ReactNode {
  // A turn that is reviewed after the fact has nothing waiting to be turned down.
  const request = useApprovals(({ requests }) => requests.find(({ id }) => id === requestId));
  const reason = requestFix(finding);
  const { title, cwe, severity, description, fix, flow } = finding;
  return (
    <div
      className={`diff-callout security-note ${isAtLeast(severity, 'high') ? 'danger' : ''}`}
      role="group"
      aria-label={`New finding: ${title}`}
    >
      <div className="row">
        <SeverityLabel severity={severity} />
        <strong>{title}</strong>
        <span className="muted grow">{cwe}</span>
        {request?.sessionId === undefined ? (
          <Button small onClick={() => sendToAgent(reason)}>
            Send to agent
          </Button>
        ) : (
          <Button
            small
            title="Turns the change down, and gives the agent this finding as the reason"
            onClick={() => decide(request, { verdict: 'reject', reason })}
          >
            Send back to agent
          </Button>
        )}
      </div>
      <p>
        {description} <span className="muted">{fix}</span>
      </p>
      <FlowSteps
        finding={finding}
        onChoose={(index) => openFile(flow[index]?.file ?? finding.file, flow[index]?.line)}
      />
    </div>
  );
}

function Verdict({ scan }: { scan: ChangeScan }): ReactNode {
  const { findings } = scan;
  const gaps = describeGaps(scan);
  const tone = findings.some(({ severity }) => isAtLeast(severity, 'high')) ? 'danger' : 'warning';
  return (
    <>
      {findings.length > 0 && (
        <Chip icon={ShieldAlert} tone={tone}>
          <span className={`tone-${tone}`}>{plural(findings.length, 'new security finding')}</span>
        </Chip>
      )}
      {gaps.length > 0 && <NotScanned label="security scan incomplete" gaps={gaps} />}
      {findings.length + gaps.length + scan.suppressions.length === 0 && scan.files_analyzed > 0 && (
        <Chip icon={Check} tone="success">
          no new security findings
        </Chip>
      )}
    </>
  );
}

function NotScanned({ label, gaps }: { label: string; gaps: string[] }): ReactNode {
  return (
    <Chip icon={ShieldAlert} tone="warning" onClick={() => showGaps(gaps)}>
      {label}
    </Chip>
  );
}

export const reviewSecurity: ReviewAddon = async ({ request, files, isPast }, signal): Promise<DiffSlots> => {
  if (isPast) return {};
  const texts = files
    .filter(({ opaque }) => !opaque)
    .map(({ path, before, after }) => ({ path, before, after }));
  const scan = await host
    .call('security/review', { files: texts }, signal)
    .catch((error: unknown) => describeError(error));
  if (typeof scan === 'string')
    return { chips: <NotScanned label="not scanned for security" gaps={[scan]} /> };
  // A finding stands under the last changed file on its path; failing that, under the first file.
  const homeOf = ({ flow }: Finding): string | undefined =>
    flow.findLast((step) => files.some(({ label }) => label === step.file))?.file ?? files[0]?.label;

  return {
    chips: <Verdict scan={scan} />,
    renderNotes: ({ label }: FileDiff) => (
      <>
        {scan.findings
          .filter((finding) => homeOf(finding) === label)
          .map((finding, index) => (
            <NewFinding key={index} finding={finding} requestId={request?.id} />
          ))}
        {scan.suppressions
          .filter(({ file }) => file === label)
          .map(({ line, text }) => (
            <div key={line} className="diff-callout row" role="group" aria-label="New suppression">
              <EyeOff className="tone-warning" />
              Line {line} hides security findings: <code className="truncate">{text}</code>
            </div>
          ))}
      </>
    ),
  };
};
