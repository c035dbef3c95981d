import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { describeError, errorCode } from '../../shared/errors.ts';
import { Button, IconButton, type Tone } from './controls.tsx';

interface ToastOptions {
  /** A warning or an error stays until it is dismissed. */
  tone?: Tone;
  action?: { label: string; run(this: void): unknown };
}

const SHOWN_MS = 6000;
const MAX_TOASTS = 4;

const useToasts = create<{ toasts: (ToastOptions & { text: string })[] }>(() => ({ toasts: [] }));

function dismiss(text: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.text !== text) }));
}

export function toast(text: string, options: ToastOptions = {}): void {
  const shown = { ...options, text };
  dismiss(text);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, shown].slice(-MAX_TOASTS) }));
  if (options.tone === 'danger' || options.tone === 'warning') return;
  // The same words may have been shown again since, and then have their own time.
  setTimeout(() => useToasts.getState().toasts.includes(shown) && dismiss(text), SHOWN_MS);
}

/** For work that nothing waits on: its failure becomes a toast. */
export function attempt(work: unknown): void {
  Promise.resolve(work).catch((error: unknown) => {
    if (errorCode(error) !== 'cancelled') toast(describeError(error), { tone: 'danger' });
  });
}

export function Toasts(): ReactNode {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map(({ text, tone = 'accent', action }) => (
        <div
          key={text}
          className="toast row"
          role={tone === 'danger' ? 'alert' : 'status'}
          style={{ borderLeftColor: `var(--${tone})` }}
        >
          <span className="grow">{text}</span>
          {action && (
            <Button
              small
              onClick={() => {
                dismiss(text);
                attempt(action.run());
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(text)} />
        </div>
      ))}
    </div>
  );
}
