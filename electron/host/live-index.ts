/** Keeps a project's index up to date with the disk, and tells the window how far it has got. */
import type { IndexStatus } from '../../shared/protocol/analysis.ts';
import { describeError } from '../../shared/errors.ts';
import { listProject } from '../analysis/jobs/describe-view.ts';
import { watchDisk } from './disk-watch.ts';
import type { EventLog } from './events.ts';
import type { Project } from './services.ts';

/** The first index of a very large project takes minutes. */
const BUDGET_SECONDS = 1800;

export interface LiveIndex {
  status(this: void): IndexStatus;
  setIndexing(this: void, on: boolean): void;
  /** The project's files, if nothing has changed since they were listed. It saves the editor's calls a walk. */
  listing(this: void): string[] | undefined;
}

/** Lasts until the project closes. */
export function followIndex(project: Project, events: EventLog): LiveIndex {
  let status: IndexStatus = { state: 'indexing', files: 0, skipped: [] };
  let controller: AbortController | undefined;
  let isRunning = false;
  let isStale = false;
  let isWatched = false;
  let listing: string[] | undefined;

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
      listing = await listProject({ workspace: project.workspace, signal });
      const { files, skipped } = await project.analysis.run(
        'indexProject',
        {},
        { signal },
        { listing, onProgress, seconds: BUDGET_SECONDS },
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
      listing = undefined;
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
  void watchDisk(project, events)
    .ready()
    .then((ready) => {
      isWatched = ready;
      return refresh();
    });
  return { status: () => status, setIndexing, listing: () => (isWatched && !isStale ? listing : undefined) };
}
