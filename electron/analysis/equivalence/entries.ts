/** What each import and export stands for, and which old one is which new one. */
import path from 'node:path';
import { takeByKey } from '../diff/sequences.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Target } from '../index/resolve/meanings.ts';
import { resolveImport } from '../index/resolve/modules.ts';
import { NONE, Space } from '../languages/facts.ts';
import { unsettle, type Comparison } from './comparison.ts';
import { follow, nameOutsider } from './meanings.ts';
import { stemOf } from './mentions.ts';
import type { Entry } from './source-file.ts';

const targetsByEntry = new WeakMap<Entry, Target[]>();

export function listTargets(entry: Entry): Target[] {
  const { statement, imported, exported } = entry;
  const engine = engineOf(statement.file.view);
  const unit = engine.unitOf(statement.file.path);
  if (!unit) return [];
  if (!targetsByEntry.has(entry)) {
    const hits = imported
      ? resolveImport(engine, unit, imported, Space.any)
      : exported && engine.hitsOf(unit, exported.value, Space.any);
    const targets = (hits ?? []).map(({ target }): Target =>
      target.kind === 'external' && imported
        ? { kind: 'external', name: nameOutsider(unit.file, imported, target.name) }
        : target,
    );
    targetsByEntry.set(entry, targets);
  }
  return targetsByEntry.get(entry) ?? [];
}

/** An entry as it is written. */
export const spellEntry = ({ imported, exported, local, flavour, node }: Entry): string =>
  [
    imported?.module,
    imported?.name,
    local,
    flavour,
    exported && !imported && node.text.replace(/\s+/g, ' '),
  ].join('\n');

/** An entry by what it stands for, in the terms of the new side. */
export function identify(comparison: Comparison, entry: Entry): string {
  const isOld = entry.statement.file.view === comparison.before;
  const keys = listTargets(entry).map((target) => (isOld ? follow(comparison, target) : targetKey(target)));
  const { imported, exported, flavour, local } = entry;
  const form =
    imported?.name === '*'
      ? '*'
      : imported && imported.name === undefined && !imported.from && (local === undefined ? 'bare' : 'whole');
  return [
    exported && 'export',
    flavour,
    form,
    keys.length > 0 ? keys.sort().join(' ') : spellEntry(entry),
  ].join('\n');
}

/** The name under which an old entry should now stand, given the renames. */
function expectLocal(comparison: Comparison, entry: Entry): string | undefined {
  const rename = listTargets(entry)
    .map((target) => comparison.renames.get(targetKey(target)))
    .find(Boolean);
  return rename && rename.before.binding.name === entry.local ? rename.after.binding.name : entry.local;
}

function markAffected(comparison: Comparison, { statement, local, imported, exported }: Entry): void {
  const { file, linkage } = statement;
  const current = file.view === comparison.after ? file : comparison.twins.get(file);
  if (current) unsettle(comparison, current, local ?? '*');
  if (!linkage?.visible && !exported) return;
  if (local && local !== '*') comparison.affected.add(local);
  else if (imported?.name === '*' || local === '*') {
    // What other files took from here through the star is now in doubt.
    for (const target of listTargets({ statement, imported, node: statement.node, flavour: '' })) {
      const facts = target.kind === 'module' ? file.view.facts(target.path) : undefined;
      for (const { name, scope } of facts?.bindings ?? []) if (scope === 0) comparison.affected.add(name);
    }
  }
}

export function pairEntries(comparison: Comparison): void {
  for (const { before, after } of comparison.files) {
    const [old, current] = [new Set(before?.entries), new Set(after?.entries)];
    const isOld = (entry: Entry): boolean => entry.statement.file === before;
    const isRenamed = (entry: Entry): boolean =>
      listTargets(entry).some((target) => comparison.renames.has(targetKey(target)));
    const mayCompareSpelling = comparison.affected.size === 0 && before?.path === after?.path;
    const same = mayCompareSpelling
      ? takeByKey(old, current, spellEntry)
      : takeByKey(old, current, (entry) => `${identify(comparison, entry)} ${entry.local}`);
    // What an entry stands for may be in rewritten code; that it is written as before is then enough.
    const rewritten = takeByKey(
      old,
      current,
      spellEntry,
      (first, second) =>
        before?.path === after?.path &&
        !isRenamed(first) &&
        listTargets(second).length > 0 &&
        identify(comparison, first).includes('gone '),
    );
    const respelt = takeByKey(
      old,
      current,
      (entry) => identify(comparison, entry),
      (first, second) => {
        if (!first.exported) return true;
        return isOld(first) && expectLocal(comparison, first) === second.local;
      },
    );
    for (const [first, second] of [...same, ...rewritten, ...respelt])
      comparison.entryPairs.set(first, second).set(second, first);
    const rerouted = same.filter(([first, second]) => spellEntry(first) !== spellEntry(second));
    for (const entry of [...old, ...current, ...respelt.flat(), ...rerouted.flat()])
      markAffected(comparison, entry);
  }
}

export const isNamedAnywhere = ({ statement, imported }: Entry): boolean =>
  statement.file.facts.references.some(
    ({ binding, use }) => binding !== NONE && binding === imported?.binding && use !== 'declare',
  );

/** Whether another file now imports one of these, and did not before. */
export function isImportedAnew(comparison: Comparison, targets: Target[]): boolean {
  const keys = new Set(targets.map(targetKey));
  return comparison.files.some(({ after }) =>
    after?.entries.some(
      (entry) =>
        !entry.exported &&
        !comparison.entryPairs.has(entry) &&
        listTargets(entry).some((target) => keys.has(targetKey(target))),
    ),
  );
}

/** A new file can hide a module of its name, and a missing one leaves its importers stranded. */
export function markModules(comparison: Comparison): void {
  for (const { before, after } of comparison.files) {
    if (before?.path === after?.path) continue;
    for (const file of [before ?? [], after ?? []].flat())
      comparison.affected.add(stemOf(file.path)).add(path.parse(file.path).name);
  }
}
