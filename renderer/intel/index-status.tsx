import { CircleAlert } from 'lucide-react';
import { useState, type MouseEvent, type ReactNode } from 'react';
import type { IndexStatus as Status } from '../../shared/protocol/analysis.ts';
import { plural } from '../../shared/text.ts';
import { host } from '../host/client.ts';
import { useCall, useHostEvent } from '../host/use-call.ts';
import { showMenu, Spinner, StatusItem } from '../ui/index.ts';
import { useWorkspace } from '../workspace/store.ts';
import { describeSkipped, showGaps } from './gaps.tsx';

/** Asking for the status starts the index, which can wait until the window is drawn. */
const START_DELAY_MS = 800;

function describe({ state, progress, skipped }: Status): string {
  if (state === 'indexing')
    return progress?.total ? `Indexing ${progress.done ?? 0} of ${progress.total}` : 'Indexing';
  if (state === 'ready')
    return skipped.length > 0 ? `Index up to date, ${skipped.length} skipped` : 'Index up to date';
  return state === 'stopped' ? 'Index stopped' : 'Index failed';
}

function ProjectIndexStatus(): ReactNode {
  const { data: first } = useCall('analysis/status', {}, { delay: START_DELAY_MS });
  const [latest, setLatest] = useState<Status>();
  useHostEvent('analysis/status-changed', setLatest);
  const status = latest ?? first;
  if (!status) return null;
  const { state, files, skipped, error } = status;
  const isOn = state === 'indexing' || state === 'ready';

  function showActions(event: MouseEvent<HTMLElement>): void {
    const list = {
      label: `Show ${plural(skipped.length, 'skipped file')}`,
      run: () => showGaps(describeSkipped(skipped)),
    };
    const toggle = {
      label: isOn ? 'Stop indexing' : 'Start indexing',
      run: () => host.call('analysis/set-indexing', { on: !isOn }),
    };
    showMenu(event, skipped.length > 0 ? [list, toggle] : [toggle]);
  }

  return (
    <StatusItem
      icon={state === 'failed' ? CircleAlert : undefined}
      tone={state === 'failed' ? 'danger' : undefined}
      title={error ?? plural(files, 'source file')}
      onClick={showActions}
    >
      {state === 'indexing' && <Spinner />}
      {describe(status)}
    </StatusItem>
  );
}

export function IndexStatus(): ReactNode {
  const id = useWorkspace(({ workspace }) => workspace?.id);
  return id && <ProjectIndexStatus key={id} />;
}
