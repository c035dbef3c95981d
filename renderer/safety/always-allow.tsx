import './safety.css';
import { CheckCheck } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { ApprovalControl } from '../registry/types.ts';
import { Button } from '../ui/index.ts';

export function AlwaysAllow({ request, decide }: ComponentProps<ApprovalControl['component']>): ReactNode {
  const { suggestions = [], subject } = request;
  // For edits, "Review after" is the better answer than a rule for each folder.
  if (suggestions.length === 0 || subject.kind === 'edits' || !request.sessionId) return null;
  const names = suggestions.map(({ tool, pattern }) => (pattern === '*' ? tool : pattern));
  const title = [
    ...suggestions.map(({ tool, pattern }) => `${tool}: ${pattern}`),
    `Saved for this project.${subject.kind === 'command' ? ' What runs unasked has no network.' : ''}`,
  ].join('\n');
  return (
    <Button
      className="always-allow"
      icon={CheckCheck}
      title={title}
      onClick={({ detail: clicks }) => clicks < 2 && decide({ verdict: 'apply', alwaysAllow: true })}
    >
      <span>
        Always allow <span className="mono">{names.join(', ')}</span>
      </span>
    </Button>
  );
}
