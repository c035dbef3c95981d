import { readdir } from 'node:fs/promises';
import type { AsyncSubscription, BackendType, Event } from '@parcel/watcher';
import { DEPENDENCY_FOLDERS } from './globs.ts';

const BATCH_MILLISECONDS = 75;
const RENEW_MILLISECONDS = 300;
const MAX_BATCH_PATHS = 2000;

/** Named, because the default first tries to start Watchman. */
const BACKENDS: Partial<Record<NodeJS.Platform, BackendType>> = {
  darwin: 'fs-events',
  linux: 'inotify',
  win32: 'windows',
};

const UNWATCHED_NAMES = [...DEPENDENCY_FOLDERS, '.git/objects', '.git/lfs', '.git/logs']
  .map((name) => name.replaceAll('.', '\\.').replaceAll('/', '[\\\\/]'))
  .join('|');
/** What is inside those folders, though not the folders themselves; and the temporary file of a save. */
const UNWATCHED = new RegExp(`(^|[\\\\/])((${UNWATCHED_NAMES})[\\\\/]|\\.lathe-\\w+\\.tmp$)`);

/** Absolute paths that were made, changed or removed, `.git` included. Empty when anything may have been. */
export type WatchListener = (paths: string[]) => void;

export interface Watch {
  /** False when the folder cannot be watched, as when the system's limit is reached. Never rejects. */
  ready: Promise<boolean>;
  stop(this: void): Promise<void>;
}

interface SharedWatch extends Watch {
  listeners: Set<WatchListener>;
}

/** A subscription costs a walk of the tree and a kernel watch for each folder, so a process has one per root. */
const watches = new Map<string, SharedWatch>();

async function hasSubfolders(path: string): Promise<boolean> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  return entries.some((entry) => entry.isDirectory());
}

function startWatch(root: string): SharedWatch {
  const listeners = new Set<WatchListener>();
  const changed = new Set<string>();
  let lostTrack = false;
  let timer: NodeJS.Timeout | undefined;
  let renewal: NodeJS.Timeout | undefined;
  let stopped = false;

  const flush = (): void => {
    const paths = lostTrack || changed.size > MAX_BATCH_PATHS ? [] : [...changed];
    changed.clear();
    lostTrack = false;
    timer = undefined;
    for (const listener of listeners) listener(paths);
  };
  const report = (paths: string[] | 'everything'): void => {
    if (stopped) return;
    if (paths === 'everything') lostTrack = true;
    else for (const path of paths) changed.add(path);
    timer ??= setTimeout(flush, BATCH_MILLISECONDS);
  };
  const unsubscribe = async (previous?: AsyncSubscription): Promise<void> =>
    previous?.unsubscribe().catch(() => {});
  const renew = (): void => {
    renewal = undefined;
    subscription = subscription.then(unsubscribe).then(subscribe);
    void subscription.then(() => report('everything'));
  };
  // On Linux a new folder is watched, but not the folders that were already in it (`mkdir -p`, a checkout).
  const renewIfNested = async (events: Event[]): Promise<void> => {
    for (const { type, path } of events) {
      if (stopped || renewal) return;
      if (type === 'create' && (await hasSubfolders(path)) && !stopped)
        renewal ??= setTimeout(renew, RENEW_MILLISECONDS);
    }
  };
  const record = (error: Error | null, events: Event[]): void => {
    report(error ? 'everything' : events.map((event) => event.path));
    if (!error && process.platform === 'linux') void renewIfNested(events);
  };
  const subscribe = async (): Promise<AsyncSubscription | undefined> => {
    try {
      const { default: watcher } = await import('@parcel/watcher');
      return await watcher.subscribe(root, record, {
        ignore: [UNWATCHED],
        backend: BACKENDS[process.platform],
      });
    } catch {
      return undefined;
    }
  };
  let subscription = subscribe();
  return {
    listeners,
    ready: subscription.then(Boolean),
    async stop() {
      stopped = true;
      clearTimeout(timer);
      clearTimeout(renewal);
      await subscription.then(unsubscribe);
    },
  };
}

/** Reports changes under the real path `root` in batches. Keeps the process alive until it is stopped. */
export function watchFolder(root: string, listener: WatchListener): Watch {
  const shared = watches.get(root) ?? startWatch(root);
  watches.set(root, shared);
  const own: WatchListener = (paths) => listener(paths);
  shared.listeners.add(own);
  return {
    ready: shared.ready,
    async stop() {
      if (!shared.listeners.delete(own) || shared.listeners.size > 0) return;
      watches.delete(root);
      await shared.stop();
    },
  };
}
