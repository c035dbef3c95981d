import type { CallGraph } from '../../../shared/call-graph.ts';
import { lowerTree } from '../ir/lower.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { resolveCalls } from './resolve.ts';
import type { SourceFile } from './values.ts';

/** The IR of every file is held at once, so this bounds the memory: about 400,000 lines. */
const MAX_CHARACTERS = 14_000_000;

/** The calls among these files. Those that cannot be read are left out, as `project.listSkipped` tells. */
export function buildCallGraph(files: readonly string[], job: JobContext): CallGraph {
  const { project } = job;
  const sources: SourceFile[] = [];
  const limits: string[] = [];
  let characters = 0;
  for (const [done, file] of files.entries()) {
    job.progress('Reading files', done, files.length);
    if (characters > MAX_CHARACTERS || job.isOutOfTime()) {
      limits.push(
        `Only ${done} of ${files.length} files fit the budget. Give a smaller folder as project_root.`,
      );
      break;
    }
    const [language, tree, facts] = [languageOf(file), project.tree(file), project.facts(file)];
    if (!language || !tree || !facts) continue;
    characters += project.text(file)?.length ?? 0;
    const label = project.label(file);
    if (facts.errorLines.length > 0)
      limits.push(`${label}:${facts.errorLines[0]} has a syntax error; calls near it may be missing.`);
    sources.push({ file, facts, modules: language.modules, ir: lowerTree(language, tree, facts, label) });
  }
  job.progress('Resolving calls');
  const graph = resolveCalls(sources, project, () => {
    job.checkCancelled();
    return job.isOutOfTime();
  });
  return { ...graph, limits: [...graph.limits, ...limits.reverse()] };
}
