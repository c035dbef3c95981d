import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { describeError, errorCode } from '../../shared/errors.ts';
import { Button, IconButton, type Tone } from './controls.tsx';
import { Spinner } from './states.tsx';

interface ToastOptions {
  /** A warning or an error stays until it is dismissed. */
  tone?: Tone;
  /** It has a spinner, and stays. */
  isBusy?: boolean;
  action?: { label: string; run(this: void): unknown };
}

const SHOWN_MS = 6000;
/** Work that ends sooner than this shows no progress. */
const QUICK_MS = 300;
const MAX_TOASTS = 4;

const useToasts = create<{ toasts: (ToastOptions & { text: string })[] }>(() => ({ toasts: [] }));

function dismiss(text: string): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other.text !== text) }));
}

export function toast(text: string, options: ToastOptions = {}): void {
  const shown = { ...options, text };
  dismiss(text);
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, shown].slice(-MAX_TOASTS) }));
  if (options.isBusy || options.tone === 'danger' || options.tone === 'warning') return;
  // The same words may have been shown again since, and then have their own time.
  setTimeout(() => useToasts.getState().toasts.includes(shown) && dismiss(text), SHOWN_MS);
}

/** Says that work is under way, until the returned function is called. */
export function showProgress(text: string, cancel: () => void): () => void {
  const timer = setTimeout(
    () => toast(text, { isBusy: true, action: { label: 'Cancel', run: cancel } }),
    QUICK_MS,
  );
  return () => {
    clearTimeout(timer);
    dismiss(text);
  };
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
      {toasts.map(({ text, tone = 'accent', isBusy, action }) => (
        <div
          key={text}
          className="toast row"
          role={tone === 'danger' ? 'alert' : 'status'}
          style={{ borderLeftColor: `var(--${tone})` }}
        >
          {isBusy && <Spinner />}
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
