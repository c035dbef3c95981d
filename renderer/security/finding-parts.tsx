import type { ReactNode } from 'react';
import { describeFinding, describeFlow, type Finding } from '../../shared/security.ts';
import './security.css';
import { nameOf } from '../workspace/paths.ts';

export function requestFix(finding: Finding): string {
  return `Fix this security finding.\n${describeFinding(finding)}\nFlow: ${describeFlow(finding)}\n${finding.fix}`;
}

/** Each step opens its line. `current` is the one being looked at. */
export function FlowSteps({
  finding,
  current,
  onChoose,
}: {
  finding: Finding;
  current?: number;
  onChoose: (index: number) => void;
}): ReactNode {
  return (
    <ol className="security-steps" aria-label="Path from source to sink">
      {finding.flow.map(({ file, line, note, code }, index) => (
        <li key={index}>
          <button
            type="button"
            aria-current={index === current ? 'step' : undefined}
            title={`${file}:${line}`}
            onClick={() => onChoose(index)}
          >
            <span className="security-step-number">{index + 1}</span>
            <code className="truncate">{code}</code>
            <span className="muted truncate">{note}</span>
            <span className="muted">
              {nameOf(file)}:{line}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
