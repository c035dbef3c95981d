import './usage-meter.css';
import type { ReactNode } from 'react';
import type { SessionUsage, Spending } from '../../shared/protocol/sessions.ts';
import {
  contextPercent,
  countPromptTokens,
  countTokens,
  formatCost,
  formatTokens,
} from '../../shared/usage.ts';
import { sendToAgent, useChat } from '../chat/store.ts';
import { useCall, type Task } from '../host/use-call.ts';
import { Button, Dialog, Loaded, showDialog, StatusItem, toast } from '../ui/index.ts';

/** A fast model finishes many steps in this time, and the meter is read once for all of them. */
const SETTLE_MS = 150;
const NEARLY_FULL = 0.85;

const count = (tokens: number): string => tokens.toLocaleString('en-US');
const ROWS: [label: string, read: (spending: Spending) => string][] = [
  ['Tokens in', (spending) => count(countPromptTokens(spending))],
  ['Read from the cache', ({ cacheReadTokens }) => count(cacheReadTokens)],
  ['Written to the cache', ({ cacheWriteTokens }) => count(cacheWriteTokens)],
  ['Tokens out', ({ outputTokens }) => count(outputTokens)],
  ['Cost', (spending) => formatCost(spending) ?? (spending.unpricedTokens > 0 ? 'no price known' : '$0.00')],
];

function useUsage(): Task<SessionUsage> {
  const sessionId = useChat((state) => state.sessionId);
  const refreshOn = ['sessions/usage-changed', 'providers/changed', 'settings/changed'] as const;
  return useCall('sessions/usage', sessionId ? { sessionId } : null, { refreshOn, delay: SETTLE_MS });
}

function Gauge({ usage }: { usage: SessionUsage }): ReactNode {
  const { usedTokens, compactsAtTokens } = usage.context;
  return (
    <span
      className={`gauge ${usedTokens >= compactsAtTokens * NEARLY_FULL ? 'tone-warning' : 'tone-accent'}`}
    >
      <span style={{ width: `${Math.min(100, contextPercent(usage))}%` }} />
    </span>
  );
}

export function compactSession(focus: string): void {
  if (useChat.getState().sessionId) sendToAgent(`/compact ${focus}`.trim());
  else toast('There is nothing to compact yet.');
}

function UsageDialog({ close }: { close(this: void): void }): ReactNode {
  const task = useUsage();
  const isIdle = useChat((state) => state.activity.status === 'idle');
  function compact(): void {
    compactSession('');
    close();
  }
  return (
    <Dialog
      title="Context and usage"
      onClose={close}
      footer={
        <Button disabled={!isIdle} onClick={compact}>
          Compact now
        </Button>
      }
    >
      <Loaded task={task}>
        {(usage) => (
          <div className="usage column">
            <Gauge usage={usage} />
            <p>
              {formatTokens(usage.context.usedTokens)} of {formatTokens(usage.context.limitTokens)} tokens.{' '}
              <span className="muted">
                Past {formatTokens(usage.context.compactsAtTokens)}, earlier messages are replaced by a
                summary.
              </span>
            </p>
            <table>
              <thead>
                <tr className="muted">
                  <th />
                  <th>Last turn</th>
                  <th>Session</th>
                </tr>
              </thead>
              <tbody>
                {ROWS.map(([label, read]) => (
                  <tr key={label}>
                    <th className="muted">{label}</th>
                    <td>{read(usage.turn)}</td>
                    <td>{read(usage.session)}</td>
                  </tr>
                ))}
              </tbody>
            </table>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

export function showUsage(): void {
  if (useChat.getState().sessionId) showDialog((close) => <UsageDialog close={close} />);
  else toast('This session has used nothing yet.');
}

export function UsageMeter(): ReactNode {
  const usage = useUsage().data;
  if (!usage || usage.context.usedTokens === 0) return null;
  const { session } = usage;
  const cached = Math.round((100 * session.cacheReadTokens) / countPromptTokens(session));
  const parts = [
    `${contextPercent(usage)}% of context`,
    `${formatTokens(countTokens(session))} tokens`,
    cached > 0 && `${cached}% cached`,
    formatCost(session),
  ];
  return (
    <StatusItem title="Context and usage" onClick={showUsage}>
      <Gauge usage={usage} />
      {parts.filter(Boolean).join(' · ')}
    </StatusItem>
  );
}
