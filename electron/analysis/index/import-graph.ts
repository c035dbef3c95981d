import path from 'node:path';
import type { Issue } from '../../../shared/health.ts';
import type { ImportGraph } from '../../../shared/protocol/analysis.ts';
import type { JobContext } from '../jobs/job.ts';
import { NONE, type Facts } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import { findCycles, findShortestCycle } from './cycles.ts';
import type { ProjectView } from './project-view.ts';
import { resolverOf } from './resolver.ts';

export interface Dependency {
  path: string;
  line: number;
  deferred: boolean;
  /** Within one package, or from a module to its own child: using each other is normal there, and no cycle. */
  isInternal: boolean;
}

/** Where a package is a folder, an import says little, and the names used say which of its files are needed. */
function listPackageUses(project: ProjectView, file: string, facts: Facts): Dependency[] {
  const resolver = resolverOf(project);
  const isOutside = (binding: number): boolean =>
    binding === NONE || facts.bindings[binding]?.kind === 'import';
  return facts.references.flatMap(({ form, binding, receiver, offset }, index) => {
    const head = receiver?.kind === 'reference' ? facts.references[receiver.reference] : undefined;
    const isQualified =
      receiver?.kind === 'module' ||
      (head?.form === 'name' && facts.bindings[head.binding]?.kind === 'import');
    if (form === 'name' ? !isOutside(binding) : !isQualified) return [];
    return resolver.resolve(file, index).targets.flatMap((target) => {
      if (target.kind !== 'binding') return [];
      const isInternal =
        project.facts(target.file)?.package === facts.package ||
        path.dirname(target.file) === path.dirname(file);
      return {
        path: target.file,
        line: project.source(file)?.lineAt(offset) ?? 1,
        deferred: false,
        isInternal,
      };
    });
  });
}

/** The project's files that this one needs, each once. */
function listDependencies(project: ProjectView, file: string): Dependency[] {
  const [facts, rules] = [project.facts(file), languageOf(file)?.modules];
  if (!facts || !rules) return [];
  const uses = rules.filesDeclaring
    ? listPackageUses(project, file, facts)
    : facts.imports.flatMap((imported, index) => {
        const [{ line, deferred = false }, isInternal] = [imported, rules.declaresChild?.(imported) ?? false];
        return resolverOf(project)
          .importedFiles(file, index)
          .map((target) => ({ path: target, line, deferred, isInternal }));
      });
  const byPath = new Map<string, Dependency>();
  for (const use of uses.filter((each) => each.path !== file)) {
    const earlier = byPath.get(use.path);
    const kept = !earlier || (earlier.deferred && !use.deferred) ? use : earlier;
    byPath.set(use.path, { ...kept, isInternal: use.isInternal || earlier?.isInternal === true });
  }
  return [...byPath.values()];
}

/** Among these files only. An import that does not run on loading makes no cycle. `through` asks for one file's cycle alone. */
export function buildImportGraph(
  project: ProjectView,
  sources: readonly string[],
  through?: string,
): ImportGraph {
  project.prepare('facts', sources);
  const labels = new Map(
    sources.filter((file) => project.facts(file)).map((file) => [file, project.label(file)]),
  );
  const edges: ImportGraph['edges'] = [];
  const loading = new Map<string, string[]>();
  for (const [file, from] of labels) {
    loading.set(from, []);
    for (const { path: target, line, deferred, isInternal } of listDependencies(project, file)) {
      const to = labels.get(target);
      if (to) edges.push({ from, to, line, deferred });
      if (to && !deferred && !isInternal) loading.get(from)?.push(to);
    }
  }
  const files = [...labels].map(([file, label]) => ({
    path: file,
    file: label,
    language: languageOf(file)?.name ?? '',
    lines: project.source(file)?.lineCount ?? 0,
  }));
  const cycles = through ? [findShortestCycle(loading, project.label(through))] : findCycles(loading);
  return {
    files,
    edges,
    cycles: cycles.filter(({ length }) => length > 0),
    skipped: project.listSkipped(sources),
  };
}

export function graphImports({ folder }: { folder?: string }, { project }: JobContext): ImportGraph {
  return buildImportGraph(project, folder ? project.filesUnder(folder) : project.files());
}

export function describeCycles({ cycles, edges }: ImportGraph): Issue[] {
  return cycles.map(([file = '', next = '', ...rest]) => ({
    kind: 'import-cycle',
    severity: 'note',
    file,
    line: edges.find(({ from, to }) => from === file && to === next)?.line ?? 1,
    message: `Import cycle: ${[file, next, ...rest, file].join(' → ')}`,
    advice: `Move what ${file} needs from ${next} into a file that both can import.`,
  }));
}
