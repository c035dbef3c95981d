import type { ProjectView } from '../../index/project-view.ts';
import { lowerTree } from '../../ir/lower.ts';
import type { ModuleIr } from '../../ir/nodes.ts';
import { findFunctionScope, type Facts, type Import } from '../../languages/facts.ts';
import { languageOf } from '../../languages/index.ts';
import type { Unit } from './values.ts';

/** What is known of a file before any of it is run. */
export type Lowered = Pick<Unit, 'ir' | 'facts' | 'imports' | 'globals' | 'volatile' | 'assignedMembers'>;

/** Lives as long as the worker keeps the facts of that text. */
const lowered = new WeakMap<Facts, Lowered>();
const seenSources = new WeakSet<object>();

function describe(ir: ModuleIr, facts: Facts): Lowered {
  const imports = new Map<number, Import[]>();
  for (const one of facts.imports) imports.set(one.binding, [...(imports.get(one.binding) ?? []), one]);
  const globals = new Map<string, number>();
  facts.bindings.forEach(({ name, scope }, index) => scope === 0 && globals.set(name, index));
  const volatile = new Set<number>();
  const assignedMembers = new Set<string>();
  for (const { use, form, name, binding, scope } of facts.references) {
    if (use !== 'write') continue;
    const bound = facts.bindings[binding];
    if (form === 'member' || bound?.kind === 'field') assignedMembers.add(name);
    else if (bound && findFunctionScope(facts, bound.scope) !== findFunctionScope(facts, scope))
      volatile.add(binding);
  }
  return { ir, facts, imports, globals, volatile, assignedMembers };
}

export function lowerFile(project: ProjectView, file: string): Lowered | undefined {
  const language = languageOf(file);
  const source = project.source(file);
  if (!language || !source) return undefined;
  // Asking for the tree of a new text first lets the facts be read from it, with no second parse.
  const early = seenSources.has(source) ? undefined : project.tree(file);
  seenSources.add(source);
  const facts = project.facts(file);
  if (!facts) return undefined;
  const label = project.label(file);
  const known = lowered.get(facts);
  if (known?.ir.path === label) return known;
  const tree = early ?? project.tree(file);
  const made = tree && describe(lowerTree(language, tree, facts, label), facts);
  if (made) lowered.set(facts, made);
  return made;
}
