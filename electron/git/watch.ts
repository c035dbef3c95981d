import { type FSWatcher, watch } from 'node:fs';
import { normalize } from 'node:path';
import { isInside } from '../files/workspace.ts';
import { readGit, requireOutput } from './run.ts';

/**
 * A linked work tree, a submodule or a subfolder keeps its HEAD and index outside `root`, where a watch of
 * `root` does not reach. Undefined when there is no such place, or it cannot be watched.
 */
export async function watchOutsideGitFolder(
  root: string,
  onChange: () => void,
): Promise<FSWatcher | undefined> {
  try {
    const folder = normalize(
      requireOutput(await readGit(root, ['rev-parse', '--absolute-git-dir'])).trimEnd(),
    );
    return isInside(root, folder) ? undefined : watch(folder, onChange).on('error', () => {});
  } catch {
    return undefined;
  }
}
