import type { SkippedFile } from '../../../shared/health.ts';
import type { JobContext } from '../jobs/job.ts';

export interface IndexSummary {
  files: number;
  /** How many of them were new or had changed. */
  parsed: number;
  skipped: SkippedFile[];
}

/** Brings the cache up to date with the whole project. */
export function indexProject(_input: object, { project }: JobContext): IndexSummary {
  const files = project.files();
  const parsed = project.prepare('facts', files);
  return { files: files.length, parsed, skipped: project.listSkipped(files) };
}
