import { RefreshCw, ShieldCheck, ShieldQuestion } from 'lucide-react';
import { useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { VList, type VListHandle } from 'virtua';
import { describeGaps, type Finding, type ScanReport } from '../../shared/security.ts';
import { plural } from '../../shared/text.ts';
import { useCall } from '../host/use-call.ts';
import { GapsChip } from '../intel/gaps.tsx';
import { useProgressLabel, useRefreshWhileShown } from '../intel/use-refresh.ts';
import { EmptyState, IconButton, Loaded, Segmented, Spinner } from '../ui/index.ts';
import { Dependencies } from './dependencies.tsx';
import { FindingDetail } from './finding-detail.tsx';
import { SeverityLabel } from './finding-parts.tsx';

type Part = 'code' | 'suppressed' | 'dependencies';

const ROW_HEIGHT = 28;
const VISIBLE_ROWS = 7;
const keyOf = ({ fingerprint, line }: Finding): string => `${fingerprint} ${line}`;

function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const list = useRef<VListHandle>(null);
  const position = Math.max(
    0,
    findings.findIndex((finding) => keyOf(finding) === chosen),
  );
  const selected = findings[position];

  function move(event: KeyboardEvent): void {
    const next = position + ({ ArrowDown: 1, ArrowUp: -1 }[event.key] ?? NaN);
    const finding = findings[next];
    if (!finding) return;
    event.preventDefault();
    setChosen(keyOf(finding));
    list.current?.scrollToIndex(next, { align: 'nearest' });
  }

  return (
    <>
      <VList
        ref={list}
        data={findings}
        className="security-list"
        role="listbox"
        aria-label="Security findings"
        tabIndex={0}
        onKeyDown={move}
        style={{ height: Math.min(findings.length, VISIBLE_ROWS + 0.5) * ROW_HEIGHT }}
      >
        {(finding, index) => (
          <div
            key={index}
            role="option"
            aria-selected={finding === selected}
            className="security-row"
            style={{ height: ROW_HEIGHT }}
            onClick={() => setChosen(keyOf(finding))}
          >
            <SeverityLabel severity={finding.severity} />
            <span className="truncate">{finding.title}</span>
            <span className="muted truncate">
              {finding.file}:{finding.line}
            </span>
          </div>
        )}
      </VList>
      {selected && <FindingDetail key={keyOf(selected)} finding={selected} />}
    </>
  );
}

function Report({ report, part }: { report: ScanReport; part: Part }): ReactNode {
  const findings = part === 'suppressed' ? report.suppressed : report.vulnerabilities;
  if (findings.length > 0) return <Findings key={part} findings={findings} />;
  if (part === 'suppressed') {
    return (
      <EmptyState icon={ShieldCheck} title="Nothing is suppressed">
        A lathe-ignore comment, or the baseline, moves a finding here.
      </EmptyState>
    );
  }
  if (report.files_analyzed === 0) {
    return (
      <EmptyState icon={ShieldQuestion} title="No code was scanned">
        Open a folder with Python, JavaScript, TypeScript, Java or Go in it.
      </EmptyState>
    );
  }
  return (
    <EmptyState icon={ShieldCheck} title={`No findings in ${plural(report.files_analyzed, 'file')}`}>
      {describeGaps(report).length > 0
        ? 'Some code was not checked in full: see the gaps above.'
        : 'Each change is scanned again before you approve it.'}
    </EmptyState>
  );
}

export default function SecurityView(): ReactNode {
  const [part, setPart] = useState<Part>('code');
  const task = useCall('security/scan', {});
  useRefreshWhileShown('security', task);
  const label = useProgressLabel('Scanning…');
  const { data } = task;
  const counted = (name: string, count = 0): string => (count > 0 ? `${name} ${count}` : name);
  return (
    <>
      <div className="toolbar">
        <Segmented
          label="Show"
          options={[
            { value: 'code', label: counted('Findings', data?.vulnerabilities.length) },
            { value: 'suppressed', label: counted('Suppressed', data?.suppressed.length) },
            { value: 'dependencies', label: 'Dependencies' },
          ]}
          value={part}
          onChange={setPart}
        />
        <span className="grow" />
        {data && part !== 'dependencies' && (
          <>
            <span className="muted">{plural(data.files_analyzed, 'file')}</span>
            <GapsChip gaps={describeGaps(data)} />
            {task.loading ? (
              <span className="icon-button">
                <Spinner />
              </span>
            ) : (
              <IconButton icon={RefreshCw} label="Scan again" onClick={task.reload} />
            )}
          </>
        )}
      </div>
      {part === 'dependencies' ? (
        <Dependencies />
      ) : (
        <Loaded task={task} label={label}>
          {(report) => <Report report={report} part={part} />}
        </Loaded>
      )}
    </>
  );
}
