/** Makes what a command does to the workspace a change like any other. */
import { describeError } from '../../../shared/errors.ts';
import type { ChangeInfo } from '../../../shared/protocol/changes.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { Store } from '../../store/store.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import { subtractKnownWrites } from './attribute.ts';
import type { ChangeLog } from './change-log.ts';
import { nameFiles } from './present.ts';

const TITLE_LENGTH = 100;
const MAX_NAMED = 20;

export interface WatchedCommand {
  /** Records what has changed since it began. Undefined when nothing has. */
  finish(this: void): Promise<ChangeInfo | undefined>;
  /** Records nothing. */
  drop(this: void): void;
}

/** Neither it nor `finish` throws: a command runs even where it cannot be undone, and `warn` is told. */
export type WatchCommand = (
  command: string,
  sessionId: string | undefined,
  warn: (text: string) => void,
) => Promise<WatchedCommand | undefined>;

interface Dependencies {
  store: Store;
  workspace: Workspace;
  changes: ChangeLog;
  checkpoints: Checkpoints;
  maxBytes(this: void): number;
}

export function createCommandWatcher({
  store,
  workspace,
  changes,
  checkpoints,
  maxBytes,
}: Dependencies): WatchCommand {
  return async (command, sessionId, warn) => {
    function giveUp(error: unknown): undefined {
      warn(
        `What this command changed cannot be undone, because its checkpoint failed. ${describeError(error)}`,
      );
    }
    const since = store.changes.countWrites();
    const checkpoint = await checkpoints.begin(workspace.roots.map((root) => root.path)).catch(giveUp);
    if (!checkpoint) return undefined;

    const record = async (): Promise<ChangeInfo | undefined> => {
      const { steps, lost, unwatched } = await checkpoint.finish(maxBytes());
      const { own, mixed } = subtractKnownWrites(steps, store.changes.listWrites(since), store.blobs);
      const missed = [...lost, ...mixed];
      if (missed.length > 0)
        warn(`Undo does not cover what changed in ${nameFiles(missed, workspace, MAX_NAMED)}.`);
      if (own.length === 0) return undefined;
      const notCovered = [...missed, ...unwatched].slice(0, MAX_NAMED).map(workspace.label);
      return changes.record({
        sessionId,
        title: `Run ${abbreviate(command, TITLE_LENGTH)}`,
        steps: own,
        notCovered,
      });
    };
    return { drop: checkpoint.drop, finish: () => record().catch(giveUp) };
  };
}
