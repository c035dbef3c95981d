/** From a change set to the steps that write it. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { ChangeSet } from '../../contracts/change-set.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import type { Blobs } from '../../store/blobs.ts';
import type { PathState, Step } from '../../store/changes.ts';
import { hasSameContent, readPathState } from './path-state.ts';

const WRITE_BITS = 0o222;

function listMissingFolders(folder: string): string[] {
  return existsSync(folder) || folder === path.dirname(folder)
    ? []
    : [folder, ...listMissingFolders(path.dirname(folder))];
}

export function storeBytes(bytes: Buffer | null, blobs: Blobs, mode?: number): PathState {
  return bytes && { kind: 'file', hash: blobs.put(bytes), mode };
}

export function planSteps({ files, folders = [] }: ChangeSet, blobs: Blobs, workspace: Workspace): Step[] {
  const steps = files.map((file): Step => {
    const current = readPathState(file.path);
    const label = workspace.label(file.path);
    if (
      !hasSameContent(current, storeBytes(file.before, blobs)) ||
      resolveRealPath(file.path) !== file.path
    ) {
      throw new LatheError(
        `Nothing was written: ${label} changed on disk after this edit was prepared. Read it again and redo the edit.`,
        { code: 'stale' },
      );
    }
    const mode = current?.kind === 'file' ? current.mode : undefined;
    if (file.after && mode !== undefined && (mode & WRITE_BITS) === 0) {
      throw new LatheError(`Nothing was written: ${label} is read-only. Make it writable first.`, {
        code: 'read-only',
      });
    }
    return { path: file.path, before: current, after: storeBytes(file.after, blobs, mode ?? file.mode) };
  });
  const parents = files.filter((file) => file.after).map((file) => path.dirname(file.path));
  const missing = new Set([...folders, ...parents].flatMap(listMissingFolders));
  return [
    ...steps,
    ...[...missing].map((folder): Step => ({ path: folder, before: null, after: { kind: 'folder' } })),
  ];
}
