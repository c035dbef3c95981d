import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { errorCode } from '../../../shared/errors.ts';
import type { SkippedFile } from '../../../shared/health.ts';
import { DEPENDENCY_FOLDERS } from '../../files/globs.ts';
import { isInside } from '../../files/workspace.ts';
import type { ProjectView } from '../index/project-view.ts';
import { languageOf } from '../languages/index.ts';
import type { FileMetrics } from './measure.ts';

export interface MeasuredFile {
  path: string;
  /** As results spell it. */
  file: string;
  metrics: FileMetrics;
}

export interface MeasuredProject {
  files: MeasuredFile[];
  skipped: SkippedFile[];
  /** Nothing had to be parsed. */
  cached: boolean;
}

function readFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Undefined for a link that hides no source: one to another kind of file, or to a file that is reviewed anyway. */
function describeLink(project: ProjectView, link: string): string | undefined {
  try {
    const target = realpathSync.native(link);
    if (!statSync(target).isDirectory())
      return languageOf(link) && !project.has(target) ? 'a link, not followed' : undefined;
    return isInside(target, link) ? 'a link loop' : 'a link to a folder, not followed';
  } catch (error) {
    if (errorCode(error) === 'ELOOP') return 'a link loop';
    return languageOf(link) && 'a broken link';
  }
}

/** The listing leaves links out, so they are looked for in the listed folders, and in those that hold only links. */
function listLinks(project: ProjectView, top: string): SkippedFile[] {
  const folders = new Set([top]);
  for (const file of project.allFiles()) {
    for (let at = path.dirname(file); isInside(top, at) && !folders.has(at); at = path.dirname(at))
      folders.add(at);
  }
  const skipped: SkippedFile[] = [];
  for (const folder of folders) {
    for (const entry of readFolder(folder)) {
      if (entry.isFile() || DEPENDENCY_FOLDERS.includes(entry.name)) continue;
      const inner = path.join(folder, entry.name);
      const reason = entry.isSymbolicLink() && describeLink(project, inner);
      if (reason) skipped.push({ file: project.label(inner), reason });
      if (
        entry.isDirectory() &&
        !folders.has(inner) &&
        readFolder(inner).every((each) => each.isSymbolicLink())
      )
        folders.add(inner);
    }
  }
  return skipped;
}

const listSources = (project: ProjectView, folder?: string): readonly string[] =>
  folder ? project.filesUnder(folder) : project.files();

/** Generated files are left out here, though names still resolve into them. */
export function measureProject(
  project: ProjectView,
  folder?: string,
  sources = listSources(project, folder),
): MeasuredProject {
  const parsed = project.prepare('metrics', sources);
  const all = sources.flatMap((file) => {
    const metrics = project.get('metrics', file);
    return metrics ? [{ path: file, file: project.label(file), metrics }] : [];
  });
  const files = all.filter(({ metrics }) => !metrics.isGenerated);
  const skipped = [
    ...project.listSkipped(sources),
    ...all.filter(({ metrics }) => metrics.isGenerated).map(({ file }) => ({ file, reason: 'generated' })),
    ...(folder ? [folder] : project.roots).flatMap((top) => listLinks(project, top)),
  ];
  return { files, skipped, cached: parsed === 0 && files.length > 0 };
}
