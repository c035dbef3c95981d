import { lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { errorCode, LatheError } from '../../shared/errors.ts';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import type { Workspace } from '../contracts/workspace.ts';

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);
}

function readLink(file: string): string | undefined {
  try {
    return lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined;
  } catch {
    return undefined;
  }
}

/** Where a write to the absolute path `file` would land, whether or not it exists, even through a dangling link. */
export function resolveRealPath(file: string): string {
  try {
    // Many paths that are asked about do not exist, and an exception costs far more than looking first.
    if (statSync(file, { throwIfNoEntry: false })) return realpathSync.native(file);
  } catch (error) {
    if (errorCode(error) === 'ELOOP') throw error;
  }
  if (path.dirname(file) === file) return file;
  const parent = resolveRealPath(path.dirname(file));
  const child = path.join(parent, path.basename(file));
  const target = readLink(child);
  return target === undefined ? child : resolveRealPath(joinUnresolved(parent, target));
}

/** Unlike `path.resolve` this keeps `..`, which after a link means the parent of the link's target. */
function joinUnresolved(base: string, file: string): string {
  return path.isAbsolute(file) ? file : `${base}${path.sep}${file}`;
}

/** `getRoots` is asked each time, so the workspace follows folders being added and removed. */
export function createWorkspace(
  root: string,
  getRoots?: () => readonly RootInfo[],
  origin = root,
): Workspace {
  const roots = getRoots ?? (() => [{ path: root, alias: path.basename(root) }]);
  const rootOf = (file: string): RootInfo | undefined =>
    roots()
      .filter((candidate) => isInside(candidate.path, file))
      .sort((a, b) => b.path.length - a.path.length)[0];
  return {
    root,
    origin,
    get roots() {
      return roots();
    },
    rootOf,
    resolve(file) {
      if (file.includes('\0')) throw new LatheError('A path cannot contain a NUL character.');
      const expanded = file.replace(/^~(?=$|[\\/])/, () => homedir());
      return resolveRealPath(joinUnresolved(root, expanded));
    },
    label(file) {
      const spelling = rootOf(file) ? path.relative(root, file) || '.' : file;
      return spelling.split(path.sep).join('/');
    },
  };
}

/** What is hidden in a worktree has to stay hidden in the project that it came from. */
export function includeOrigin(workspace: Workspace): Workspace {
  const { root, origin } = workspace;
  return origin === root
    ? workspace
    : createWorkspace(root, () => [...workspace.roots, { path: origin, alias: '' }]);
}

/** The real path of a folder that the user named. */
export function resolveFolder(given: string): string {
  const folder = realpathSync.native(path.resolve(given));
  if (!statSync(folder).isDirectory())
    throw new LatheError(`${given} is a file. Open the folder that holds it.`, { code: 'not-a-folder' });
  return folder;
}
