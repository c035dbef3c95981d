import { ClipboardList, Eye, Hand, Zap, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { MODE_LABELS, MODES, type Mode } from '../../shared/modes.ts';
import { ensureSession, sendToAgent, useChat } from '../chat/store.ts';
import { host } from '../host/client.ts';
import { useCall } from '../host/use-call.ts';
import { attempt, Button, MenuButton } from '../ui/index.ts';

const ICONS: Record<Mode, LucideIcon> = { ask: Hand, review: Eye, plan: ClipboardList, yolo: Zap };

async function switchMode(mode: Mode): Promise<void> {
  await host.call('modes/set', { sessionId: await ensureSession(), mode });
}

export const MODE_COMMANDS = MODES.map((mode) => ({
  id: `mode-${mode}`,
  title: `Mode: ${MODE_LABELS[mode].name}`,
  run: () => switchMode(mode),
}));

export async function startPlanning(request: string): Promise<void> {
  await switchMode('plan');
  if (request) sendToAgent(request);
}

function useMode(sessionId?: string): Mode | undefined {
  const refreshOn = ['modes/changed', 'settings/changed', 'trust/changed', 'workspace/changed'] as const;
  return useCall('modes/get', { sessionId }, { refreshOn }).data;
}

export function ModeControl({ sessionId }: { sessionId?: string }): ReactNode {
  const current = useMode(sessionId);
  if (!current) return null;
  return (
    <MenuButton
      title="Choose what goes ahead without asking"
      label={
        <span className={current === 'yolo' ? 'tone-warning' : undefined}>{MODE_LABELS[current].name}</span>
      }
      items={MODES.map((mode) => ({
        label: MODE_LABELS[mode].name,
        detail: MODE_LABELS[mode].summary,
        icon: ICONS[mode],
        checked: mode === current,
        run: () => switchMode(mode),
      }))}
    />
  );
}

/** Follows the reply that ends a turn in plan mode. */
export function PlanCard(): ReactNode {
  const sessionId = useChat((state) => state.sessionId);
  const hasAnswered = useChat(({ entries, activity }) => {
    const last = entries.at(-1)?.message;
    return activity.status === 'idle' && last?.role === 'assistant' && last.stop === 'end';
  });
  if (useMode(sessionId) !== 'plan' || !sessionId || !hasAnswered) return null;
  const approve = (mode: 'ask' | 'review'): void =>
    attempt(host.call('modes/approve-plan', { sessionId, mode }));
  return (
    <section className="approval" aria-label="Plan">
      <strong>Carry out this plan?</strong>
      <span className="muted">Nothing has been changed. To alter the plan, reply to it.</span>
      <div className="decision row">
        <Button onClick={() => approve('review')}>Approve, review after</Button>
        <Button variant="primary" onClick={() => approve('ask')}>
          Approve, ask first
        </Button>
      </div>
    </section>
  );
}
