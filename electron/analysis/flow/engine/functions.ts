// Runs the project's own functions. Each call runs the body with its actual arguments, unless a summary will do.
import type { FunctionIr, Parameter, Span } from '../../ir/nodes.ts';
import { createInstance, isClass } from './classes.ts';
import { createOpaque } from './externals.ts';
import { implyFromReturns } from './guards.ts';
import {
  createList,
  createObject,
  findTaints,
  forgetConstants,
  listOf,
  searchValue,
  writeField,
  writeKey,
} from './heap.ts';
import {
  createFrame,
  createLanding,
  inFrame,
  trace,
  type Activation,
  type Machine,
  type Summary,
} from './machine.ts';
import { writeName } from './names.ts';
import { assign } from './patterns.ts';
import { jumpTo } from './statements.ts';
import { deriveTaints } from './taint.ts';
import { createUnknown } from './types.ts';
import {
  isCallable,
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
  unknownWith,
} from './values.ts';
import { listValues, valueOf, type Arguments, type Closure, type Value } from './values.ts';

/** A function that takes fewer steps than this is run again at each call. */
const CHEAP_STEPS = 60;
/** How deep calls are followed while they carry nothing untrusted. */
const MAX_CLEAN_DEPTH = 6;

/** Python passes the receiver as the first parameter. */
export function takesSelf({ ir, frame }: Closure): boolean {
  return frame.unit.ir.language === 'python' && !ir.isStatic;
}

export const isClassMethod = (ir: FunctionIr): boolean =>
  ir.decorators.some((decorator) => decorator.kind === 'name' && decorator.name === 'classmethod');

function addSelf(closure: Closure, given: Arguments): Arguments {
  const { self, ir } = closure;
  if (!self || !takesSelf(closure)) return given;
  const [receiver] = self.atoms;
  if (!isClassMethod(ir)) return isClass(receiver) ? given : { ...given, values: [self, ...given.values] };
  return {
    ...given,
    values: [isObject(receiver) && receiver.class ? valueOf(receiver.class) : self, ...given.values],
  };
}

function collectKeywords(machine: Machine, parameters: Parameter[], { named, spread }: Arguments): Value {
  const map = createObject(machine, 'map');
  if (spread) writeKey(machine, valueOf(map), UNKNOWN, spread);
  for (const [name, value] of named ?? []) {
    if (!parameters.some(({ target }) => target.kind === 'name' && target.name === name))
      writeField(machine, map, name, value);
  }
  return valueOf(map);
}

function findArgument(machine: Machine, { parameters }: FunctionIr, index: number, given: Arguments): Value {
  const { target, passing, type, default: fallback } = parameters[index] as Parameter;
  if (passing === 'keywords') return collectKeywords(machine, parameters, given);
  if (passing === 'rest') {
    const [only] = given.values[index]?.atoms ?? [];
    const isArray =
      machine.frame.unit.ir.language === 'java' &&
      given.values.length === index + 1 &&
      isObject(only) &&
      only.form === 'list';
    return isArray ? valueOf(only) : valueOf(createList(machine, given.values.slice(index), given.spread));
  }
  const value =
    (passing === 'name' ? undefined : given.values[index]) ??
    (target.kind === 'name' ? given.named?.get(target.name) : undefined);
  if (value) return type ? machine.conform(value, type) : value;
  if (!given.spread) return fallback ? machine.evaluate(fallback) : valueOf(undefined);
  const unknown = given.spread === UNKNOWN ? createUnknown(machine, type) : open(given.spread);
  return fallback ? open(join(unknown, machine.evaluate(fallback))) : unknown;
}

/** Runs the body in a frame of its own. `bind` gives the parameters their values there. */
export function runBody(
  machine: Machine,
  closure: Closure,
  bind: () => void,
  resultSink?: Activation['resultSink'],
): Value {
  const { ir } = closure;
  const { store, task } = machine;
  const returns = createLanding(machine);
  const frame = createFrame(machine, closure.frame, {
    ir,
    class: closure.class,
    self: ir.role === 'lambda' ? undefined : closure.self,
  });
  task.stack.push({ ir, returns, jumps: new Map(), resultSink });
  inFrame(machine, frame, () => {
    if (ir.isGenerator) frame.yielded = createList(machine, []);
    if (ir.ownName) writeName(machine, ir.ownName, valueOf(closure));
    if (ir.receiver) writeName(machine, ir.receiver, closure.self ?? UNKNOWN);
    bind();
    machine.execute(ir.body);
    frame.isDead = !frame.isCaptured;
    jumpTo(machine, returns, valueOf(frame.unit.ir.language === 'python' ? null : undefined));
  });
  task.stack.pop();
  store.rollBack(returns.mark);
  store.merge(returns.mark, returns.paths);
  if (frame.yielded) {
    store.isAlive = true;
    return valueOf(frame.yielded);
  }
  const result = joinAll(returns.values);
  const implies = implyFromReturns(returns);
  const { returnType } = ir;
  const typed =
    returnType && result !== NOTHING
      ? inFrame(machine, frame, () => machine.conform(result, returnType))
      : result;
  return implies ? { ...typed, implies } : typed;
}

