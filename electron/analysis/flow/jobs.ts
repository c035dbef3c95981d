import { LatheError } from '../../../shared/errors.ts';
import type { ChangeScan, ScanReport } from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { CodeInput } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import { findNewFindings } from './compare.ts';
import { openFragment } from './fragment.ts';
import { followData, loadProjectModels, scanFiles, toReport } from './scan.ts';

export interface ProjectScan {
  /** A folder or a file. Without it, the whole workspace. */
  target?: string;
  /** Files, or `file:function`. Only the findings whose flow passes through one of them are kept. */
  entryPoints?: { file: string; name?: string }[];
  threshold?: number;
  maxDepth?: number;
  maxFiles?: number;
}

function keepFlowsThrough(
  project: ProjectView,
  report: ScanReport,
  entryPoints: NonNullable<ProjectScan['entryPoints']>,
): ScanReport {
  const spans = entryPoints.flatMap(({ file, name }) => {
    if (!project.has(file))
      throw new LatheError(`The entry point ${project.label(file)} is not a source file of the project.`);
    if (name === undefined) return { file: project.label(file), line: 1, endLine: Infinity };
    const found =
      project.facts(file)?.definitions.filter((one) => one.qualifiedName === name || one.name === name) ?? [];
    if (found.length === 0) throw new LatheError(`${project.label(file)} defines no ${name}.`);
    return found.map(({ line, endLine }) => ({ file: project.label(file), line, endLine }));
  });
  const vulnerabilities = report.vulnerabilities.filter(({ flow }) =>
    flow.some((step) =>
      spans.some(
        ({ file, line, endLine }) => step.file === file && step.line >= line && step.line <= endLine,
      ),
    ),
  );
  return { ...report, vulnerabilities };
}

export function scanProject(
  { target, entryPoints = [], maxFiles = Infinity, ...options }: ProjectScan,
  job: JobContext,
): ScanReport {
  const { project } = job;
  const all = target ? project.filesUnder(target) : project.files();
  const files =
    entryPoints.length > 0 ? [...new Set(entryPoints.map(({ file }) => file))].filter(project.has) : all;
  const report = scanFiles(project, files.slice(0, maxFiles), {
    ...options,

    isOutOfTime: job.isOutOfTime,
    progress: job.progress,
  });
  for (const file of files.slice(maxFiles))
    report.skipped.push({ file: project.label(file), reason: `past the limit of ${maxFiles} files` });
  return entryPoints.length > 0 ? keepFlowsThrough(project, report, entryPoints) : report;
}

/** One file, even if the project's settings exclude it. */
export function scanCode(
  { source, threshold }: { source: CodeInput; threshold?: number },
  job: JobContext,
): ScanReport {
  const { project, path } = openFragment(job, source);
  return toReport(project, followData(project, [path], loadProjectModels(project), { threshold }));
}

export interface ChangedText {
  path: string;
  before: string | null;
  after: string | null;
}

export function scanChange(
  { files, everywhere, threshold }: { files: ChangedText[]; everywhere?: boolean; threshold?: number },
  job: JobContext,
): ChangeScan {
  const before = new Map(files.map((file) => [file.path, file.before]));
  const after = new Map(files.map((file) => [file.path, file.after]));
  const options = {
    everywhere,
    threshold,
    isOutOfTime: job.isOutOfTime,
    progress: everywhere ? job.progress : undefined,
  };
  return findNewFindings(job.project, before, after, options);
}
