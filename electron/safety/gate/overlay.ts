import { LatheError } from '../../../shared/errors.ts';
import type { ChangeSet, FileChange, FileView } from '../../contracts/change-set.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { hashBytes, readBytes } from '../../files/read.ts';
import type { SeenFiles } from '../../store/seen-files.ts';

/** The edits of one model reply, stacked in memory until they are settled as one change set. */
export interface Overlay {
  view: Omit<FileView, 'mayRead'>;
  /** Refuses edits to a file that has changed since the caller last saw it. */
  stack(edits: ChangeSet): void;
  /** Empties the overlay, and returns its net effect. */
  take(): Required<ChangeSet>;
}

export function isUnchanged({ before, after }: FileChange): boolean {
  return before && after ? before.equals(after) : before === after;
}

export function createOverlay(workspace: Workspace, seenFiles?: SeenFiles): Overlay {
  const changes = new Map<string, FileChange>();
  const pending = new Map<string, Buffer | null>();
  const folders = new Set<string>();

  function refuseIfStale({ path, before }: FileChange): void {
    const seen = changes.has(path) ? undefined : seenFiles?.get(path);
    if (!seen || !before || seen === hashBytes(before)) return;
    throw new LatheError(
      `${workspace.label(path)} has changed since you last read it. Read it again, then redo the edit.`,
      {
        code: 'stale',
      },
    );
  }

  return {
    view: {
      pending,
      read: async (path) => (pending.has(path) ? (pending.get(path) ?? null) : readBytes(path)),
      markSeen(path, bytes) {
        if (!pending.has(path)) seenFiles?.set(path, hashBytes(bytes));
      },
    },
    stack(edits) {
      edits.files.forEach(refuseIfStale);
      for (const file of edits.files) {
        const earlier = changes.get(file.path);
        changes.set(
          file.path,
          earlier ? { ...file, before: earlier.before, mode: file.mode ?? earlier.mode } : file,
        );
        pending.set(file.path, file.after);
      }
      for (const folder of edits.folders ?? []) folders.add(folder);
    },
    take() {
      const changeSet = {
        files: [...changes.values()].filter((file) => !isUnchanged(file)),
        folders: [...folders],
      };
      changes.clear();
      pending.clear();
      folders.clear();
      return changeSet;
    },
  };
}