function runCall(machine: Machine, closure: Closure, given: Arguments): Value {
  const { ir } = closure;
  return runBody(machine, closure, () => {
    if (ir.role !== 'lambda' && machine.frame.unit.ir.language === 'javascript') machine.frame.given = given;
    ir.parameters.forEach((parameter, index) => {
      const value = findArgument(machine, ir, index, given);
      assign(machine, parameter.target, trace(machine, value, parameter, `Passed to ${ir.name}`));
    });
    const first = ir.parameters[0]?.target;
    if (ir.owner && first?.kind === 'name' && takesSelf(closure))
      machine.frame.self = machine.evaluate(first);
  });
}

/** Whether a function that is given this value might meet untrusted data through it. */
function isInteresting(machine: Machine, value: Value, countsFunctions: boolean): boolean {
  const { carriers } = machine.frame.unit.models;
  if (countsFunctions && value.atoms.some(isCallable)) return true;
  return searchValue(
    value,
    (inner) =>
      inner.taints.length > 0 ||
      inner.atoms.some((atom) => isObject(atom) && atom.type?.[0] === '$' && carriers.has(atom.type)),
  );
}

/** A fresh value of the same kind as the one in a summary. */
function imitate(machine: Machine, result: Value): Value {
  const atoms = result.atoms.filter(isReference).map((atom) => {
    if (atom.kind !== 'object') return valueOf(atom);
    if (atom.form === 'list') return listOf(machine, UNKNOWN);
    const copy = atom.class
      ? createInstance(machine, atom.class)
      : createObject(machine, 'opaque', atom.form === 'map' ? undefined : atom.type);
    return valueOf(
      Object.assign(copy, {
        isResult: atom.isResult || atom.class !== undefined,
        maker: atom,
        regex: atom.regex,
      }),
    );
  });
  return open(joinAll([UNKNOWN, ...atoms]));
}

/** Stands in for a call that is not followed: whatever goes in may come out. */
function approximate(machine: Machine, inputs: Value[], summary?: Summary): Value {
  for (const input of inputs) forgetConstants(machine, input);
  const taints = deriveTaints(findTaints(joinAll(inputs))).map((taint) => ({
    ...taint,
    confidence: Math.min(taint.confidence, 0.75),
  }));
  return join(summary ? imitate(machine, summary.result) : createOpaque(machine), unknownWith(taints));
}

export function summarize(machine: Machine, ir: FunctionIr, isGeneral: boolean, run: () => Value): Value {
  const [mark, steps] = [machine.store.mark(), machine.steps];
  const result = run();
  const leaks = findTaints(result).length > 0 || machine.store.hasLeaked(mark);
  const known = machine.summaries.get(ir);
  if (!known?.isGeneral)
    machine.summaries.set(ir, { steps: machine.steps - steps, leaks, isGeneral, result });
  return result;
}

function callCleanly(machine: Machine, closure: Closure, given: Arguments, inputs: Value[]): Value {
  const summary = machine.summaries.get(closure.ir);
  if (summary && (summary.leaks || summary.steps < CHEAP_STEPS)) return runCall(machine, closure, given);
  if (summary?.isGeneral || machine.task.stack.length > MAX_CLEAN_DEPTH)
    return approximate(machine, inputs, summary);
  // The first call runs as it is. If that was costly, the second runs without constants, to stand for all the rest.
  const named = given.named && new Map([...given.named].map(([name, value]) => [name, open(value)]));
  const general: Arguments = { values: given.values.map(open), named, spread: UNKNOWN };
  return summarize(machine, closure.ir, summary !== undefined, () =>
    runCall(machine, closure, summary ? general : given),
  );
}

export function callClosure(machine: Machine, closure: Closure, written: Arguments, at: Span): Value {
  const { ir } = closure;
  const { task } = machine;
  task.called.add(ir);
  const given = addSelf(closure, written);
  const values = listValues(written);
  const inputs = closure.self ? [closure.self, ...values] : values;
  const isNested = closure.frame.ir.role !== 'module';
  const isTainted =
    values.some((value) => isInteresting(machine, value, true)) ||
    (closure.self !== undefined && isInteresting(machine, closure.self, false));
  const repeats = task.stack.filter((activation) => activation.ir === ir).length;
  if (ir.isAbstract || repeats > (isTainted ? 1 : 0)) return approximate(machine, inputs);
  if (machine.steps > task.stepLimit || task.stack.length > machine.options.maxDepth) {
    if (findTaints(joinAll(inputs)).length > 0) {
      machine.noteLimit(
        machine.steps > task.stepLimit
          ? 'too many steps'
          : `calls more than ${machine.options.maxDepth} deep`,
      );
    }
    return approximate(machine, inputs, machine.summaries.get(ir));
  }
  if (!isTainted && !isNested && !task.hasTaintedGlobals) return callCleanly(machine, closure, given, inputs);
  const traced = given.values.map((value) => trace(machine, value, at, `Given to ${ir.name}`));
  return runCall(machine, closure, { ...given, values: traced });
}
