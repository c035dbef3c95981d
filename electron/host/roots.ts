import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import type { Roots } from '../contracts/workspace.ts';
import { chooseAlias } from '../store/projects.ts';
import type { AppServices } from './services.ts';

/** A project's stored roots, followed by the folders that were named for this run only. */
export function createRoots(id: string, root: string, { store, events, extraFolders }: AppServices): Roots {
  function load(): RootInfo[] {
    const roots = store.projects.listRoots(id);
    for (const folder of extraFolders) {
      if (roots.every((known) => known.path !== folder)) {
        roots.push({ path: folder, alias: chooseAlias(path.basename(folder), roots) });
      }
    }
    return roots;
  }
  let current = load();

  function reload(): void {
    const loaded = load();
    if (JSON.stringify(loaded) === JSON.stringify(current)) return;
    current = loaded;
    events.emit('workspace/changed', { id, roots: loaded });
  }

  return {
    list: () => current,
    reload,
    add(draft) {
      const holder = load().find((other) => other.alias === draft.alias && other.path !== draft.path);
      if (holder)
        throw new LatheError(`The alias "${holder.alias}" already names ${holder.path}. Choose another.`);
      const added = store.projects.addRoot(id, draft);
      reload();
      return added;
    },
    remove(folder) {
      if (folder === root)
        throw new LatheError("The project's own folder cannot be removed. Open another project instead.");
      if (extraFolders.includes(folder))
        throw new LatheError(`${folder} was named at start, and stays until Lathe stops.`);
      store.projects.removeRoot(id, folder);
      reload();
    },
  };
}
