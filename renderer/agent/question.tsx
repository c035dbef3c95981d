import './agent.css';
import type { ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import { decide, useApprovals } from '../review/approvals.ts';
import { Button } from '../ui/index.ts';

/** False when the session is not waiting for an answer. */
export function answerQuestion(sessionId: string | undefined, answer: string): boolean {
  const request = useApprovals
    .getState()
    .requests.find((open) => open.subject.kind === 'question' && open.sessionId === sessionId);
  if (request) decide(request, { verdict: 'apply', answer });
  return request !== undefined;
}

interface QuestionProps {
  request: ApprovalRequest;
  title: string;
  options: readonly string[];
}

export function QuestionCard({ request, title, options }: QuestionProps): ReactNode {
  return (
    <section className="approval question" aria-label="Question">
      <strong>{title}</strong>
      {options.map((answer) => (
        <Button
          key={answer}
          className="question-option"
          onClick={() => decide(request, { verdict: 'apply', answer })}
        >
          {answer}
        </Button>
      ))}
      <div className="row">
        <span className="muted grow">{options.length > 0 ? 'Or write' : 'Write'} your answer below.</span>
        <Button small variant="ghost" onClick={() => decide(request, { verdict: 'reject' })}>
          Skip
        </Button>
      </div>
    </section>
  );
}
