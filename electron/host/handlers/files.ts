import { resolve } from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { fileCalls } from '../../../shared/protocol/files.ts';
import { hashBytes, MAX_FILE_BYTES, readBytes } from '../../files/read.ts';
import { decodeText, isBinary, rewriteText } from '../../files/text.ts';
import { writeFileSafely } from '../../files/write.ts';
import { storeBytes } from '../../safety/changes/plan-steps.ts';
import type { HostServices } from '../services.ts';

// Browsing and watching are imported on first use, because a one-shot command never needs them.

export function fileHandlers({ project, events, store }: HostServices): Handlers<typeof fileCalls> {
  return {
    async 'files/list'(params, signal) {
      const [{ listFolder }, { watchDisk }] = await Promise.all([
        import('../browse.ts'),
        import('../disk-watch.ts'),
      ]);
      const opened = project();
      await watchDisk(opened, events).ready();
      // Links are left as spelt, so that every row of the tree lies under its parent.
      return listFolder(resolve(opened.workspace.root, params.path), signal);
    },
    async 'files/read'(params) {
      const { workspace } = project();
      const path = workspace.resolve(params.path);
      const bytes = await readBytes(path);
      if (!bytes) throw new LatheError(`${workspace.label(path)} does not exist.`, { code: 'not-found' });
      if (isBinary(bytes))
        throw new LatheError(`${workspace.label(path)} is a binary file, not text.`, { code: 'binary' });
      return { path, hash: hashBytes(bytes), ...decodeText(bytes) };
    },
    async 'files/save'(params) {
      const { workspace } = project();
      const path = workspace.resolve(params.path);
      const before = await readBytes(path);
      if (params.hash !== undefined && params.hash !== (before && hashBytes(before))) {
        const fate = before ? 'has changed on disk' : 'has been deleted';
        throw new LatheError(`${workspace.label(path)} ${fate} since it was opened.`, { code: 'stale' });
      }
      const after = rewriteText(before, params.text.replaceAll('\r\n', '\n'));
      if (after.length > MAX_FILE_BYTES) {
        throw new LatheError(`${workspace.label(path)} would be too large for Lathe to open again.`, {
          code: 'too-large',
        });
      }
      if (!before?.equals(after)) {
        writeFileSafely(path, after);
        store.changes.noteWrites([
          { path, before: storeBytes(before, store.blobs), after: storeBytes(after, store.blobs) },
        ]);
      }
      return { hash: hashBytes(after) };
    },
    async 'files/find'({ query, limit }) {
      const { watchDisk } = await import('../disk-watch.ts');
      const { ready, finder } = watchDisk(project(), events);
      if (!(await ready())) finder.invalidate();
      return finder.find(query, limit);
    },
    async 'files/search'(params, signal) {
      const { searchWorkspace } = await import('../browse.ts');
      return searchWorkspace(project().workspace, params, signal);
    },
  };
}
