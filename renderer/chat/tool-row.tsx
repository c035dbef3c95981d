import {
  Ban,
  Check,
  CircleDashed,
  CircleSlash,
  ClipboardList,
  ShieldX,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunningCall } from '../../shared/protocol/sessions.ts';
import type { ToolCall, ToolMessage, ToolRow, ToolStatus } from '../../shared/transcript.ts';
import { Checklist } from '../agent/checklist.tsx';
import { SubagentSteps } from '../agent/subagent.tsx';
import { TOOL_CARDS } from '../registry/chat.ts';
import { Spinner } from '../ui/index.ts';
import { Disclosure } from './disclosure.tsx';

const LOOKS: Record<ToolStatus, { icon: LucideIcon; colour: string }> = {
  ok: { icon: Check, colour: 'tone-success' },
  error: { icon: X, colour: 'tone-danger' },
  rejected: { icon: Ban, colour: 'tone-warning' },
  denied: { icon: ShieldX, colour: 'tone-danger' },
  planned: { icon: ClipboardList, colour: 'tone-accent' },
  cancelled: { icon: CircleSlash, colour: 'muted' },
};
const PROGRESS_LINES = 6;

function RowText({ row: { verb, subject, outcome, confinement } }: { row: ToolRow }): ReactNode {
  return (
    <>
      <span className="tool-verb">{verb}</span>
      <span className="muted grow truncate" title={subject}>
        {subject}
      </span>
      {outcome && <span className="muted truncate tool-outcome">{outcome}</span>}
      {confinement && (
        <span className={`tool-confinement ${confinement === 'sandboxed' ? 'muted' : 'tone-warning'}`}>
          {confinement}
        </span>
      )}
    </>
  );
}

function Arguments({ input }: { input: ToolCall['input'] }): ReactNode {
  return (
    <dl className="tool-output mono" tabIndex={0}>
      {Object.entries(input).map(([name, value]) => (
        <div key={name} data-argument={name}>
          <dt className="muted">{name}</dt>
          <dd>{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
        </div>
      ))}
    </dl>
  );
}

export function FinishedRow({ message, call }: { message: ToolMessage; call?: ToolCall }): ReactNode {
  const { status, row, text, name, callId } = message;
  if (message.checklist) return <Checklist items={message.checklist} />;
  const { icon: Icon, colour } = LOOKS[status];
  const Card = Object.hasOwn(TOOL_CARDS, name) ? TOOL_CARDS[name] : undefined;
  const outcome = row.outcome ?? (status === 'ok' ? undefined : status);
  return (
    <>
      <Disclosure
        id={callId}
        summary={
          <>
            <Icon className={colour} aria-label={status} />
            <RowText row={{ ...row, outcome }} />
          </>
        }
      >
        {call && Object.keys(call.input).length > 0 && <Arguments input={call.input} />}
        {message.steps && <SubagentSteps steps={message.steps} />}
        <pre className="tool-output" tabIndex={0}>
          {text}
        </pre>
      </Disclosure>
      {Card && <Card message={message} call={call} />}
    </>
  );
}

export function RunningRow({
  call: { row, progress },
  isWaiting,
}: {
  call: RunningCall;
  isWaiting: boolean;
}): ReactNode {
  return (
    <>
      <div className="chat-line row">
        {isWaiting ? <CircleDashed className="tone-warning" /> : <Spinner />}
        <RowText row={row} />
      </div>
      {progress && (
        <div className="disclosure-body">
          <pre className="tool-output muted">
            {progress.trimEnd().split('\n').slice(-PROGRESS_LINES).join('\n')}
          </pre>
        </div>
      )}
    </>
  );
}
