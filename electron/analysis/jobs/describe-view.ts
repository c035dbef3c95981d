import { LatheError } from '../../../shared/errors.ts';
import type { FileView } from '../../contracts/change-set.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { listFiles } from '../../files/ripgrep.ts';
import { decodeText, isBinary } from '../../files/text.ts';
import { isInside } from '../../files/workspace.ts';
import type { ViewDescription } from '../index/project-view.ts';

const MAX_FILES = 200_000;

/** Which files a job sees. With none of these it sees every root of the workspace. Paths are absolute. */
export interface ViewOptions {
  /** A folder that the caller named. It is listed even if it is ignored; one outside the workspace, alone. */
  folder?: string;
  /** Lists nothing but `folder`, for a job that follows no imports. */
  onlyFolder?: true;
  /** Files that the caller named, which are readable even if they are ignored or outside the workspace. */
  include?: string[];
  /** Texts that stand in for the disk's and for pending edits; null for a file that is absent. */
  overlay?: ReadonlyMap<string, string | null>;
  /** Lists nothing from the disk, for a job that is given its code as text or in `include`. */
  standalone?: true;
  /** What `listProject` gave, from a caller that watches the disk and knows that it still holds. */
  listing?: string[];
}

export interface ViewSources {
  workspace: Workspace;
  files?: Pick<FileView, 'pending' | 'mayRead'>;
  signal: AbortSignal;
}

async function listFolder(folder: string, { files, signal }: ViewSources): Promise<string[]> {
  const options = { accept: files?.mayRead, overlay: files?.pending, limit: MAX_FILES, signal };
  const { paths, truncated } = await listFiles(folder, { ...options, unsorted: true });
  if (!truncated) return paths;
  throw new LatheError(
    `${folder} holds more than ${MAX_FILES} files that are not ignored. Open a smaller folder, or add a .gitignore.`,
    { code: 'limit' },
  );
}

export async function listProject(
  sources: ViewSources,
  { folder, onlyFolder }: ViewOptions = {},
): Promise<string[]> {
  const { workspace } = sources;
  if (folder && (onlyFolder || !workspace.rootOf(folder))) return listFolder(folder, sources);
  const lists = workspace.roots.map(({ path }) =>
    listFolder(path, sources).catch((error: unknown) => {
      // Another root may be on a disk that is not plugged in.
      if (path !== workspace.root && error instanceof LatheError && error.code === 'not-found') return [];
      throw error;
    }),
  );
  const listed = (await Promise.all(lists)).flat();
  if (!folder || listed.some((file) => isInside(folder, file))) return listed;
  return listed.concat(await listFolder(folder, sources));
}

export async function describeView(sources: ViewSources, options: ViewOptions): Promise<ViewDescription> {
  const { workspace, files } = sources;
  const { folder, include = [] } = options;
  const listed = options.standalone ? [] : (options.listing ?? (await listProject(sources, options)));
  const overlay = new Map<string, string | null>();
  for (const [file, bytes] of files?.pending ?? []) {
    if (!include.includes(file) && !listed.includes(file)) continue;
    overlay.set(file, bytes && !isBinary(bytes) ? decodeText(bytes).text : null);
  }
  for (const [file, text] of options.overlay ?? []) overlay.set(file, text);
  const workspaceRoots = workspace.roots.map(({ path }) => path);
  return {
    workspaceRoots: [workspace.root, ...workspaceRoots.filter((root) => root !== workspace.root)],
    outsideRoot: folder && !workspace.rootOf(folder) ? folder : undefined,
    files: listed.concat(include),
    overlay,
  };
}
