import './agent.css';
import type { ReactNode } from 'react';
import { describeStep, type SubagentStep } from '../../shared/transcript.ts';
import type { ToolCard } from '../registry/types.ts';
import { ChangeCard } from '../review/change-card.tsx';

export function SubagentSteps({ steps }: { steps: readonly SubagentStep[] }): ReactNode {
  return (
    <ol className="subagent-steps muted" aria-label="Steps of the subagent">
      {steps.map((step, index) => (
        <li key={index} className={`truncate ${step.status === 'ok' ? '' : 'tone-warning'}`}>
          {describeStep(step)}
        </li>
      ))}
    </ol>
  );
}

/** What a subagent changed can be seen and undone like its parent's changes. */
export const SubagentChanges: ToolCard = ({ message: { steps = [] } }) =>
  [...new Set(steps.flatMap(({ changeId }) => changeId ?? []))].map((changeId) => (
    <ChangeCard key={changeId} changeId={changeId} />
  ));
