// The job behind `simulate_refactor`: syntax, structure, security and behaviour of one edit.
import { LatheError } from '../../../shared/errors.ts';
import type { Review } from '../../../shared/protocol/review.ts';
import type { ChangeScan } from '../../../shared/security.ts';
import { verifyChange } from '../equivalence/review-job.ts';
import type { ProjectView } from '../index/project-view.ts';
import { chooseLanguage, cleanText, snippetPath } from '../index/snippet.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { compareFile, openVersions, type Behaviour } from './change-jobs.ts';
import { openSource } from './sources.ts';

/** The confidence at which the security scan distrusts parameters, whose callers a piece of code does not show. */
const WITH_PARAMETERS = 0.5;

export interface Simulation {
  language: string;
  /** Of the new code, or else of the old. */
  syntaxError?: { line: number; isOld: boolean };
  review?: Pick<Review, 'verdict' | 'operations'>;
  /** Qualified names, by what they name. */
  names: Record<'before' | 'after', Record<'functions' | 'classes' | 'imports', string[]>>;
  modified: string[];
  security?: ChangeScan;
  behaviour: Behaviour;
}

function listNames(project: ProjectView, file: string): Simulation['names']['before'] {
  const { definitions = [], imports = [] } = project.facts(file) ?? {};
  const named = (pattern: RegExp): string[] =>
    definitions.filter(({ kind }) => pattern.test(kind)).map(({ qualifiedName }) => qualifiedName);
  return {
    functions: named(/function|method/),
    classes: named(/class|interface|enum/),
    imports: imports.map(({ module, name }) => (name ? `${module}.${name}` : module)),
  };
}

export async function simulateRefactor(
  input: { before: string; after: string; path?: string; language?: string },
  job: JobContext,
): Promise<Simulation> {
  const { project } = job;
  const file = input.path ?? snippetPath(project, chooseLanguage(project, [input.before], input.language));
  const language = languageOf(file)?.name;
  if (!language) throw new LatheError(`${project.label(file)} is not in a language that Lathe parses.`);
  const versions = { path: file, before: cleanText(input.before), after: cleanText(input.after) };
  const views = openVersions(project, [versions]);
  const unknownBecause = (reason: string, line = 1): Behaviour => ({
    verdict: 'unknown',
    functions: [],
    unknown: [{ file: project.label(file), line, reason }],
  });
  const names = { before: listNames(views.before, file), after: listNames(views.after, file) };
  for (const side of ['after', 'before'] as const) {
    const facts = views[side].facts(file);
    if (!facts)
      throw new LatheError(`The code cannot be analysed: ${views[side].whySkipped(file)}.`, {
        code: 'limit',
      });
    const [line] = facts.errorLines;
    if (line)
      return {
        language,
        syntaxError: { line, isOld: side === 'before' },
        names,
        modified: [],
        behaviour: unknownBecause('there is a syntax error', line),
      };
  }

  const { verdict, operations, files } = await verifyChange(
    { title: '', files: versions.before === versions.after ? [] : [versions] },
    job,
  );
  const { findNewFindings } = await import('../flow/compare.ts');
  const security = findNewFindings(
    project,
    new Map([[file, versions.before]]),
    new Map([[file, versions.after]]),
    { threshold: WITH_PARAMETERS },
  );
  const paired = files
    .flatMap(({ functions }) => functions)
    .flatMap(({ before, after }): [string, string][] => (before && after ? [[before.name, after.name]] : []));
  const [old, now] = [openSource(views.before, file), openSource(views.after, file)];
  let behaviour: Behaviour = { verdict: 'equivalent', functions: [], unknown: [] };
  if (verdict !== 'mechanical') {
    const renamed = paired.filter(([first, second]) => first !== second);
    behaviour =
      old && now
        ? await compareFile(old, now, job, renamed)
        : unknownBecause(`the behaviour of ${language} is not modelled`);
  }
  return {
    language,
    review: { verdict, operations },
    names,
    modified: paired.map(([, name]) => name),
    security,
    behaviour,
  };
}
