import { ShieldCheck, ShieldQuestion } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { describeGaps, type Finding, type ScanReport } from '../../shared/security.ts';
import { isTestFile } from '../../shared/test-files.ts';
import { plural } from '../../shared/text.ts';
import { useCall } from '../host/use-call.ts';
import { GapsChip } from '../intel/gaps.tsx';
import { useProgressLabel, useRefreshWhileShown } from '../intel/use-refresh.ts';
import { Button, EmptyState, Loaded, ReloadButton, Segmented } from '../ui/index.ts';
import { Dependencies } from './dependencies.tsx';
import { Findings } from './findings.tsx';

type Part = 'code' | 'tests' | 'suppressed' | 'dependencies';

/** Tests do unsafe things on purpose, so what ends in one is kept apart. */
function listFindings(report: ScanReport, part: Part): Finding[] {
  if (part === 'suppressed') return report.suppressed;
  return report.vulnerabilities.filter(({ file }) => isTestFile(file) === (part === 'tests'));
}

function Report({
  report,
  part,
  onShow,
}: {
  report: ScanReport;
  part: Part;
  onShow(this: void, part: Part): void;
}): ReactNode {
  const findings = listFindings(report, part);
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
  const inTests = listFindings(report, 'tests').length;
  return (
    <EmptyState
      icon={ShieldCheck}
      title={
        inTests > 0
          ? 'No findings outside the tests'
          : `No findings in ${plural(report.files_analyzed, 'file')}`
      }
      action={inTests > 0 && <Button onClick={() => onShow('tests')}>Show the {inTests} in tests</Button>}
    >
      {describeGaps(report).length > 0
        ? 'Some code was not checked in full: see the gaps above.'
        : 'Each change is scanned again before you approve it.'}
    </EmptyState>
  );
}

export default function SecurityView(): ReactNode {
  const [chosen, setPart] = useState<Part>('code');
  const task = useCall('security/scan', {});
  useRefreshWhileShown('security', task);
  const label = useProgressLabel('Scanning…');
  const { data } = task;
  const count = (part: Part): number => (data ? listFindings(data, part).length : 0);
  const toOption = (value: Part, name: string): { value: Part; label: string } => ({
    value,
    label: `${name} ${count(value) || ''}`.trim(),
  });
  const part = chosen === 'tests' && count('tests') === 0 ? 'code' : chosen;
  return (
    <>
      <div className="toolbar">
        <Segmented
          label="Show"
          options={[
            toOption('code', 'Findings'),
            ...(count('tests') > 0 ? [toOption('tests', 'In tests')] : []),
            toOption('suppressed', 'Suppressed'),
            { value: 'dependencies', label: 'Dependencies' },
          ]}
          value={part}
          onChange={setPart}
        />
        <span className="grow" />
        {data && part !== 'dependencies' && (
          <>
            <span className="muted truncate">{plural(data.files_analyzed, 'file')}</span>
            <GapsChip gaps={describeGaps(data)} />
            <ReloadButton task={task} label="Scan again" />
          </>
        )}
      </div>
      {part === 'dependencies' ? (
        <Dependencies />
      ) : (
        <Loaded task={task} label={label}>
          {(report) => <Report report={report} part={part} onShow={setPart} />}
        </Loaded>
      )}
    </>
  );
}
