// What conditions establish about untrusted data.
import type { BinaryOperator } from '../../ir/nodes.ts';
import { BIT, HARMLESS } from '../models/kinds.ts';
import { findSafetyWithoutText } from './characters.ts';
import { findTruth, foldComparison } from './constants.ts';
import { findOwnTaints, findTaints, listItems, readAny } from './heap.ts';
import type { Landing, Machine } from './machine.ts';
import { alterTaint, findSafety, type Taint } from './taint.ts';
import {
  findConstant,
  findLikelyText,
  listConstants,
  UNKNOWN,
  valueOf,
  withImplication,
  type Checks,
  type Implication,
  type Value,
} from './values.ts';

export function checksOn(taints: readonly Taint[], bits: number): Checks | undefined {
  if (taints.length === 0 || bits === 0) return undefined;
  const checks = new Map(taints.map(({ datum }) => [datum, bits]));
  return bits === HARMLESS ? both(checks, findVouched(taints)) : checks;
}

function findVouched(taints: readonly Taint[]): Checks | undefined {
  return taints.reduce<Checks | undefined>((all, { datum }) => both(all, datum.vouchesFor), undefined);
}

/** The same data in another form, such that to check it is to establish `bits` of the original. */
export function deriveWitnesses(taints: readonly Taint[], bits: number, safe = 0): readonly Taint[] {
  return taints.map((taint) => {
    const vouchesFor = new Map([[taint.datum, bits]]);
    for (const [earlier, known] of taint.datum.vouchesFor ?? []) vouchesFor.set(earlier, known & bits);
    return alterTaint(taint, {
      safe: findSafety(taint) | safe,
      datum: { checked: 0, parent: taint.datum, vouchesFor },
    });
  });
}

/** Makes a check of these hosts count for the parsed URL, and for the text that was parsed. */
export function markAsHosts(taints: readonly Taint[]): void {
  for (const { datum } of taints) {
    const urls = [datum.parent, datum.parent?.parent].flatMap((url) =>
      url && !url.isRequestPart ? [url] : [],
    );
    datum.vouchesFor = new Map(urls.map((url) => [url, BIT.ssrf | BIT.redirect]));
  }
}

/** A folder that holds a path. Only for a resolved path does it say where that leads. */
export function deriveFolders(taints: readonly Taint[]): readonly Taint[] {
  return taints.flatMap((taint) => deriveWitnesses([taint], taint.safe & BIT.normalized ? BIT.path : 0));
}

function both(left: Checks | undefined, right: Checks | undefined): Checks | undefined {
  if (!left || !right) return left ?? right;
  const all = new Map(left);
  for (const [datum, bits] of right) all.set(datum, bits | (all.get(datum) ?? 0));
  return all;
}

function either(left: Checks | undefined, right: Checks | undefined): Checks | undefined {
  if (!left || !right) return undefined;
  return new Map([...left].map(([datum, bits]) => [datum, bits & (right.get(datum) ?? 0)]));
}

function findChecks(value: Value, truth: boolean): Checks | undefined {
  if (value.implies)
    return value.implies.isPosition ? undefined : value.implies[truth ? 'whenTrue' : 'whenFalse'];
  // Data that counts as false is empty.
  return truth
    ? undefined
    : value.taints.length > 0
      ? new Map(value.taints.map(({ datum }) => [datum, HARMLESS]))
      : undefined;
}

export function assume(machine: Machine, value: Value, truth: boolean): void {
  machine.store.establish(findChecks(value, truth));
}

export function conditionOf(implies: Implication): Value {
  return implies.whenTrue || implies.whenFalse ? withImplication(UNKNOWN, implies) : UNKNOWN;
}

export function negate(value: Value): Value {
  const truth = findTruth(value);
  if (truth !== undefined) return valueOf(!truth);
  return conditionOf({ whenTrue: findChecks(value, false), whenFalse: findChecks(value, true) });
}

/** What `left and right` implies, or with `decisive` true, `left or right`. */
export function combine(left: Value, right: Value, decisive: boolean): Implication | undefined {
  const passed = both(findChecks(left, !decisive), findChecks(right, !decisive));
  const stopped =
    findTruth(right) === !decisive
      ? findChecks(left, decisive)
      : either(findChecks(left, decisive), both(findChecks(left, !decisive), findChecks(right, decisive)));
  if (!passed && !stopped) return undefined;
  return decisive ? { whenTrue: stopped, whenFalse: passed } : { whenTrue: passed, whenFalse: stopped };
}

