import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { describeError } from '../../../shared/errors.ts';
import { openBlobs } from '../../store/blobs.ts';
import type { Step } from '../../store/changes.ts';
import { isDamage } from '../../store/sqlite.ts';
import { compareSnapshots, type Difference } from './compare.ts';
import type { Snapshot } from './listing.ts';
import type { Reply, Request, WorkerSetup } from './messages.ts';
import { deleteMirror, type Mirror, openMirror } from './mirror.ts';
import { prune } from './prune.ts';
import { takeSnapshot, wasMovedSince } from './scan.ts';

const PRUNE_EVERY_MS = 86_400_000;
/** A command that stores more than this share of the limit has the store pruned at once. */
const PRUNE_AFTER_SHARE = 1 / 1000;

interface Begun {
  roots: string[];
  snapshot: Snapshot;
  time: number;
}

const { home, projectId } = workerData as WorkerSetup;
const mirrorFile = path.join(home, 'checkpoints', `${projectId}.db`);
const blobs = openBlobs(path.join(home, 'blobs'));
const open = new Map<number, Begun>();
let opened: Mirror | undefined;

function scan(mirror: Mirror, roots: string[]): Promise<Snapshot> {
  return takeSnapshot({ roots, home, previous: mirror.load(), keep: mirror.keep });
}

function pruneIfDue(storedBytes: number, maxBytes: number): void {
  const marker = path.join(home, 'checkpoints', 'pruned');
  const prunedAt = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (storedBytes < maxBytes * PRUNE_AFTER_SHARE && prunedAt > Date.now() - PRUNE_EVERY_MS) return;
  writeFileSync(marker, '');
  prune(home, Math.max(0, maxBytes - storedBytes));
}

async function finish(
  mirror: Mirror,
  { roots, snapshot, time }: Begun,
  maxBytes: number,
): Promise<Difference> {
  const after = await scan(mirror, roots);
  mirror.save(after);
  const { steps, lost, unwatched } = compareSnapshots(snapshot, after, roots, home, (file) =>
    wasMovedSince(file, time),
  );
  const hashesOf = ({ before, after: later }: Step): string[] =>
    [before, later].flatMap((state) => (state?.kind === 'file' ? [state.hash] : []));
  // Pruning goes first, since no row refers to the new bodies yet.
  pruneIfDue(mirror.measure(steps.flatMap(hashesOf)), maxBytes);
  function copyBody(hash: string): boolean {
    const bytes = mirror.read(hash);
    return bytes !== undefined && blobs.put(bytes) === hash;
  }
  const missing = new Set(steps.filter((step) => !hashesOf(step).every(copyBody)));
  return {
    steps: steps.filter((step) => !missing.has(step)),
    lost: [...lost, ...[...missing].map((step) => step.path)],
    unwatched,
  };
}

async function answer(request: Request): Promise<Difference | undefined> {
  const begun = open.get(request.checkpoint);
  open.delete(request.checkpoint);
  const mirror = (opened ??= openMirror(mirrorFile));
  if (request.kind === 'finish') return begun && finish(mirror, begun, request.maxBytes);
  if (request.kind === 'begin') {
    const snapshot = await scan(mirror, request.roots);
    mirror.save(snapshot);
    open.set(request.checkpoint, { roots: request.roots, snapshot, time: Date.now() });
  }
  return undefined;
}

async function respond(request: Request): Promise<void> {
  let reply: Reply;
  try {
    reply = { difference: await answer(request) };
  } catch (error) {
    if (isDamage(error)) {
      deleteMirror(mirrorFile);
      opened = undefined;
    }
    reply = { failure: describeError(error) };
  }
  parentPort?.postMessage(reply);
}

let queue = Promise.resolve();
parentPort?.on('message', (request: Request) => {
  queue = queue.then(() => respond(request));
});
