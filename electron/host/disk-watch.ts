/** Turns what happens on disk under a project's roots into events. */
import { setTimeout as delay } from 'node:timers/promises';
import type { Emit } from '../../shared/protocol/index.ts';
import { createFileFinder, type FileFinder } from '../files/finder.ts';
import { type Watch, watchFolder } from '../files/watch.ts';
import { watchOutsideGitFolder } from '../git/watch.ts';
import type { EventLog } from './events.ts';
import type { Project } from './services.ts';

/** Each `git/changed` costs a `git status`, so there are few of them. */
const GIT_BATCH_MILLISECONDS = 300;
/** A huge tree takes seconds to watch, and its listing should not wait for that. */
const MAX_WAIT_MILLISECONDS = 500;
const INSIDE_GIT = /[\\/]\.git([\\/]|$)/;

export interface DiskWatch {
  /** Waits a moment for every root to be watched, so that no change is missed. False when one cannot be. */
  ready(this: void): Promise<boolean>;
  finder: FileFinder;
}

function watchRoot(root: string, emit: Emit, onFilesChanged: () => void): Watch {
  let timer: NodeJS.Timeout | undefined;
  function announceGit(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      emit('git/changed', { root });
    }, GIT_BATCH_MILLISECONDS);
  }
  const git = watchOutsideGitFolder(root, announceGit);
  function announce(changed: string[]): void {
    announceGit();
    const paths = changed.filter((path) => !INSIDE_GIT.test(path.slice(root.length)));
    if (paths.length === 0 && changed.length > 0) return;
    onFilesChanged();
    emit('files/changed', { paths });
  }
  const files = watchFolder(root, announce);
  const watching = git.then(() => files.ready);
  let stopped = false;
  function stopWaiting(): boolean {
    // What changes between now and the start of the watch goes unseen, so all is refreshed then.
    void watching.then(() => stopped || announce([]));
    return true;
  }
  const late = delay(MAX_WAIT_MILLISECONDS, undefined, { ref: false });
  return {
    ready: Promise.race([watching, late]).then((isWatched) => isWatched ?? stopWaiting()),
    async stop() {
      stopped = true;
      await files.stop();
      (await git)?.close();
      clearTimeout(timer);
    },
  };
}

function startWatching(project: Project, events: EventLog): DiskWatch {
  const finder = createFileFinder(project.workspace);
  const watches = new Map<string, Watch>();

  function followRoots(): void {
    const roots = project.workspace.roots.map((root) => root.path);
    for (const [root, watch] of watches) {
      if (!roots.includes(root) && watches.delete(root)) void watch.stop();
    }
    for (const root of roots) {
      if (!watches.has(root)) watches.set(root, watchRoot(root, events.emit, finder.invalidate));
    }
    finder.invalidate();
  }

  followRoots();
  const unsubscribe = events.subscribe(({ name }) => {
    if (name === 'workspace/changed') followRoots();
  });
  project.onClose(async () => {
    unsubscribe();
    await Promise.all([...watches.values()].map((watch) => watch.stop()));
  });
  return {
    finder,
    ready: async () => (await Promise.all([...watches.values()].map((watch) => watch.ready))).every(Boolean),
  };
}

const started = new WeakMap<Project, DiskWatch>();

/** Starts on the first call, and lasts until the project closes. */
export function watchDisk(project: Project, events: EventLog): DiskWatch {
  const watch = started.get(project) ?? startWatching(project, events);
  started.set(project, watch);
  return watch;
}
