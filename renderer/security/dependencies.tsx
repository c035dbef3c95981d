import { PackageCheck, PackageSearch } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CheckedDependency, DependencyReport } from '../../shared/security.ts';
import { plural } from '../../shared/text.ts';
import { sendToAgent } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { useTool } from '../host/use-call.ts';
import { describeSkipped, GapsChip } from '../intel/gaps.tsx';
import { Button, EmptyState, Loaded, SeverityLabel } from '../ui/index.ts';

function Vulnerable({ name, version, ecosystem, files, vulnerabilities }: CheckedDependency): ReactNode {
  const ids = vulnerabilities.map(
    ({ id, fixed_versions: fixed }) => `${id}${fixed.length > 0 ? ` (fixed in ${fixed.join(', ')})` : ''}`,
  );
  return (
    <div className="security-package" role="group" aria-label={name}>
      <div className="row">
        <strong>{name}</strong>
        <span className="muted grow">
          {version} · {ecosystem}
        </span>
        <Button small variant="ghost" onClick={() => openFile(files[0] ?? '')}>
          {files[0]}
        </Button>
        <Button
          small
          onClick={() =>
            sendToAgent(
              `Upgrade ${name} ${version} (${files.join(', ')}), which is affected by ${ids.join('; ')}.`,
            )
          }
        >
          Send to agent
        </Button>
      </div>
      {vulnerabilities.map(({ id, severity, summary, fixed_versions: fixed }) => (
        <div key={id} className="row">
          <SeverityLabel severity={severity} />
          <span className="grow truncate" title={summary}>
            <code>{id}</code> {summary}
          </span>
          <span className="muted">{fixed.length > 0 ? `fixed in ${fixed.join(', ')}` : 'no fix listed'}</span>
        </div>
      ))}
    </div>
  );
}

function Report({ report, onRetry }: { report: DependencyReport; onRetry: () => void }): ReactNode {
  const {
    dependencies,
    total_dependencies: total,
    unchecked_count: unchecked,
    vulnerable_count: vulnerable,
  } = report;
  const reasons = dependencies.flatMap(({ name, version, reason }) =>
    reason ? `${name} ${version}: ${reason}` : [],
  );
  const gaps = <GapsChip gaps={[...describeSkipped(report.skipped), ...reasons]} />;
  if (report.status === 'not checked') {
    return (
      <EmptyState
        icon={PackageSearch}
        title="Not checked"
        action={
          <>
            <Button onClick={onRetry}>Try again</Button>
            {gaps}
          </>
        }
      >
        {dependencies[0]?.reason ?? 'No manifest or lock file could be read'}.
      </EmptyState>
    );
  }
  const summary = `${total - unchecked} of ${plural(total, 'dependency', 'dependencies')} checked`;
  if (vulnerable === 0)
    return (
      <EmptyState icon={PackageCheck} title="No known vulnerabilities" action={gaps}>
        {summary}.
      </EmptyState>
    );
  return (
    <div className="scroll grow">
      <p className="security-package row muted">
        {vulnerable} vulnerable · {summary} {gaps}
      </p>
      {dependencies
        .filter(({ status }) => status === 'vulnerable')
        .map((one) => (
          <Vulnerable key={`${one.ecosystem} ${one.name} ${one.version}`} {...one} />
        ))}
    </div>
  );
}

export function Dependencies(): ReactNode {
  const [isAsked, setAsked] = useState(false);
  const task = useTool<DependencyReport>('scan_dependencies', isAsked ? {} : null);
  if (isAsked)
    return (
      <Loaded task={task} label="Asking OSV…">
        {(report) => <Report report={report} onRetry={task.reload} />}
      </Loaded>
    );
  return (
    <EmptyState
      icon={PackageSearch}
      title="Dependencies have not been checked"
      action={
        <Button variant="primary" onClick={() => setAsked(true)}>
          Check dependencies
        </Button>
      }
    >
      This sends the names and versions in your manifests and lock files to OSV, the open database of
      vulnerabilities.
    </EmptyState>
  );
}
