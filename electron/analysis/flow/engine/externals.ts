// Values that come from libraries. Each carries a dotted name, such as `flask.request.args`, for the models to match.
import type { Span } from '../../ir/nodes.ts';
import { HARMLESS } from '../models/kinds.ts';
import { findRules, type Rules } from '../models/load.ts';
import { createObject } from './heap.ts';
import { siteAt, type Machine } from './machine.ts';
import { addSafety, partOf, type Origin, type Taint } from './taint.ts';
import { isObject, valueOf, withTaints, type HeapObject, type Value } from './values.ts';

const MAX_NAME = 120;

export function canonicalName(machine: Machine, name: string): string | undefined {
  return machine.frame.unit.models.types.get(name) ?? (name.length <= MAX_NAME ? name : undefined);
}

/** How a name is shown. Those that the models make up start with `$`. */
export function showName(name: string): string {
  return name.replace(/^\$/, '').replace(/^.*\//, '');
}

/** `key` makes two reads of the source the same datum. */
export function createTaint(
  machine: Machine,
  kind: Origin['kind'],
  at: Span,
  note: string,
  key?: string,
  safe = 0,
): Taint {
  const site = siteAt(machine, at);
  machine.task.hasSources = true;
  machine.task.hasRemoteSources ||= kind === 'remote';
  return {
    origin: { kind, site },
    datum: partOf(machine.task.sources, key),
    safe: kind === 'random' ? HARMLESS : safe,
    confidence: kind === 'parameter' ? 0.5 : 1,
    step: { site, note },
  };
}

export function applySources(
  machine: Machine,
  rules: Rules | undefined,
  name: string,
  value: Value,
  at: Span,
  key?: string,
): Value {
  const source = rules?.sources.at(-1);
  if (!source) return value;
  const note = `${source.origin === 'random' ? 'Made by' : 'Read from'} ${showName(name)}`;
  const taint = createTaint(machine, source.origin, at, note, key, source.safe);
  taint.origin.what = source.what ?? showName(name);
  return withTaints(value, [taint]);
}

/** The library object of that name. It is the same object throughout one task. */
export function nameExternal(machine: Machine, spelling: string): Value {
  let object = machine.task.libraries.get(spelling);
  if (!object) {
    object = createObject(machine, 'opaque', canonicalName(machine, spelling));
    object.spelling = spelling;
    // It stood there before any branch now in progress.
    object.born = 0;
    machine.task.libraries.set(spelling, object);
  }
  return valueOf(object);
}

/** Reads a member that no code in view has set. */
export function readExternal(
  machine: Machine,
  object: HeapObject,
  member: string,
  at: Span,
  taints: readonly Taint[],
): Value {
  const { models } = machine.frame.unit;
  const name = object.type === undefined ? undefined : `${object.type}.${member}`;
  let child = object.members?.get(member);
  if (!child) {
    const type =
      (name && models.types.get(name)) ??
      models.types.get(`*.${member}`) ??
      (name && canonicalName(machine, name));
    child = createObject(machine, 'opaque', type);
    child.spelling = name ?? `*.${member}`;
    child.born = object.born;
    child.era = object.era;
    child.maker = object;
    (object.members ??= new Map()).set(member, child);
  }
  const rules = findRules(models, name);
  if (!rules || name === undefined) return valueOf(child, taints);
  const { routePath, sources } = machine.task;
  const does = rules.behaviours[0]?.does;
  if (routePath !== undefined && does === 'route-path') return valueOf(routePath);
  const safe = rules.sanitizers.reduce((bits, one) => ((one.when ?? one.unless) ? bits : bits | one.safe), 0);
  const value = applySources(machine, rules, name, valueOf(child, addSafety(taints, safe)), at, name);
  for (const { datum } of rules.sources.length > 0 ? value.taints : []) datum.isRequestPart = true;
  // To check who sent a message is to trust all of it.
  if (does === 'sender')
    for (const { datum } of value.taints) datum.vouchesFor = new Map([[sources, HARMLESS]]);
  return value;
}

/** The library names that a value may have. */
export function listTypes(value: Value): string[] {
  return value.atoms.flatMap((atom) => (isObject(atom) && atom.type !== undefined ? [atom.type] : []));
}

export function createOpaque(machine: Machine, type?: string, taints?: readonly Taint[]): Value {
  const object = createObject(machine, 'opaque', type);
  object.isResult = true;
  return valueOf(object, taints);
}

/** A library's object may keep a field apart from the others, as a URL keeps its path from its host. */
export function sanitizeStored(machine: Machine, { type }: HeapObject, name: string, value: Value): Value {
  if (value.taints.length === 0 || type === undefined) return value;
  const [sanitizer] = machine.frame.unit.models.rules.get(`${type}.${name}=`)?.sanitizers ?? [];
  return sanitizer ? withTaints(value, addSafety(value.taints, sanitizer.safe)) : value;
}

/** Iterating over some objects reads input, as over a request in Node. The models name that `<each>`. */
export function readStream(machine: Machine, iterable: Value, at: Span): Value {
  const [type] = listTypes(iterable);
  const rules = type === undefined ? undefined : machine.frame.unit.models.rules.get(`${type}.<each>`);
  return applySources(machine, rules, type ?? '', iterable, at);
}
