import './review.css';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import { plural } from '../../shared/text.ts';
import { openView } from '../shell/tabs.ts';
import { nameOf, toLabel } from '../workspace/paths.ts';
import { DecisionButtons } from './decision-buttons.tsx';

/** Characters that draw nothing, or that reorder the text around them. */
const UNSEEN = /((?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}])/u;

/** All of `text`, with nothing in it that the eye would miss. */
function Verbatim({ text }: { text: string }): ReactNode {
  return (
    <pre className="approval-text">
      {text
        .split(UNSEEN)
        .map((part, index) =>
          index % 2 === 0 ? (
            part
          ) : (
            <mark key={index}>U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}</mark>
          ),
        )}
    </pre>
  );
}

export function ApprovalCard({ request }: { request: ApprovalRequest }): ReactNode {
  const { subject, cautions } = request;
  if (subject.kind === 'edits') {
    return (
      <button type="button" className="approval" onClick={() => openView('changes')}>
        <strong>Waiting for your review</strong>
        <span className="muted truncate">
          {plural(subject.files.length, 'file')} ·{' '}
          {subject.files
            .slice(0, 5)
            .map(({ label }) => nameOf(label))
            .join(', ')}
        </span>
      </button>
    );
  }
  const isCommand = subject.kind === 'command';
  const text = isCommand ? subject.command : subject.detail;
  return (
    <section className="approval" aria-label="Approval">
      <strong>{isCommand ? 'Run this command?' : subject.title}</strong>
      {text && <Verbatim text={text} />}
      {isCommand && toLabel(subject.cwd) !== '.' && <span className="muted">In {toLabel(subject.cwd)}</span>}
      {cautions.map((caution) => (
        <span key={caution} className="row tone-warning">
          <TriangleAlert />
          {caution}
        </span>
      ))}
      <DecisionButtons request={request} label={isCommand ? 'Apply and run' : 'Apply'} />
    </section>
  );
}
