// Which functions of a file an edit may affect, and what else it changes that comparing them cannot vouch for.
import type { UnknownPlace } from '../../../shared/protocol/behaviour.ts';
import { FREE, type ClassIr, type FunctionIr, type Statement } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import { findExport } from './exports.ts';
import type { Source } from './run/machine.ts';
import { findDefinition, stateOf } from './run/module-state.ts';
import { readGlobal } from './run/names.ts';
import { createTrace, withTrace } from './run/trace.ts';
import { listTargets, type Target } from './sources.ts';
import { createMachine } from './subject.ts';

const PLACING = new Set(['line', 'endLine', 'start', 'end', 'id', 'parent', 'owner', 'outer']);
const QUIET_MODULES = /^(math|re|string|typing|functools|enum|dataclasses|collections(\.abc)?)$/;

const isRemark = (node: Statement): boolean =>
  node.kind === 'expression' && node.value.kind === 'literal' && node.value.value !== 'use strict';

const comparedFunctions = new WeakMap<Source, Set<FunctionIr>>();

/** Whether it is one of those that are compared by running them. Of several with one name, only the last is. */
function isCompared(ir: FunctionIr, source: Source): boolean {
  const compared = comparedFunctions.get(source) ?? new Set(listTargets(source).map((target) => target.ir));
  comparedFunctions.set(source, compared);
  return compared.has(ir);
}

const declaresCompared = (node: Statement, source: Source): boolean =>
  node.kind === 'declare' && node.value?.kind === 'function' && isCompared(node.value.function, source);

/** The same for the same code, wherever it stands and however it is laid out. Methods that are compared are left out. */
function fingerprint(root: object, source: Source): string {
  const { facts, text } = source;
  const labels: unknown[] = [];
  return JSON.stringify(root, function (this: { start?: number; end?: number }, key, value: unknown) {
    if (PLACING.has(key)) return undefined;
    if (key === 'methods')
      return (value as ClassIr['methods']).filter((method) => !isCompared(method.function, source));
    if (key === 'binding') return facts.bindings[value as number]?.scope === 0;
    if (key === 'construct') return text.slice(this.start, this.end);
    if (key === 'body' && Array.isArray(value))
      return (value as Statement[]).filter(
        (node) => !isRemark(node) && !(declaresCompared(node, source) && 'methods' in this),
      );
    if ((key === 'label' || key === 'target') && typeof value === 'number')
      return labels.includes(value) ? labels.indexOf(value) : labels.push(value) - 1;
    return typeof value === 'bigint' || typeof value === 'number' ? `${value}` : value;
  });
}

/** The module's own names and the built-ins that some code reads. */
function listUses(root: FunctionIr | Statement[], { facts }: Source, entersFunctions = true): Set<string> {
  const names = new Set<string>();
  walk(root, (node) => {
    if (node.kind === 'name' && (node.binding === FREE || facts.bindings[node.binding]?.scope === 0))
      names.add(node.name);
    return entersFunctions || node.kind !== 'function';
  });
  return names;
}

interface Definition {
  kind: 'function' | 'class' | 'value' | 'import';
  print: string;
  /** The same for the earlier definitions of the name, which its last one hides from the comparison. */
  hiddenPrint?: string;
  line: number;
  binding: number;
  uses: Set<string>;
}

function listDefinitions(source: Source): Map<string, Definition> {
  const found = new Map<string, Definition>();
  for (const [binding, statements] of stateOf(source.module).definitions) {
    const last = statements.at(-1);
    const value = findDefinition(source.module, binding);
    const kind = value?.kind === 'function' || value?.kind === 'class' ? value.kind : 'value';
    const definition = {
      kind,
      print: fingerprint(statements, source),
      hiddenPrint: fingerprint(statements.slice(0, -1), source),
      line: last?.line ?? 1,
      binding,
      uses: listUses(statements, source),
    } as const;
    found.set(source.facts.bindings[binding]?.name ?? '', definition);
  }
  for (const { module, name = '', binding, line, scope } of source.facts.imports) {
    const local = (scope === 0 && source.facts.bindings[binding]?.name) || `${module} ${name}`;
    found.set(local, { kind: 'import', print: `${module} ${name}`, line, binding, uses: new Set() });
  }
  return found;
}

function listChangedNames(before: Map<string, Definition>, after: Map<string, Definition>): string[] {
  return [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name)?.print !== after.get(name)?.print,
  );
}

export interface Pair {
  before: Target;
  after: Target;
  /** Its own code is as it was, and only something that it uses has changed. */
  isIndirect: boolean;
}

/**
 * The functions whose code changed, and those that use a changed constant, import or class. The callers of a
 * changed function are left out: they behave as before if it does.
 */
