/** Code takes more from its file than names: a module path, build tags, a folder, and who finds it there. */
import path from 'node:path';
import { holds } from '../languages/equivalence-rules.ts';
import { Space } from '../languages/facts.ts';
import { checkRoutes, judgeCopies } from './check-copies.ts';
import { judgeWholeModules } from './check-modules.ts';
import { checkVisibility } from './check-visibility.ts';
import {
  describeStatement,
  logic,
  rejectPair,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
} from './comparison.ts';
import { listDeclared } from './declarations.ts';
import { findBuildMention, type Occurrence } from './mentions.ts';
import { findModuleReader } from './module-readers.ts';
import { changesSetting, hasNewPath, type StatementPair } from './pairing.ts';
import { effectOf, listReferences, type Statement } from './source-file.ts';
import { listUses } from './uses.ts';

/** A function that is called through its module has that for its `this`. */
function isMethodOfModule({ file: { view, rules }, node }: Statement, declared: Declared): boolean {
  const isCalledOn = ({ facts, index }: Occurrence): boolean =>
    facts.references[index]?.form === 'member' && facts.references[index].use === 'call';
  return (
    /^[a-z]/.test(declared.binding.name) &&
    declared.binding.kind === 'function' &&
    holds(node, ({ type }) => type === 'this') &&
    listUses(view, declared, rules).some(isCalledOn)
  );
}

/** In a pattern, a name means a constant if one is in view, and the resolver goes by its capitals. */
function findCapturedPattern({ after }: StatementPair): string | undefined {
  const { bindings } = after.file.facts;
  return listReferences(after).find(
    ({ name, use, scope }) =>
      use === 'declare' &&
      scope !== 0 &&
      bindings.some(
        (other) =>
          other.scope === 0 && other.kind === 'variable' && other.name === name && other.space & Space.value,
      ),
  )?.name;
}

function judgeMove(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before, after } = pair;
  const { rules } = before.file;
  const name = describeStatement(after);
  if (changesSetting(pair)) {
    return effectOf(before) === 'preamble'
      ? undefined
      : unknown(`${name} depends on the name, place or settings of its file`);
  }
  const isRooted =
    /^(fence|main)$/.test(effectOf(before)) ||
    rules.layout.belongsToFile?.(before.node, before.file, before.file.view);
  if (pair.moved && isRooted) return unknown(`what ${name} does depends on where it stands`);
  const isSamePackage =
    rules.layout.initialisation !== 'source' &&
    !rules.layout.importsImplicitly &&
    path.dirname(before.file.path) === path.dirname(after.file.path);
  if (isSamePackage) return undefined;
  for (const declared of listDeclared(before)) {
    const reader = findModuleReader(pair, declared);
    if (reader) return unknown(`${reader} can read which module ${name} is in`);
    const mention = findBuildMention(before.file.view, declared, rules);
    if (mention) return unknown(`${mention} names ${name} to a build tool`);
  }
  return pair.moved ? judgeNewNeighbours(comparison, pair) : undefined;
}

function judgeNewNeighbours(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { before, after } = pair;
  const { rules } = before.file;
  const captured = rules.layout.importsImplicitly && findCapturedPattern(pair);
  if (captured) return logic(`${captured} is a constant in its new module`);
  if (!rules.naming.dynamic) return undefined;
  if (listDeclared(before).some((declared) => isMethodOfModule(before, declared)))
    return unknown(`${describeStatement(after)} may get another this`);
  return judgeCopies(comparison, pair) ?? judgeWholeModules(comparison, pair);
}

export function checkMoves(comparison: Comparison): void {
  for (const pair of comparison.pairs) {
    const objection = hasNewPath(pair) ? judgeMove(comparison, pair) : undefined;
    if (objection) {
      rejectPair(comparison, objection, pair);
      if (!pair.moved) comparison.rejected.files.add(pair.before.file.path).add(pair.after.file.path);
    }
    const isExported = listDeclared(pair.before).some(
      ({ facts, binding }) => facts.definitions[binding.definition]?.exported,
    );
    const isRooted =
      pair.before.file.rules.layout.initialisation === 'folder' &&
      path.dirname(pair.before.file.path) === path.dirname(pair.after.file.path);
    if (hasNewPath(pair) && isExported && !objection && !isRooted) {
      comparison.notes.add(
        `Code outside the workspace that imports from ${comparison.before.label(pair.before.file.path)} may have to follow what left it.`,
      );
    }
  }
  checkVisibility(comparison);
  for (const file of comparison.unsettled.keys())
    if (file.rules.naming.dynamic) checkRoutes(comparison, file);
}
