// Runs the project's own functions, each call with its actual arguments.
import { isClassMethod } from '../../ir/inspect.ts';
import type { FunctionIr, Parameter, Span } from '../../ir/nodes.ts';
import { isClass } from './classes.ts';
import { jumpTo } from './control.ts';
import { implyFromReturns } from './guards.ts';
import { createList, createObject, writeField, writeKey } from './heap.ts';
import { copyIfStruct, notePointer } from './implicit.ts';
import { createFrame, createLanding, inFrame, trace, type Activation, type Machine } from './machine.ts';
import { writeName } from './names.ts';
import { assign } from './patterns.ts';
import { callOrRecall } from './summaries.ts';
import { deriveTaints } from './taint.ts';
import { createUnknown } from './types.ts';
import {
  isObject,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
  valueOf,
  withImplication,
  withTaints,
  type Arguments,
  type Closure,
  type Value,
} from './values.ts';

/** Python passes the receiver as the first parameter. */
export function takesSelf({ ir, frame }: Closure): boolean {
  return frame.unit.ir.language === 'python' && !ir.isStatic;
}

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
  // Each parameter gets other data, so a check of one says nothing of the next.
  const unknown =
    given.spread === UNKNOWN
      ? createUnknown(machine, type)
      : open(withTaints(given.spread, deriveTaints(given.spread.taints)));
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
  const awaited = task.awaited?.ir === ir ? task.awaited : undefined;
  if (awaited) awaited.hasRun = true;
  task.stack.push({ ir, returns, jumps: new Map(), resultSink: resultSink ?? awaited?.resultSink });
  inFrame(machine, frame, () => {
    if (ir.isGenerator) frame.yielded = createList(machine, []);
    if (ir.ownName) writeName(machine, ir.ownName, valueOf(closure));
    if (ir.receiver) {
      const self = closure.self ?? UNKNOWN;
      writeName(
        machine,
        ir.receiver,
        ir.hasPointerReceiver ? notePointer(self) : copyIfStruct(machine, self),
      );
    }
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
  return implies ? withImplication(typed, implies) : typed;
}

function runCall(machine: Machine, closure: Closure, given: Arguments): Value {
  const { ir } = closure;
  return runBody(machine, closure, () => {
    if (ir.role !== 'lambda' && machine.frame.unit.ir.language === 'javascript') machine.frame.given = given;
    ir.parameters.forEach((parameter, index) => {
      const value = copyIfStruct(machine, findArgument(machine, ir, index, given));
      assign(machine, parameter.target, trace(machine, value, parameter, `Passed to ${ir.name}`));
    });
    const first = ir.parameters[0]?.target;
    if (ir.owner && first?.kind === 'name' && takesSelf(closure))
      machine.frame.self = machine.evaluate(first);
  });
}

export function callClosure(machine: Machine, closure: Closure, written: Arguments, at: Span): Value {
  machine.task.called.add(closure.ir);
  return callOrRecall(machine, closure, written, (given) => {
    const values = given.values.map((value) => trace(machine, value, at, `Given to ${closure.ir.name}`));
    return runCall(machine, closure, addSelf(closure, { ...given, values }));
  });
}
