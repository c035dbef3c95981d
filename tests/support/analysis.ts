import path from 'node:path';
import { NO_CACHE } from '../../electron/analysis/index/cache.ts';
import { createLibrary } from '../../electron/analysis/index/library.ts';
import { createProjectView } from '../../electron/analysis/index/project-view.ts';
import type { JobContext } from '../../electron/analysis/jobs/job.ts';
import { startParser } from '../../electron/analysis/languages/grammars.ts';
import { listFiles } from '../../electron/files/ripgrep.ts';

const CONTROLS = { progress() {}, checkCancelled() {}, isOutOfTime: () => false };

/** A project that exists only in memory, under `/project`, for running analyses without a worker. */
export async function viewOf(texts: Record<string, string>, root = path.resolve('/project')) {
  await startParser();
  const overlay = new Map(Object.entries(texts).map(([name, text]) => [path.join(root, name), text]));
  return createProjectView({ workspaceRoots: [root], files: [], overlay }, createLibrary(NO_CACHE), CONTROLS);
}

/** The same for a real folder. */
export async function viewOfFolder(root: string) {
  const [{ paths }] = await Promise.all([listFiles(root), startParser()]);
  const description = { workspaceRoots: [root], files: paths, overlay: new Map() };
  return createProjectView(description, createLibrary(NO_CACHE), CONTROLS);
}

/** What a job needs in order to be called as a plain function. */
export async function jobContextOf(texts: Record<string, string>): Promise<JobContext> {
  return { ...CONTROLS, project: await viewOf(texts) };
}
