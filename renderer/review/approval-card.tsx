import './review.css';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeCommandPlace } from '../../shared/modes.ts';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import { plural } from '../../shared/text.ts';
import { QuestionCard } from '../agent/question.tsx';

import { openView } from '../shell/tabs.ts';
import { useLineCounts } from '../structural/line-counts.ts';
import { Reason } from '../ui/reason.tsx';
import { nameOf, toLabel } from '../workspace/paths.ts';
import { DecisionButtons } from './decision-buttons.tsx';
import { Verbatim } from './verbatim.tsx';

function describeCounts(logic: number, mechanical: number): string {
  return logic === 0
    ? `${plural(mechanical, 'line')} verified mechanical`
    : `${logic} of ${logic + mechanical} changed lines ${logic === 1 ? 'is' : 'are'} logic`;
}

export function ApprovalCard({ request }: { request: ApprovalRequest }): ReactNode {
  const { subject, cautions, from } = request;
  const { requestId, logic, mechanical } = useLineCounts();
  if (subject.kind === 'question') return <QuestionCard request={request} {...subject} />;
  const asker = from && <span className="muted">From the subagent {from}</span>;
  if (subject.kind === 'edits') {
    const names = subject.files.slice(0, 5).map(({ label }) => nameOf(label));
    const isCounted = requestId === request.id && mechanical > 0;
    return (
      <button type="button" className="approval" onClick={() => openView('changes')}>
        <strong>Waiting for your review</strong>
        <span className="muted truncate">
          {plural(subject.files.length, 'file')} ·{' '}
          {isCounted ? describeCounts(logic, mechanical) : names.join(', ')}
        </span>
        {asker}
      </button>
    );
  }
  const isCommand = subject.kind === 'command';
  const text = isCommand ? subject.command : subject.detail;
  return (
    <section className="approval" aria-label="Approval">
      <strong>{isCommand ? `${describeCommandPlace(subject)}?` : subject.title}</strong>
      {asker}
      {text && <Verbatim text={text} />}
      {isCommand && subject.output && <pre className="tool-output muted">{subject.output}</pre>}
      {isCommand && toLabel(subject.cwd) !== '.' && <span className="muted">In {toLabel(subject.cwd)}</span>}
      {cautions.map((caution) => (
        <span key={caution} className="row tone-warning">
          <TriangleAlert />
          <span>
            <Reason text={caution} />
          </span>
        </span>
      ))}
      <DecisionButtons request={request} label={isCommand ? 'Apply and run' : 'Apply'} />
    </section>
  );
}
