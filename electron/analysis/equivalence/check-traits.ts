/** The methods that can be called on a value depend on the traits in view, which a move or an import can change. */
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Target } from '../index/resolve/meanings.ts';
import { NONE, Space } from '../languages/facts.ts';
import { isNamedAnywhere, listTargets } from './entries.ts';
import { describeStatement, report, unknown, type Comparison } from './comparison.ts';
import { findDeclared, follow, readMeaning } from './meanings.ts';
import type { StatementPair } from './pairing.ts';
import { listReferences, type Entry, type SourceFile, type Statement } from './source-file.ts';

interface Trait {
  target: Target;
  name: string;
  /** Absent for one from a package, which could have any. */
  methods?: ReadonlySet<string>;
}

function readOwnTrait({ view }: SourceFile, target: Target): Trait[] {
  const declared = findDeclared(view, target);
  if (declared?.binding.kind !== 'interface') return [];
  const { facts, binding } = declared;
  const members = facts.bindings.filter(
    ({ scope }) => scope === facts.definitions[binding.definition]?.scope,
  );
  return [{ target, name: binding.name, methods: new Set(members.map(({ name }) => name)) }];
}

/** What a star brings in: all that its module declares or imports, and has under that name. */
function listStarred(file: SourceFile, module: string): Target[] {
  const engine = engineOf(file.view);
  const unit = engine.unitOf(module);
  return (unit?.facts.bindings ?? []).flatMap(({ scope, kind }, index) =>
    unit && scope === 0 && /^(interface|import)$/.test(kind)
      ? engine.follow(unit, index, Space.any).map(({ target }) => target)
      : [],
  );
}

/** The traits that an import puts in view. From a package, one is known by never being named, or by its name. */
export function listImportedTraits(entry: Entry): Trait[] {
  const { file } = entry.statement;
  const isStar = entry.imported?.name === '*';
  const targets = listTargets(entry).flatMap((target) =>
    isStar ? (target.kind === 'module' ? listStarred(file, target.path) : []) : target,
  );
  return targets.flatMap((target) => {
    if (target.kind !== 'external') return readOwnTrait(file, target);
    const name = target.name.split(/\W/).at(-1) ?? '';
    const isStandard = /\b(std|core|alloc)\b/.test(target.name);
    const methods = isStandard ? file.rules.layout.traitMethods?.get(name) : undefined;
    const isSilent =
      !isStar && /^[A-Z]/.test(name) && !isNamedAnywhere(entry) && !entry.flavour.includes('pub');
    const own: Target = { kind: 'external', name: target.name.replace(/^\w+ /, '') };
    return methods || name.endsWith('Ext') || isSilent ? [{ target: own, name, methods }] : [];
  });
}

export const listOwnTraits = (file: SourceFile): Trait[] =>
  file.facts.bindings.flatMap(({ scope }, binding) =>
    scope === 0 ? readOwnTrait(file, { kind: 'binding', file: file.path, binding }) : [],
  );

function listTraits(file: SourceFile): Trait[] {
  return file.view.remember(`traits ${file.path}`, () => [
    ...listOwnTraits(file),
    ...file.entries.flatMap(listImportedTraits),
  ]);
}

/** Whether the statement may call a method only because this trait is in view. One of unknown methods lacks the `ignored`. */
export function mayRelyOn(statement: Statement, { methods }: Trait, ignored?: ReadonlySet<string>): boolean {
  const { view, path, facts } = statement.file;
  return listReferences(statement).some((reference) => {
    const { name, form, use, space } = reference;
    const isCall =
      form === 'member'
        ? use !== 'declare' && use !== 'write'
        : space === Space.macro && name.startsWith('write');
    if (!isCall || !(methods?.has(name) ?? !ignored?.has(name))) return false;
    const declared = findDeclared(
      view,
      readMeaning(view, path, facts.references.indexOf(reference)).targets[0],
    );
    const owner = declared?.facts.scopes[declared.binding.scope];
    const isOfTrait =
      owner?.bases?.length || declared?.facts.definitions[owner?.definition ?? NONE]?.kind === 'interface';
    return !declared || (Boolean(isOfTrait) && methods !== undefined);
  });
}

function findShiftedTrait(comparison: Comparison, { before, after }: StatementPair): Trait | undefined {
  const keyOf = ({ target }: Trait, file: SourceFile): string =>
    file === before.file ? follow(comparison, target) : targetKey(target);
  const listImported = (file: SourceFile): string[] =>
    file.entries
      .flatMap(listTargets)
      .flatMap((target) => (target.kind === 'external' ? target.name.replace(/^\w+ /, '') : []));
  const listMissing = (statement: Statement, other: SourceFile): Trait[] => {
    const kept = new Set(listTraits(other).map((trait) => keyOf(trait, other)));
    const isKept = (trait: Trait): boolean =>
      kept.has(keyOf(trait, statement.file)) ||
      (trait.target.kind === 'external' && listImported(other).includes(trait.target.name));
    // Inside its own `impl`, and where it is a bound, a trait is in view without any import.
    const isSpelt = ({ name }: Trait): boolean =>
      listReferences(statement).some((each) => each.name === name);
    return listTraits(statement.file).filter(
      (trait) =>
        !isKept(trait) &&
        !isSpelt(trait) &&
        mayRelyOn(statement, trait, before.file.rules.naming.builtinMembers),
    );
  };
  return listMissing(before, after.file)[0] ?? listMissing(after, before.file)[0];
}

export function checkTraits(comparison: Comparison): void {
  const isTouched = ({ before, after }: StatementPair): boolean =>
    comparison.unsettled.has(after.file) ||
    before.file.statements.some((each) => comparison.pairOf.get(each)?.moved);
  for (const pair of comparison.pairs) {
    const { file, shape } = pair.after;
    const trait =
      file.rules.layout.importsImplicitly && isTouched(pair) && findShiftedTrait(comparison, pair);
    if (trait)
      report(
        comparison,
        unknown(
          `${describeStatement(pair.after)} may call a method of ${trait.name}, which came into view or left it`,
        ),
        file,
        shape.start,
      );
  }
}