export function listAffected(before: Source, after: Source): Pair[] {
  const [old, now] = [listDefinitions(before), listDefinitions(after)];
  const stale = new Set(
    listChangedNames(old, now).filter(
      (name) => old.get(name)?.kind !== 'function' || now.get(name)?.kind !== 'function',
    ),
  );
  for (const name of stale)
    for (const [user, { kind, uses }] of now)
      if (kind !== 'function' && uses.has(name) && user !== name) stale.add(user);
  const oldTargets = listTargets(before);
  return listTargets(after).flatMap((target): Pair[] => {
    const twin = oldTargets.find(({ name }) => name === target.name);
    if (!twin) return [];
    const isIndirect = fingerprint(twin.ir, before) === fingerprint(target.ir, after);
    const isAffected =
      !isIndirect ||
      [...listUses(target.ir, after)].some((name) => stale.has(name) && name !== target.ir.owner?.name);
    return isAffected ? [{ before: twin, after: target, isIndirect }] : [];
  });
}

const isPublic = (name: string, source: Source): boolean =>
  source.module.language === 'python'
    ? !name.startsWith('_')
    : source.facts.exports.length === 0 || !!findExport(source, name);

function isConstant(source: Source, binding: number): boolean {
  const machine = createMachine(source);
  try {
    withTrace(createTrace(new Map()), () => readGlobal(machine, source, binding));
    return machine.effects.length === 0;
  } catch {
    return false;
  }
}

function describeChange(
  name: string,
  old: Definition | undefined,
  now: Definition | undefined,
  before: Source,
  after: Source,
): string | undefined {
  const imports = [old, now].filter((each) => each?.kind === 'import');
  if (imports.length > 0)
    return imports.every((each) => QUIET_MODULES.test(each?.print.split(' ')[0] ?? ''))
      ? undefined
      : `the import of \`${name.trim()}\` changed`;
  if (!now)
    return isPublic(name, before) || (old && !isConstant(before, old.binding))
      ? `\`${name}\` was removed`
      : undefined;
  if (!old)
    return isConstant(after, now.binding) && !hasDecorators(after, name)
      ? undefined
      : `the new \`${name}\` runs code when the file is loaded`;
  return old.kind === 'function' &&
    now.kind === 'function' &&
    old.hiddenPrint === now.hiddenPrint &&
    listTargets(after).some((target) => target.name === name)
    ? undefined
    : `\`${name}\` changed`;
}

const hasDecorators = (source: Source, name: string): boolean =>
  listTargets(source).some((target) => target.name === name && target.ir.decorators.length > 0);

function listLoose(source: Source): Statement[] {
  const defining = new Set([...stateOf(source.module).definitions.values()].flat());
  return source.module.main.body.filter(
    (node) =>
      !defining.has(node) &&
      node.kind !== 'import' &&
      !isRemark(node) &&
      (node.kind !== 'declare' || node.value),
  );
}

/** The first top-level statement that reads a name which is defined only further down. */
function findEarlyUse(source: Source): Statement | undefined {
  const { body } = source.module.main;
  const { definitions } = stateOf(source.module);
  const positions = new Map(
    [...definitions].map(([binding, [first]]) => [
      source.facts.bindings[binding]?.name,
      first ? body.indexOf(first) : 0,
    ]),
  );
  return body.find((node, at) =>
    [...listUses([node], source, false)].some((name) => (positions.get(name) ?? 0) > at),
  );
}

export function listOtherChanges(before: Source, after: Source): UnknownPlace[] {
  const at = (line: number | undefined, reason: string | false | undefined): UnknownPlace[] =>
    reason ? [{ file: after.file, line: line ?? 1, reason }] : [];
  const [old, now] = [listDefinitions(before), listDefinitions(after)];
  const [oldTargets, targets] = [listTargets(before), listTargets(after)];
  const lacks =
    (others: Target[]) =>
    ({ name }: Target): boolean =>
      !others.some((other) => other.name === name);
  const printLoose = (source: Source): string => fingerprint(listLoose(source), source);
  const mayOverride = ({ ir }: Target): boolean =>
    !!ir.owner &&
    old.has(ir.owner.name) &&
    (ir.owner.bases.length > 0 || ir.role !== 'method' || /^(__|to[A-Z]|valueOf)/.test(ir.name));
  const earlyUse = findEarlyUse(after);
  return [
    ...listChangedNames(old, now).flatMap((name) =>
      at(now.get(name)?.line, describeChange(name, old.get(name), now.get(name), before, after)),
    ),
    ...oldTargets
      .filter(lacks(targets))
      .flatMap(({ name, ir }) => at(1, !!ir.owner && `\`${name}\` was removed`)),
    ...targets
      .filter(lacks(oldTargets))
      .flatMap((target) =>
        at(
          target.ir.line,
          mayOverride(target) && `the new \`${target.name}\` may replace inherited behaviour`,
        ),
      ),
    ...before.facts.exports.flatMap(({ name }) =>
      at(1, !after.facts.exports.some((other) => other.name === name) && `\`${name}\` is no longer exported`),
    ),
    ...[...now.keys()].flatMap((name) =>
      at(
        now.get(name)?.line,
        old.has(name) &&
          !!findExport(before, name) &&
          findExport(before, name) !== findExport(after, name) &&
          `the export of \`${name}\` changed`,
      ),
    ),
    ...at(
      listLoose(after)[0]?.line,
      printLoose(before) !== printLoose(after) && 'code outside the functions changed',
    ),
    ...at(earlyUse?.line, earlyUse && !findEarlyUse(before) && 'a name is used before it is defined'),
  ];
}