/** What `every` implies from the verdicts on the elements, or with `decisive` true, what `some` does. */
export function combineVerdicts(verdicts: Value[], decisive: boolean): Value {
  const passed = verdicts.reduce<Checks | undefined>(
    (all, verdict) => both(all, findChecks(verdict, !decisive)),
    undefined,
  );
  const lifted = [...(passed ?? [])].flatMap(([{ isElement, parent }, bits]) =>
    isElement && parent ? [[parent, bits] as const] : [],
  );
  const checks = passed && both(passed, new Map(lifted));
  return conditionOf(decisive ? { whenFalse: checks } : { whenTrue: checks });
}

/** What a function's result implies, from the checks on each path that returns. */
export function implyFromReturns({ paths, values }: Landing): Implication | undefined {
  if (!paths.some((path, index) => path.checks ?? values[index]?.implies)) return undefined;
  const [whenTrue, whenFalse] = [true, false].map((truth) => {
    const options = values.flatMap((value, index) =>
      findTruth(value) === !truth ? [] : [both(paths[index]?.checks, findChecks(value, truth))],
    );
    return options.length > 0 ? options.reduce(either) : undefined;
  });
  return { whenTrue, whenFalse };
}

export function testEquality(left: Value, right: Value): Value {
  const [subject, other] =
    left.taints.length > 0 || left.implies || left.text ? [left, right] : [right, left];
  const constants = listConstants(other);
  const [constant] = constants ?? [];
  if (constants?.length === 1 && typeof constant !== 'string' && typeof constant !== 'number') {
    if (subject.text && typeof constant !== 'boolean') return valueOf(false);
    if (subject.implies) return constant ? subject : negate(subject);
  }
  if (findTaints(other).length > 0) return UNKNOWN;
  const whenFalse = constant === '__proto__' ? checksOn(subject.taints, BIT.prototype) : undefined;
  return conditionOf({ whenTrue: checksOn(subject.taints, HARMLESS), whenFalse });
}

/** Compares the result of a search, such as `text.indexOf('..')`, with a number. */
export function testPosition(position: Value, operator: BinaryOperator, other: Value): Value {
  const number = findConstant(other);
  if (number === undefined) return UNKNOWN;
  const [absent, first, later] = [-1, 0, 1000].map((at) => foldComparison(operator, at, number));
  if (first !== later || first === absent) return UNKNOWN;
  const found = conditionOf({ ...position.implies, isPosition: false });
  return first ? found : negate(found);
}

export function testMembership(machine: Machine, container: Value, item: Value): Value {
  const [text, part] = [findConstant(container), findConstant(item)];
  if (typeof text === 'string' && typeof part === 'string') return valueOf(text.includes(part));
  const options = part === undefined ? undefined : listItems(machine, container)?.map(findConstant);
  if (options && !options.includes(undefined)) return valueOf(options.includes(part));
  if (item.taints.length > 0) {
    if (findTaints(container).length > 0) return UNKNOWN;
    const bansPrototype = readAny(machine, container).atoms.includes('__proto__');
    const whenFalse = bansPrototype ? checksOn(item.taints, BIT.prototype) : undefined;
    return conditionOf({ whenTrue: checksOn(item.taints, HARMLESS), whenFalse });
  }
  const bits = findSafetyWithoutText(machine.catalog, findLikelyText(item) ?? '');
  const taints = findOwnTaints(container);
  const whenTrue = part === undefined ? findVouched(taints) : undefined;
  return conditionOf({ whenTrue, whenFalse: checksOn(taints, bits) });
}

/** A host that ends in `.example.com` is one of that domain's. */
export function testSuffix(text: Value, suffix: Value): Value {
  const vouched = /^(\.[\w-]+){2,}$/.test(findLikelyText(suffix) ?? '')
    ? findVouched(text.taints)
    : undefined;
  const whenTrue =
    vouched && new Map([...vouched].map(([datum, bits]) => [datum, bits & (BIT.ssrf | BIT.redirect)]));
  return conditionOf({ whenTrue });
}

export function testPrefix(text: Value, prefix: Value): Value {
  if (findTaints(prefix).length > 0) return UNKNOWN;
  const constant = findLikelyText(prefix);
  const normalized = text.taints.filter((taint) => taint.safe & BIT.normalized);
  if (constant === '..' || constant === '../')
    return conditionOf({ whenFalse: checksOn(normalized, BIT.path) });
  if (constant === '//') return conditionOf({ whenFalse: checksOn(text.taints, BIT.hostless) });
  const fixesHost = /^(\w+:\/\/[^/]+\/|\/\w)/.test(constant ?? '');
  const whenTrue = both(
    checksOn(constant === '/' ? [] : normalized, BIT.path),
    checksOn(text.taints, fixesHost ? BIT.ssrf | BIT.redirect : constant === '/' ? BIT.rooted : 0),
  );
  return conditionOf({ whenTrue });
}
