// Every dangerous call in a piece of code, whether or not input reaches it.
import type { Gap } from '../../../shared/security.ts';
import type { ProjectView } from '../index/project-view.ts';
import type { CodeInput } from '../index/snippet.ts';
import type { Expression } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { showName } from './engine/externals.ts';
import { Interpreter } from './engine/interpreter.ts';
import type { Hit } from './engine/machine.ts';
import { lowerFile } from './engine/units.ts';
import { openFragment } from './fragment.ts';
import { listSyntaxGaps } from './gaps.ts';
import { findRules, loadCatalog, loadModels } from './models/load.ts';

export interface Sink {
  pattern: string;
  sink_type: string;
  confidence: number;
  line: number;
  column: number;
  cwe_id: string;
  owasp_category: string;
}

/** Rust is not interpreted, so its calls are named by their paths and the file's `use` declarations. */
function findRustSinks(project: ProjectView, file: string): Hit[] {
  const lowered = lowerFile(project, file);
  const models = loadModels().of('rust');
  const spell = (expression: Expression): string | undefined => {
    if (expression.kind === 'call') return spell(expression.callee);
    if (expression.kind === 'member') return `${spell(expression.object) ?? '?'}.${expression.name}`;
    if (expression.kind !== 'name') return undefined;
    const [used] = (expression.binding >= 0 && lowered?.imports.get(expression.binding)) || [];
    return used
      ? [used.module, used.name ?? []].flat().filter(Boolean).join('.').replaceAll('::', '.')
      : expression.name;
  };
  const hits: Hit[] = [];
  walk(lowered?.ir.main.body ?? [], (node) => {
    const name = node.kind === 'call' ? spell(node.callee) : undefined;
    if (name === undefined) return;
    // A fragment may leave out its `use`.
    const full = models.rules.has(name)
      ? name
      : [...models.rules.keys()].find((known) => name.includes('.') && known.endsWith(`.${name}`));
    const method = name.slice(name.lastIndexOf('.') + 1);
    const rules = findRules(models, full, name.includes('.') ? method : undefined);
    for (const { kind, confidence = 0.95 } of [...(rules?.sinks ?? []), ...(rules?.flaws ?? [])]) {
      hits.push({
        kind,
        confidence,
        name: full?.replaceAll('.', '::') ?? method,
        site: { ...node, file, owner: '' },
      });
    }
  });
  return hits;
}

function findInterpretedSinks(project: ProjectView, file: string): Hit[] {
  const interpreter = new Interpreter(project, loadModels(), {
    maxDepth: 4,
    distrustsParameters: false,
    listsSinks: true,
  });
  interpreter.scanFile(file);
  return [...interpreter.hits.values()];
}

export function listSinks(
  { source, threshold }: { source: CodeInput; threshold: number },
  job: JobContext,
): { language: string; sinks: Sink[]; limits: Gap[] } {
  const { project, path } = openFragment(job, source);
  const language = languageOf(path);
  const hits =
    language?.family === 'rust' ? findRustSinks(project, path) : findInterpretedSinks(project, path);
  const sinks = new Map<string, Sink>();
  for (const { kind, site, name, confidence } of hits.sort((a, b) => a.site.start - b.site.start)) {
    const { type, cwe, owasp } = loadCatalog().kinds[kind];
    const key = `${kind} ${site.start} ${site.end}`;
    if (confidence < threshold || sinks.has(key)) continue;
    const column = project.source(path)?.columnAt(site.start) ?? 1;
    sinks.set(key, {
      pattern: showName(name),
      sink_type: type,
      confidence,
      line: site.line,
      column,
      cwe_id: `CWE-${cwe}`,
      owasp_category: owasp,
    });
  }

  return {
    language: language?.name ?? '',
    sinks: [...sinks.values()],
    limits: [...project.listSkipped([path]), ...listSyntaxGaps(project, path)],
  };
}
