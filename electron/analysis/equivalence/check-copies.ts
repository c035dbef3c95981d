/** Where modules are objects, an import copies a value. Code that moves must not come to hold a stale copy. */
import type { ProjectView } from '../index/project-view.ts';
import { findReferencesIn, NONE } from '../languages/facts.ts';
import { listTargets, spellEntry } from './entries.ts';
import { footprintOf } from './check-order.ts';
import {
  describeStatement,
  locate,
  logic,
  report,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
} from './comparison.ts';
import { listTopLevel } from './declarations.ts';
import { findDeclared, keyOf, readMeaning } from './meanings.ts';
import { findMention, listOccurrences, stemOf } from './mentions.ts';
import type { StatementPair } from './pairing.ts';
import { effectOf, type SourceFile } from './source-file.ts';
import { listUses } from './uses.ts';

/** Where a top-level name is given another value, which a copy that was imported earlier does not see. */
function findRebinding(view: ProjectView, declared: Declared, { rules }: SourceFile): string | undefined {
  const { name } = declared.binding;
  const found = listOccurrences(view, name, rules).find(({ file, facts, index }) => {
    const reference = facts.references[index];
    if (!reference || (reference.use !== 'write' && reference.use !== 'declare')) return false;
    if (file === declared.file && reference.binding === declared.index)
      return (
        (reference.offset !== declared.binding.offset && declared.binding.kind === 'variable') ||
        reference.use === 'write'
      );
    const receiver =
      reference.receiver?.kind === 'reference'
        ? readMeaning(view, file, reference.receiver.reference)
        : undefined;
    return (
      reference.form === 'member' &&
      receiver?.targets.some((target) => target.kind === 'module' && target.path === declared.file)
    );
  });
  return found && locate(view, found.file, found.facts.references[found.index]?.offset ?? 0);
}

/** Whether a variable and all that uses it are still in one file. */
function staysTogether(comparison: Comparison, declared: Declared, source: SourceFile): boolean {
  const homes = listUses(comparison.before, declared, source.rules).map(({ file, facts, index }) => {
    const offset = facts.references[index]?.offset ?? 0;
    const owner =
      file === source.path
        ? source.statements.find(({ shape }) => shape.start <= offset && offset < shape.end)
        : undefined;
    return owner && comparison.pairOf.get(owner)?.after.file;
  });
  return homes.length > 0 && homes.every((home) => home && home === homes[0]);
}

export function judgeCopies(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before: view } = comparison;
  const { file } = pair.before;
  const { rules } = file;
  for (const declared of listTopLevel(pair.before, () => true)) {
    const { name } = declared.binding;
    const place = findRebinding(view, declared, file);
    if (place && !staysTogether(comparison, declared, file))
      return logic(`${name} is given a new value at ${place}, which an imported copy would not see`);
    // An import is reached from outside only by a patch, which the checks of whole modules look for.
    const mention =
      declared.binding.kind !== 'import' &&
      findMention(view, name, { rules, beside: stemOf(file.path), onlyText: true });
    if (mention) return unknown(`${mention} may name ${name} by its old module`);
  }
  const { reads } = footprintOf(pair.before);
  const isVariable = (binding: number): boolean =>
    reads.has(binding) && /^(variable|import)$/.test(file.facts.bindings[binding]?.kind ?? '');
  const readsState = file.facts.bindings.some(
    (binding, index) =>
      isVariable(index) && (binding.kind === 'variable' || !pair.before.node.type.includes('definition')),
  );
  const earlier =
    readsState &&
    /^(binds|reads)$/.test(effectOf(pair.before)) &&
    file.statements.find(
      (other) =>
        other.position < pair.before.position &&
        footprintOf(other).runs &&
        [...footprintOf(other).reads].some(isVariable),
    );
  return earlier
    ? unknown(
        `${describeStatement(earlier)} may change what ${describeStatement(pair.before)} reads as it loads`,
      )
    : undefined;
}

/** An import that now comes by another way, or a name that is now reached through its module, may see another value. */
export function checkRoutes(comparison: Comparison, file: SourceFile): void {
  const rerouted = file.entries.filter((entry) => {
    const partner = comparison.entryPairs.get(entry);
    return (
      entry.imported &&
      (!partner || partner.imported?.module !== entry.imported.module) &&
      spellEntry(entry) &&
      !comparison.rejected.entries.has(entry)
    );
  });
  const places = rerouted.flatMap((entry) =>
    listTargets(entry).map((target) => ({ target, offset: entry.node.startIndex })),
  );
  for (const { links } of file.statements.flatMap((statement) => comparison.pairOf.get(statement) ?? [])) {
    for (const { before, after } of links.filter(
      (link) => link.before.children.length !== link.after.children.length,
    )) {
      const parts = findReferencesIn(file.facts, after.start, after.end).slice(
        0,
        after.children.length - Math.min(before.children.length, after.children.length) + 1,
      );
      const index = parts.length > 0 ? (after.children[parts.length - 1]?.index ?? NONE) : NONE;
      if (index !== NONE)
        places.push(
          ...readMeaning(file.view, file.path, index).targets.map((target) => ({
            target,
            offset: after.start,
          })),
        );
    }
  }
  for (const { target, offset } of places) {
    const declared = findDeclared(file.view, target);
    const wasThere =
      declared && (!comparison.changed.has(declared.file) || comparison.predecessors.has(keyOf(declared)));
    const place = declared && wasThere && findRebinding(file.view, declared, file);
    if (place)
      report(
        comparison,
        logic(`${declared.binding.name} is given a new value at ${place}, and is now reached another way`),
        file,
        offset,
      );
  }
}
