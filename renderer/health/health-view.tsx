import { Download, HeartPulse } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { HealthReport, Severity } from '../../shared/health.ts';
import { plural } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { useCall, type Task } from '../host/use-call.ts';
import { Breadcrumbs } from '../intel/breadcrumbs.tsx';
import { describeSkipped, GapsChip } from '../intel/gaps.tsx';
import { useProgressLabel, useRefreshWhileShown } from '../intel/use-refresh.ts';
import { download } from '../ui/download.ts';
import {
  attempt,
  EmptyState,
  IconButton,
  Loaded,
  ReloadButton,
  Segmented,
  SeverityLabel,
} from '../ui/index.ts';
import { isUnder } from '../workspace/paths.ts';
import { Findings, SEVERITIES } from './findings.tsx';
import './health.css';
import { HEAT_SCALES, type Heat } from './heat.ts';
import { Treemap } from './treemap.tsx';

const GRADE_TONES = { A: 'success', B: 'success', C: 'warning', D: 'danger' };

async function exportPage(): Promise<void> {
  const { name, html } = await host.call('analysis/health-page', {});
  download(name, html);
}

function Score({ score, grade }: HealthReport): ReactNode {
  return (
    <div
      className={`health-score tone-${GRADE_TONES[grade ?? 'D']}`}
      role="img"
      aria-label={`Score ${score} of 100, grade ${grade}`}
    >
      <svg viewBox="0 0 56 56">
        <circle cx="28" cy="28" r="25" />
        <circle cx="28" cy="28" r="25" pathLength="100" strokeDasharray={`${score} 100`} />
      </svg>
      <strong>{score}</strong>
    </div>
  );
}

function Report({ report, task }: { report: HealthReport; task: Task<unknown> }): ReactNode {
  const [chosenPath, setPath] = useState('');
  const [heat, setHeat] = useState<Heat>('complexity');
  const [severity, setSeverity] = useState<Severity>();
  // What was zoomed into may since have been deleted.
  const path = report.file_details.some(({ file }) => isUnder(chosenPath, file)) ? chosenPath : '';
  const issues = report.issues.filter(({ file }) => isUnder(path, file));
  const heats = (Object.keys(HEAT_SCALES) as Heat[]).filter(
    (each) => each !== 'hotspots' || report.hotspots.length > 0,
  );

  return (
    <div className="health column grow">
      <header className="health-summary">
        <Score {...report} />
        <div className="grow">
          <h2 className="row">
            Grade {report.grade}
            <GapsChip gaps={describeSkipped(report.skipped)} />
          </h2>
          <p className="muted">
            {plural(report.files, 'file')} · {plural(report.functions, 'function')} ·{' '}
            {plural(report.lines, 'line')}
          </p>
        </div>
        <div className="health-counts" role="group" aria-label="Show one severity">
          {SEVERITIES.map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === severity}
              onClick={() => setSeverity(each === severity ? undefined : each)}
            >
              <strong>{issues.filter((issue) => issue.severity === each).length}</strong>{' '}
              <SeverityLabel severity={each} />
            </button>
          ))}
        </div>
        <div className="column">
          <IconButton icon={Download} label="Export as HTML" onClick={() => attempt(exportPage())} />
          <ReloadButton task={task} label="Analyse again" />
        </div>
      </header>
      <div className="health-map-bar row">
        <Breadcrumbs path={path} onChange={setPath} />
        <span className="health-legend row muted" title="Area is lines of code">
          {HEAT_SCALES[heat].ends[0]}
          <i />
          {HEAT_SCALES[heat].ends[1]}
        </span>
        <Segmented
          label="Colour by"
          options={heats.map((value) => ({ value, label: HEAT_SCALES[value].label }))}
          value={heat}
          onChange={setHeat}
        />
      </div>
      <Treemap report={report} path={path} heat={heat} onZoom={setPath} />
      <Findings issues={issues.filter((issue) => !severity || issue.severity === severity)} />
    </div>
  );
}

export default function HealthView(): ReactNode {
  const task = useCall('analysis/health', {});
  useRefreshWhileShown('health', task);
  return (
    <Loaded task={task} label={useProgressLabel('Analysing…')}>
      {(report) =>
        report.score === null ? (
          <EmptyState
            icon={HeartPulse}
            title="No code to measure"
            action={<GapsChip gaps={describeSkipped(report.skipped)} />}
          >
            Open a folder with Python, JavaScript, TypeScript, Java, Go or Rust in it.
          </EmptyState>
        ) : (
          <Report report={report} task={task} />
        )
      }
    </Loaded>
  );
}
