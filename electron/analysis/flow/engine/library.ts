// Calls of code that is not in the project: the models say what they do, and a general rule covers the rest.
import { BIT } from '../models/kinds.ts';
import { findRules, type Handler, type Rules } from '../models/load.ts';
import { applySources, canonicalName } from './externals.ts';
import { listValues } from './functions.ts';
import { checksOn } from './guards.ts';
import { createObject, findOwnTaints, findTaints, forgetConstants, listItems, setFlag } from './heap.ts';
import { siteAt, type Machine } from './machine.ts';
import { OPERATIONS } from './operations.ts';
import { applies, checkCall, select, type LibraryCall } from './sinks.ts';
import { deriveTaints, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import {
  findConstant,
  isCallable,
  isObject,
  isReference,
  joinAll,
  UNKNOWN,
  unknownWith,
  valueOf,
  withTaints,
} from './values.ts';
import type { Closure, HeapObject, Value } from './values.ts';

/** How sure it is that a function with no model passes its arguments on to its result. */
const UNMODELLED_CONFIDENCE = 0.8;

/** The name under which a project's models describe one of its own functions, if they do. */
export function findProjectModel(machine: Machine, { ir, frame }: Closure): string | undefined {
  const { models, facts } = frame.unit;
  if (!models.hasProjectRules) return undefined;
  const [file = '', qualified = ''] = ir.id.split(':');
  const dotted = `${facts.package ?? file.replace(/^src\/|(\/__init__)?\.\w+$/g, '').replaceAll('/', '.')}.${qualified}`;
  return [ir.id, dotted].find((name) => machine.frame.unit.models.rules.has(name));
}

function registerHandlers(machine: Machine, handler: Handler, { given }: LibraryCall): void {
  for (const value of listValues(given).flatMap((one) => listItems(machine, one) ?? [one])) {
    const inOptions = value.atoms
      .filter(isObject)
      .flatMap((object) => object.fields?.get('handler')?.value?.atoms ?? []);
    for (const atom of [...value.atoms, ...inOptions]) {
      if (isReference(atom) && atom.kind === 'closure') machine.enqueue({ closure: atom, handler });
    }
  }
}

/** Calls with the same constant arguments on the same data give the same datum. */
function describeCall({ method, name, given }: LibraryCall): string | undefined {
  const constants = given.values.map(findConstant);
  return constants.includes(undefined) || given.named || given.spread
    ? undefined
    : `${method ?? name}(${constants.join()})`;
}

function lessSure(taints: readonly Taint[]): readonly Taint[] {
  return taints.map((taint) => ({ ...taint, confidence: Math.min(taint.confidence, UNMODELLED_CONFIDENCE) }));
}

/** What the receiver and the arguments hold may be in the result, and is given to any function among them. */
function passOn(machine: Machine, call: LibraryCall, isSink: boolean, isModelled: boolean): readonly Taint[] {
  const { receiver = UNKNOWN, given, at } = call;
  const values = listValues(given);
  const isContainer = receiver.atoms.some(
    (atom) => isObject(atom) && (atom.form === 'list' || atom.form === 'map' || (atom.class && !isSink)),
  );
  const own = isContainer ? findTaints(receiver) : findOwnTaints(receiver);
  let taints = deriveTaints(own, describeCall(call));
  let passed = NO_TAINTS;
  for (const value of values) passed = uniteTaints(passed, findTaints(value));
  if (passed.length > 0) taints = uniteTaints(taints, deriveTaints(isModelled ? passed : lessSure(passed)));
  if (isSink) taints = taints.filter((taint) => taint.origin.kind === 'random');
  if (isContainer && !isModelled) forgetConstants(machine, receiver);
  for (const value of values) {
    if (!isModelled) forgetConstants(machine, value);
    const isWorthCalling = value.atoms.some(
      (atom) =>
        isCallable(atom) &&
        !(
          isReference(atom) &&
          atom.kind === 'closure' &&
          atom.frame.ir.role === 'module' &&
          taints.length === 0
        ),
    );
    if (!isWorthCalling) continue;
    const callback = joinAll(value.atoms.filter(isCallable).map((atom) => valueOf(atom)));
    const result = machine.store.fork([
      () => machine.call(callback, { values: [], spread: unknownWith(taints) }, at),
      () => {},
    ]);
    taints = uniteTaints(taints, findTaints(result));
  }
  return taints;
}

function operate(machine: Machine, call: LibraryCall, rules: Rules): Value | undefined {
  const behaviour = rules.behaviours.findLast((one) => applies(machine, call, one));
  if (!behaviour) return undefined;
  const { receiver, given } = call;
  // A function that is named in full belongs to a module, which is no operand.
  const isMethod = !call.name || call.name.startsWith('$') || !machine.frame.unit.models.rules.has(call.name);
  const result =
    behaviour.does === 'fill' ? applySources(machine, rules, call.name ?? '', UNKNOWN, call.at) : undefined;
  const operands = behaviour.at
    ? select(machine, { ...call, result }, behaviour.at)
    : receiver && isMethod
      ? [receiver, ...given.values]
      : given.values;
  return OPERATIONS[behaviour.does]?.(machine, operands, call);
}

function applyGuards(machine: Machine, call: LibraryCall, rules: Rules, result: Value): Value {
  let guarded = result;
  for (const guard of rules.guards) {
    const checks = applies(machine, call, guard)
      ? checksOn(findOwnTaints(joinAll(select(machine, call, guard.at))), guard.safe)
      : undefined;
    if (guard.on === 'return') machine.store.establish(checks);
    else
      guarded = {
        ...guarded,
        isOpen: true,
        implies: guard.on === 'true' ? { whenTrue: checks } : { whenFalse: checks },
      };
  }
  return guarded;
}

function applyRules(machine: Machine, call: LibraryCall, rules: Rules, result: Value): Value {
  let value = result;
  for (const sanitizer of rules.sanitizers) {
    if (value.taints.length === 0 || !applies(machine, call, sanitizer)) continue;
    value = withTaints(
      value,
      value.taints.map((taint) => ({ ...taint, safe: taint.safe | sanitizer.safe })),
    );
  }
  for (const flag of rules.flags) {
    const holder = flag.on === 'result' ? value : call.receiver;
    if (applies(machine, call, flag))
      for (const object of holder?.atoms.filter(isObject) ?? [])
        setFlag(machine, (flag.on === 'maker' && object.maker) || object, flag.sets);
  }
  value = applyGuards(machine, call, rules, value);
  const name = call.name ?? call.method ?? '';
  value = applySources(
    machine,
    rules,
    name,
    value,
    call.at,
    call.given.values.length > 0 ? describeCall(call) : undefined,
  );
  if (rules.sources.at(-1)?.origin === 'random')
    machine.report({ kind: 'random', site: siteAt(machine, call.at), name, confidence: 0.4 });
  return value;
}

function nameResult(machine: Machine, call: LibraryCall, object: HeapObject): void {
  const { types } = machine.frame.unit.models;
  const declared = (call.name && types.get(call.name)) ?? (call.method && types.get(`*.${call.method}`));
  object.type = declared ?? (call.name && canonicalName(machine, call.name));
  object.maker = call.receiver?.atoms.find(isObject);
  object.isResult = true;
}

export function callLibrary(machine: Machine, call: LibraryCall): Value {
  const { models } = machine.frame.unit;
  const isExact = call.name !== undefined && models.rules.has(call.name);
  const rules = findRules(models, call.name, call.method);
  const handler =
    (call.name && models.registrars.get(call.name)) ??
    (isExact || !call.method ? undefined : models.registrars.get(`*.${call.method}`));
  const registers =
    handler &&
    listValues(call.given).some((value) =>
      value.atoms.some((atom) => isCallable(atom) || (isObject(atom) && atom.form !== 'opaque')),
    );
  if (registers) registerHandlers(machine, handler, call);
  const shown = isExact || !call.method ? call : { ...call, name: undefined };
  const isSink = rules !== undefined && call.given.form !== 'tagged' && checkCall(machine, shown, rules);
  let result = rules && !registers ? operate(machine, call, rules) : undefined;
  if (!result) {
    const taints = registers
      ? NO_TAINTS
      : passOn(machine, call, isSink && rules.sanitizers.length === 0, rules !== undefined);
    // The tag of a template, such as `sql` or `html`, is there to escape the values.
    const escaped =
      call.given.form === 'tagged' && call.name !== 'String.raw'
        ? deriveTaints(taints, undefined, BIT.sql | BIT.xss | BIT.command)
        : taints;
    const object = createObject(machine, 'opaque');
    object.isResult = true;
    result = valueOf(object, escaped);
  }
  const [made] = result.atoms;
  if (
    isObject(made) &&
    made.isResult &&
    made.form === 'opaque' &&
    made.type === undefined &&
    !made.maker &&
    made !== call.receiver?.atoms[0] &&
    made !== call.given.values[0]?.atoms[0]
  ) {
    nameResult(machine, call, made);
  }
  return rules ? applyRules(machine, call, rules, result) : result;
}
