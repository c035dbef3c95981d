import { ArrowDown, ArrowUp, CircleCheck, Send } from 'lucide-react';
import { useState, type ReactNode } from 'react';

import type { Issue, Severity } from '../../shared/health.ts';
import { isTestFile } from '../../shared/test-files.ts';
import { sendToAgent } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { EmptyState, IconButton, RowList, SeverityLabel } from '../ui/index.ts';
import { nameOf, parentOf, toMention } from '../workspace/paths.ts';

export const SEVERITIES: readonly Severity[] = ['high', 'medium', 'low', 'note'];

const excessOf = ({ value = 0, limit }: Issue): number => (limit ? value / limit : 0);

/** Each in the order that a first click gives. Ties keep the report's order, which is worst first. */
const ORDERS = {
  Severity: (a: Issue, b: Issue) =>
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
    Number(isTestFile(a.file)) - Number(isTestFile(b.file)),
  Finding: (a: Issue, b: Issue) => a.kind.localeCompare(b.kind),
  Place: (a: Issue, b: Issue) => a.file.localeCompare(b.file) || a.line - b.line,
  'Of limit': (a: Issue, b: Issue) => excessOf(b) - excessOf(a),
};

type Column = keyof typeof ORDERS;

function askForFix({ file, line, message, advice }: Issue): void {
  sendToAgent(
    `Fix this finding in ${toMention(file)} at line ${line}, without changing behaviour.\n${message}\n${advice}`,
  );
}

function Finding({ issue }: { issue: Issue }): ReactNode {
  const { severity, file, line, message, advice } = issue;

  return (
    <div className="finding">
      <button
        type="button"
        className="finding-cells"
        title={`${message}\n${advice}`}
        onClick={() => openFile(file, line)}
      >
        <SeverityLabel severity={severity} />
        <span className="column">
          <span className="truncate">{message}</span>
          <small className="muted truncate">{advice}</small>
        </span>
        <span className="column">
          <span className="truncate">
            {nameOf(file)}
            <span className="muted">:{line}</span>
          </span>
          <small className="muted truncate">{parentOf(file)}</small>
        </span>
        <span className="muted">{excessOf(issue) > 0 && `${excessOf(issue).toFixed(1)}×`}</span>
      </button>
      <IconButton icon={Send} label="Send to agent" onClick={() => askForFix(issue)} />
    </div>
  );
}

export function Findings({ issues }: { issues: Issue[] }): ReactNode {
  const [order, setOrder] = useState<{ column: Column; sign: number }>({ column: 'Severity', sign: 1 });
  const sorted = issues.toSorted((a, b) => order.sign * ORDERS[order.column](a, b));
  return (
    <section className="findings column grow" aria-label="Findings">
      <div className="findings-header finding-cells">
        {(Object.keys(ORDERS) as Column[]).map((column) => (
          <button
            key={column}
            type="button"
            className="section-title row"
            aria-label={`Sort by ${column.toLowerCase()}`}
            aria-pressed={column === order.column}
            onClick={() => setOrder({ column, sign: column === order.column ? -order.sign : 1 })}
          >
            {column}
            {column === order.column && (order.sign > 0 ? <ArrowDown /> : <ArrowUp />)}
          </button>
        ))}
      </div>
      {sorted.length === 0 ? (
        <EmptyState icon={CircleCheck} title="No findings here">
          The map above shows the rest of the project.
        </EmptyState>
      ) : (
        <RowList key={`${order.column}${order.sign}`} data={sorted}>
          {(issue, position) => <Finding key={position} issue={issue} />}
        </RowList>
      )}
    </section>
  );
}
