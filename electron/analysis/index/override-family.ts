import { languageOf } from '../languages/index.ts';
import type { ProjectView } from './project-view.ts';
import { engineOf } from './resolve/engine.ts';
import {
  targetKey,
  type Engine,
  type Hit,
  type ScopeThing,
  type Target,
  type Thing,
} from './resolve/meanings.ts';
import { findOwners, findOwnMember, listLineage } from './resolve/members.ts';

interface Member {
  target: Target;
  space: number;
  types: ScopeThing[];
}

const isScope = (thing: Thing): thing is ScopeThing => thing.kind === 'scope';

function listMembers(project: ProjectView, home: string, name: string): Member[] {
  const engine = engineOf(project);
  const family = languageOf(home)?.family;
  const files = project
    .files()
    .filter((file) => languageOf(file)?.family === family && project.text(file)?.includes(name));
  project.prepare('facts', files);
  return files.flatMap((file) => {
    const unit = engine.unitOf(file);
    return (unit?.bindingsNamed(name) ?? []).flatMap((binding): Member[] => {
      const { scope = 0, space = 0 } = unit?.facts.bindings[binding] ?? {};
      if (unit?.facts.scopes[scope]?.kind !== 'class') return [];
      const types = findOwners(engine, { kind: 'scope', unit, scope, as: 'itself' }).filter(isScope);
      return [{ target: { kind: 'binding', file, binding }, space, types }];
    });
  });
}

/** Where interfaces are implied, a type implements each one whose methods it has. */
function satisfies(engine: Engine, type: ScopeThing, { unit, scope }: ScopeThing): boolean {
  if (!unit.rules.impliesInterfaces || unit.definitionOfScope(scope)?.kind !== 'interface') return false;
  const methods = unit.facts.bindings.filter(
    (binding) => binding.scope === scope && binding.kind === 'method',
  );
  const isMethod = ({ target }: Hit): boolean =>
    target.kind !== 'binding' || engine.host.facts(target.file)?.bindings[target.binding]?.kind === 'method';
  return methods.every(({ name, space }) => engine.findMember(type, name, space).some(isMethod));
}

function listOverridden(engine: Engine, member: Member, name: string, all: Member[]): string[] {
  const inherited = member.types
    .flatMap((type) => listLineage(engine, type).slice(1).filter(isScope))
    .flatMap((base) => findOwnMember(engine, base, name, member.space));
  const implied = all.filter(({ types }) =>
    types.some((other) => member.types.some((type) => satisfies(engine, type, other))),
  );
  return [...inherited, ...implied].map(({ target }) => targetKey(target));
}

/**
 * The members that must keep one name with `target`: those that it overrides or implements, those that override
 * or implement it, and so on through them. It is first in the list, and alone if it is not a member.
 */
export function findOverrideFamily(project: ProjectView, target: Target): Target[] {
  const facts = target.kind === 'binding' ? project.facts(target.file) : undefined;
  const binding = target.kind === 'binding' ? facts?.bindings[target.binding] : undefined;
  if (target.kind !== 'binding' || !binding || facts?.scopes[binding.scope]?.kind !== 'class')
    return [target];
  const engine = engineOf(project);
  const { members, links } = project.remember(
    `overrides ${languageOf(target.file)?.family} ${binding.name}`,
    () => {
      const all = listMembers(project, target.file, binding.name);
      const linked = new Map(all.map((member) => [targetKey(member.target), [] as string[]]));
      for (const member of all) {
        const key = targetKey(member.target);
        for (const other of listOverridden(engine, member, binding.name, all)) {
          linked.get(key)?.push(other);
          linked.get(other)?.push(key);
        }
      }
      return {
        members: new Map(all.map((member) => [targetKey(member.target), member.target])),
        links: linked,
      };
    },
  );
  const family = new Set([targetKey(target)]);
  for (const key of family) for (const other of links.get(key) ?? []) family.add(other);
  return [...family].flatMap((key) => members.get(key) ?? []);
}
