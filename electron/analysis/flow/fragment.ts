import { LatheError } from '../../../shared/errors.ts';
import type { ProjectView } from '../index/project-view.ts';
import { cleanText, openCode, type CodeInput } from '../index/snippet.ts';
import { SUPPORTED_LANGUAGES } from '../index/symbols.ts';
import type { JobContext } from '../jobs/job.ts';
import { NONE } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';

/** Opens a file or a fragment. Java's methods are given a class to stand in, on their own lines. */
export function openFragment(job: JobContext, source: CodeInput): { project: ProjectView; path: string } {
  const opened = openCode(job.project, source);
  const language = languageOf(opened.path);
  if (!language)
    throw new LatheError(
      `${job.project.label(opened.path)} is not in a language that Lathe parses: ${SUPPORTED_LANGUAGES}.`,
    );
  const method = opened.project
    .facts(opened.path)
    ?.definitions.find(({ parameters, parent }) => parameters && parent === NONE);
  if (!('code' in source) || language.family !== 'java' || !method) return opened;
  const text = cleanText(source.code);
  const wrapped = `${text.slice(0, method.start)}class Fragment { ${text.slice(method.start)}\n}`;
  return { ...opened, project: job.project.withFiles(new Map([[opened.path, wrapped]])) };
}
