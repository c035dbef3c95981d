import { ChevronLeft, ChevronRight, ExternalLink, Send } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import type { Finding } from '../../shared/security.ts';
import { sendToAgent } from '../chat/store.ts';
import { openFile } from '../editor/files.ts';
import { Button, IconButton, SeverityLabel } from '../ui/index.ts';
import { Boundary } from '../ui/states.tsx';
import { FlowSteps, requestFix } from './finding-parts.tsx';

const FlowEditor = lazy(() => import('./flow-editor.tsx'));

export function FindingDetail({ finding }: { finding: Finding }): ReactNode {
  const { title, cwe, severity, confidence, description, fix, flow } = finding;
  const [chosen, setChosen] = useState(0);
  const index = Math.min(chosen, flow.length - 1);
  const step = flow[index];
  if (!step) return null;
  return (
    <section className="security-detail column" aria-label="Selected finding">
      <header className="row">
        <SeverityLabel severity={severity} />
        <h2>{title}</h2>
        <span className="muted grow truncate">
          {cwe} · {Math.round(confidence * 100)}% confidence
        </span>
        <Button small icon={Send} onClick={() => sendToAgent(requestFix(finding))}>
          Send to agent
        </Button>
      </header>
      <p>
        {description} <span className="muted">{fix}</span>
      </p>
      {flow.length > 1 && <FlowSteps finding={finding} current={index} onChoose={setChosen} />}
      <div className="security-stepper row">
        <span className="grow truncate">
          {step.file}
          <span className="muted">:{step.line}</span>
        </span>
        {flow.length > 1 && (
          <>
            <IconButton
              icon={ChevronLeft}
              label="Previous step"
              disabled={index === 0}
              onClick={() => setChosen(index - 1)}
            />
            <span className="muted" role="status">
              Step {index + 1} of {flow.length}
            </span>
            <IconButton
              icon={ChevronRight}
              label="Next step"
              disabled={index === flow.length - 1}
              onClick={() => setChosen(index + 1)}
            />
          </>
        )}
        <IconButton
          icon={ExternalLink}
          label="Open this line"
          onClick={() => openFile(step.file, step.line, step.column)}
        />
      </div>
      <Boundary>
        <FlowEditor flow={flow} step={step} />
      </Boundary>
    </section>
  );
}
