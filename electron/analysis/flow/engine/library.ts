// Calls of code that is not in the project: the models say what they do, and a general rule covers the rest.
import { BIT } from '../models/kinds.ts';
import { findRules, type Rules } from '../models/load.ts';
import { applies, select, type LibraryCall } from './conditions.ts';
import { applySources, canonicalName, createOpaque } from './externals.ts';
import { checksOn } from './guards.ts';
import { registerHandlers } from './handlers.ts';
import { findOwnTaints, findTaints, forgetConstants, setFlag } from './heap.ts';
import { languageIn, siteAt, type Machine } from './machine.ts';
import { OPERATIONS } from './operations.ts';
import { checkCall } from './sinks.ts';
import { addSafety, alterTaint, deriveTaints, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import {
  findConstant,
  isCallable,
  isObject,
  isReference,
  joinAll,
  listValues,
  UNKNOWN,
  unknownWith,
  valueOf,
  withTaints,
  type Atom,
  type Closure,
  type Value,
} from './values.ts';

/** How sure it is that a function with no model passes its arguments on to its result. */
const UNMODELLED_CONFIDENCE = 0.8;
const ESCAPED = BIT.sql | BIT.xss | BIT.command;

/** The name under which a project's models describe one of its own functions, if they do. */
export function findProjectModel(machine: Machine, { ir, frame }: Closure): string | undefined {
  const { models, facts } = frame.unit;
  if (!models.hasProjectRules) return undefined;
  const [file = '', qualified = ''] = ir.id.split(':');
  const dotted = `${facts.package ?? file.replace(/^src\/|(\/__init__)?\.\w+$/g, '').replaceAll('/', '.')}.${qualified}`;
  return [ir.id, dotted].find((name) => machine.frame.unit.models.rules.has(name));
}

/** Calls with the same constant arguments on the same data give the same datum. */
function describeCall({ method, name, given }: LibraryCall): string | undefined {
  const constants = given.values.map(findConstant);
  return constants.includes(undefined) || given.named || given.spread
    ? undefined
    : `${method ?? name}(${constants.join()})`;
}

function lessSure(taints: readonly Taint[]): readonly Taint[] {
  return taints.map((taint) =>
    alterTaint(taint, { confidence: Math.min(taint.confidence, UNMODELLED_CONFIDENCE) }),
  );
}

/** What the receiver and the arguments hold may be in the result, and is given to any function among them. */
function passOn(machine: Machine, call: LibraryCall, isSink: boolean, isModelled: boolean): readonly Taint[] {
  const { receiver = UNKNOWN, given, at } = call;
  const values = listValues(given);
  const isContainer = receiver.atoms.some(
    (atom) => isObject(atom) && (atom.form === 'list' || atom.form === 'map' || (atom.class && !isSink)),
  );
  const own = isContainer ? findTaints(receiver) : findOwnTaints(receiver);
  let taints = own.length > 0 ? deriveTaints(own, describeCall(call)) : own;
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

/** A module or a class of helpers, as in `StringUtils.trim(text)`, is not what its functions work on. */
function isNamespace(machine: Machine, { receiver, name }: LibraryCall): boolean {
  const [object] = receiver?.atoms ?? [];
  if (name !== undefined && machine.frame.unit.models.rules.has(name)) return !name.startsWith('$');
  if (!isObject(object) || object.spelling === undefined || receiver?.taints.length) return false;
  if (languageIn(machine) === 'java') return /\.[A-Z]\w*[a-z]\w*$/.test(object.spelling);
  return !object.maker && !/\.(get|set|put|pop)$/.test(name ?? '');
}

function operate(machine: Machine, call: LibraryCall, rules: Rules): Value | undefined {
  const behaviour = rules.behaviours.findLast((one) => applies(machine, call, one));
  if (!behaviour) return undefined;
  const { receiver, given } = call;
  const { at, does } = behaviour;
  const isMethod = receiver !== undefined && !isNamespace(machine, call);
  // Its operands stand in other places than those of the method that the model describes.
  if (!isMethod && at && does !== 'fill' && behaviour.names.includes(`*.${call.method}`)) return undefined;
  const result =
    does === 'fill' ? applySources(machine, rules, call.name ?? '', UNKNOWN, call.at) : undefined;
  const operands = at
    ? select(machine, { ...call, result }, at)
    : isMethod
      ? [receiver, ...given.values]
      : given.values;
  return OPERATIONS[does]?.(machine, operands, call);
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
    value = withTaints(value, addSafety(value.taints, sanitizer.safe));
  }
  for (const flag of rules.flags) {
    const holder = flag.on === 'result' ? value : call.receiver;
    if (applies(machine, call, flag))
      for (const object of holder?.atoms.filter(isObject) ?? [])
        setFlag(machine, (flag.on === 'maker' && object.maker) || object, flag.sets);
  }
  value = applyGuards(machine, call, rules, value);
  const name = call.name ?? call.method ?? '';
  if (rules.sources.length === 0) return value;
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

/** Names an object that the call has just made after the call. */
function nameResult(machine: Machine, call: LibraryCall, [made]: readonly Atom[], since: number): void {
  if (!isObject(made) || made.born < since || !made.isResult || made.form !== 'opaque' || made.type) return;
  const { types } = machine.frame.unit.models;
  const declared = (call.name && types.get(call.name)) ?? (call.method && types.get(`*.${call.method}`));
  made.type = declared ?? (call.name && canonicalName(machine, call.name));
  made.maker ??= call.receiver?.atoms.find(isObject);
}

export function callLibrary(machine: Machine, call: LibraryCall): Value {
  const { models } = machine.frame.unit;
  const since = machine.store.tick();
  const rules = findRules(models, call.name, call.method);
  // A tag of which not even the name is known is most often a database's, handed in from outside.
  const tag = call.given.form === 'tagged' ? (call.name ?? call.method ?? 'sql') : undefined;
  const escapes = tag !== undefined && machine.catalog.escapingTags.test(tag);
  const shown =
    !rules || !call.method || models.rules.has(call.name ?? '') ? call : { ...call, name: undefined };
  const consumes = rules !== undefined && !escapes && checkCall(machine, shown, rules);
  let result = registerHandlers(machine, call)
    ? createOpaque(machine)
    : rules && operate(machine, call, rules);
  if (!result) {
    // A source such as `request.on` gives its data to the function that it is passed.
    const receiver = call.receiver && applySources(machine, rules, call.name ?? '', call.receiver, call.at);
    const taints = passOn(
      machine,
      { ...call, receiver },
      consumes && rules.sanitizers.length === 0,
      rules !== undefined,
    );
    result = createOpaque(machine, undefined, escapes ? deriveTaints(taints, undefined, ESCAPED) : taints);
  }
  nameResult(machine, call, result.atoms, since);
  return rules ? applyRules(machine, call, rules, result) : result;
}
