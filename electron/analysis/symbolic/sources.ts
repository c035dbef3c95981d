// Finds the function to analyse, and the files that it leads to.
import { LatheError } from '../../../shared/errors.ts';
import type { ProjectView } from '../index/project-view.ts';
import { Confidence, resolverOf } from '../index/resolver.ts';
import { lowerTree } from '../ir/lower.ts';
import type { FunctionIr } from '../ir/nodes.ts';
import { findReferenceAt } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { Origin, Source } from './run/machine.ts';
import { findDefinition, stateOf } from './run/module-state.ts';

export interface Target {
  source: Source;
  ir: FunctionIr;
  /** `name` or `Class.name`. */
  name: string;
}

export const isModelled = (file: string): boolean =>
  /^(python|javascript)$/.test(languageOf(file)?.family ?? '');

function findOrigin(project: ProjectView, file: string, source: Source, offset: number): Origin | undefined {
  const { targets, confidence } = resolverOf(project).resolve(file, findReferenceAt(source.facts, offset));
  const [target] = targets;
  if (!target || targets.length > 1 || confidence < Confidence.certain) return undefined;
  if (target.kind !== 'binding') return target;
  const other = openSource(project, target.file);
  return other && other.facts.errorLines.length === 0
    ? { kind: 'binding', source: other, binding: target.binding }
    : undefined;
}

export function openSource(project: ProjectView, file: string): Source | undefined {
  return project.remember(`symbolic source ${file}`, () => {
    const [language, tree, facts] = [languageOf(file), project.tree(file), project.facts(file)];
    if (!language || !tree || !facts || !isModelled(file)) return undefined;
    const label = project.label(file);
    const origins = new Map<number, Origin | undefined>();
    const source: Source = {
      file: label,
      text: project.text(file) ?? '',
      module: lowerTree(language, tree, facts, label),
      facts,
      resolve(offset) {
        if (!origins.has(offset)) origins.set(offset, findOrigin(project, file, source, offset));
        return origins.get(offset);
      },
    };
    return source;
  });
}

export function requireSource(project: ProjectView, file: string): Source {
  const label = project.label(file);
  if (!isModelled(file))
    throw new LatheError(
      `${label} is not Python, JavaScript or TypeScript, the languages whose behaviour is modelled.`,
    );
  const source = openSource(project, file);
  if (!source)
    throw new LatheError(
      `${label} cannot be analysed: ${project.whySkipped(file) ?? 'there is no such file'}.`,
    );
  const [line] = source.facts.errorLines;
  if (line) throw new LatheError(`${label} has a syntax error on line ${line}.`);
  return source;
}

/** The functions of a file and of its classes that can be called by name. Of several with one name, the last. */
export function listTargets(source: Source): Target[] {
  const { functions, main } = source.module;
  const targets = functions
    .filter((ir) => ir.parent === main && !ir.isAbstract && !ir.name.startsWith('<') && !ir.owner?.outer)
    .map((ir) => ({ source, ir, name: ir.id.slice(source.file.length + 1) }));
  // A lambda takes the name of the parameter or property that it is given to, and must not hide a namesake.
  const defined = [...stateOf(source.module).definitions.keys()].map((binding) =>
    findDefinition(source.module, binding),
  );
  const own = new Set(defined.map((value) => value?.kind === 'function' && value.function));
  const byName = new Map<string, Target>();
  for (const target of targets) {
    const earlier = byName.get(target.name);
    if (!earlier || own.has(target.ir) || !own.has(earlier.ir)) byName.set(target.name, target);
  }
  return [...byName.values()];
}

export function findTarget(source: Source, name: string): Target {
  const targets = listTargets(source);
  const matches = targets.filter((target) => target.ir.name === name);
  const found =
    targets.find((target) => target.name === name) ?? (matches.length === 1 ? matches[0] : undefined);
  if (found) return found;
  const known = (matches.length > 1 ? matches : targets)
    .slice(0, 30)
    .map((target) => target.name)
    .join(', ');
  throw new LatheError(
    `${source.file} has no single function named "${name}". ${known ? `It has: ${known}.` : 'It has no functions.'}`,
  );
}
