import { useEffect, useRef, type ReactNode } from 'react';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import { APPROVAL_CONTROLS } from '../registry/review.ts';
import { focusPart } from '../shell/layout.ts';
import { askText, attempt, Button } from '../ui/index.ts';
import { matchesShortcut } from '../ui/keys.ts';
import { hasOpenLayer } from '../ui/layers.tsx';
import { Boundary } from '../ui/states.tsx';
import { decide } from './approvals.ts';

const APPLY_SHORTCUT = 'CmdOrCtrl+Enter';
/** Keys pressed this soon after a request appears were meant for the one before it. */
const UNSEEN_MS = 400;

/** In a field outside the review the keys may mean something else, such as Commit, and must not approve anything. */
function isTypingElsewhere({ target }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement) || target.closest('.diff-editor')) return false;
  if (target instanceof HTMLTextAreaElement && target.dataset.focus === 'composer')
    return target.value !== '';
  return target.closest('input, textarea, .monaco-editor, .xterm') !== null;
}

async function reject(request: ApprovalRequest): Promise<void> {
  // What the user began in the window has no agent to be given a reason.
  if (!request.sessionId) return decide(request, { verdict: 'reject' });
  const reason = await askText({
    title: 'Reject this?',
    label: 'What should the agent do instead? (optional)',
    action: 'Reject',
    optional: true,
  });
  if (reason !== undefined) decide(request, { verdict: 'reject', reason: reason || undefined });
}

export function DecisionButtons({
  request,
  label = 'Apply',
}: {
  request: ApprovalRequest;
  label?: string;
}): ReactNode {
  const apply = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const shownAt = performance.now();
    function onKeyDown(event: KeyboardEvent): void {
      if (
        !matchesShortcut(event, APPLY_SHORTCUT) ||
        event.repeat ||
        hasOpenLayer() ||
        isTypingElsewhere(event)
      )
        return;
      if (!apply.current?.checkVisibility()) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (event.timeStamp - shownAt > UNSEEN_MS) apply.current.click();
    }
    addEventListener('keydown', onKeyDown, { capture: true });
    return () => {
      removeEventListener('keydown', onKeyDown, { capture: true });
      // The focus has gone with the buttons or the diff.
      if (document.activeElement === document.body) focusPart('composer');
    };
  }, []);
  return (
    <div className="decision row">
      {APPROVAL_CONTROLS.map(({ id, component: Control }) => (
        <Boundary key={id} quiet>
          <Control request={request} decide={(answer) => decide(request, answer)} />
        </Boundary>
      ))}
      <Button onClick={() => attempt(reject(request))}>{request.sessionId ? 'Reject…' : 'Reject'}</Button>
      <Button
        ref={apply}
        variant="primary"
        shortcut={APPLY_SHORTCUT}
        // The second half of a double click would approve whatever came next.
        onClick={({ detail: clicks }) => clicks < 2 && decide(request, { verdict: 'apply' })}
      >
        {label}
      </Button>
    </div>
  );
}
