import { CircleAlert, LoaderCircle, RefreshCw, type LucideIcon } from 'lucide-react';
import { Component, Suspense, type ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { Task } from '../host/use-call.ts';
import { Button, IconButton } from './controls.tsx';

export function Spinner(): ReactNode {
  return <LoaderCircle className="spinner" />;
}

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="state">
      {Icon && <Icon className="state-icon" />}
      <h2>{title}</h2>
      {children && <div className="muted">{children}</div>}
      {action}
    </div>
  );
}

export function LoadingState({
  label = 'Loading…',
  onCancel,
}: {
  label?: string;
  onCancel?: () => void;
}): ReactNode {
  return (
    <div className="state loading" role="status">
      <span className="row muted">
        <Spinner />
        {label}
      </span>
      {onCancel && (
        <Button small onClick={onCancel}>
          Cancel
        </Button>
      )}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => void }): ReactNode {
  return (
    <div className="state" role="alert">
      <CircleAlert className="state-icon tone-warning" />
      <div className="state-error">{describeError(error)}</div>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
    </div>
  );
}

export function ReloadButton({ task, label }: { task: Task<unknown>; label: string }): ReactNode {
  return (
    <IconButton
      icon={task.loading ? LoaderCircle : RefreshCw}
      className={task.loading ? 'busy' : ''}
      label={label}
      aria-disabled={task.loading}
      onClick={task.loading ? undefined : task.reload}
    />
  );
}

interface LoadedProps<Data> {
  task: Task<Data>;
  label?: string;
  children(this: void, data: Data): ReactNode;
}

/** A task's data once there is some, and until then its loading or error state. */
export function Loaded<Data>({ task, label, children }: LoadedProps<Data>): ReactNode {
  if (task.error !== undefined) return <ErrorState error={task.error} onRetry={task.reload} />;
  if (task.data !== undefined) return children(task.data);
  return task.loading && <LoadingState label={label} onCancel={task.cancel} />;
}

/** Holds a part that loads lazily, and keeps a fault in it from blanking the window. */
export class Boundary extends Component<{ children: ReactNode; quiet?: boolean }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: describeError(error) };
  }

  override render(): ReactNode {
    const { children, quiet } = this.props;
    const { error } = this.state;
    if (error === undefined) return <Suspense fallback={!quiet && <LoadingState />}>{children}</Suspense>;
    if (quiet) return <CircleAlert className="tone-warning" aria-label={error} />;
    return <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
  }
}
