/** Keeps a project's index up to date with the disk, and tells the window how far it has got. */
import type { IndexStatus } from '../../shared/protocol/analysis.ts';
import { describeError } from '../../shared/errors.ts';
import { watchDisk } from './disk-watch.ts';
import type { EventLog } from './events.ts';
import type { Project } from './services.ts';

/** The first index of a very large project takes minutes. */
const BUDGET_SECONDS = 1800;

export interface LiveIndex {
  status(this: void): IndexStatus;
  setIndexing(this: void, on: boolean): void;
}

function start(project: Project, events: EventLog): LiveIndex {
  let status: IndexStatus = { state: 'indexing', files: 0, skipped: [] };
  let controller: AbortController | undefined;
  let isRunning = false;
  let isStale = false;

  function announce(change: Partial<IndexStatus>): void {
    status = { ...status, progress: undefined, error: undefined, ...change };
    events.emit('analysis/status-changed', status);
  }

  async function runOnce(signal: AbortSignal): Promise<void> {
    // One saved file is done before anyone could read that it had begun, so only a run that reports shows.
    const onProgress = (progress: IndexStatus['progress']): void => {
      if (!signal.aborted && (progress?.total ?? 0) > 1) announce({ state: 'indexing', progress });
    };
    try {
      const { files, skipped } = await project.analysis.run(
        'indexProject',
        {},
        { signal },
        { onProgress, seconds: BUDGET_SECONDS },
      );
      announce({ state: 'ready', files, skipped });
    } catch (error) {
      if (!signal.aborted) announce({ state: 'failed', error: describeError(error) });
    }
  }

  async function refresh(): Promise<void> {
    isStale = true;
    if (isRunning) return;
    isRunning = true;
    while (isStale && controller) {
      isStale = false;
      await runOnce(controller.signal);
    }
    isRunning = false;
  }

  function setIndexing(on: boolean): void {
    controller?.abort();
    controller = on ? new AbortController() : undefined;
    announce({ state: on ? 'indexing' : 'stopped' });
    void refresh();
  }

  const unsubscribe = events.subscribe(({ name }) => {
    if (name === 'files/changed' || name === 'workspace/changed') void refresh();
  });
  project.onClose(() => {
    unsubscribe();
    controller?.abort();
    controller = undefined;
  });
  controller = new AbortController();
  void watchDisk(project, events).ready().then(refresh);
  return { status: () => status, setIndexing };
}

const started = new WeakMap<Project, LiveIndex>();

/** Starts on the first call, and lasts until the project closes. */
export function followIndex(project: Project, events: EventLog): LiveIndex {
  const index = started.get(project) ?? start(project, events);
  started.set(project, index);
  return index;
}
