// Runs a function that has no caller in view, with the arguments that a framework or a stranger would give it.
import { isClassMethod } from '../../ir/inspect.ts';
import type { Handler } from '../models/load.ts';
import { sampleOf } from './classes.ts';
import { bindArguments, createArgument, findRole } from './entry-arguments.ts';
import { createOpaque } from './externals.ts';
import { runBody } from './functions.ts';
import { findHandler, findRoute, nameOf } from './handlers.ts';
import { inFrame, languageIn, STEP_LIMIT, type Entry, type Machine } from './machine.ts';
import { summarize } from './summaries.ts';
import { createUnknown } from './types.ts';
import { UNKNOWN, valueOf, withSelf, type Closure, type Value } from './values.ts';

function findSelf(machine: Machine, closure: Closure): Value | undefined {
  const { ir, class: owner } = closure;
  if (closure.self || !ir.owner || !owner) return closure.self;
  if (ir.isStatic || isClassMethod(ir)) return valueOf(owner);
  if (owner.ir.form !== 'extension')
    return ir.role === 'constructor' ? createOpaque(machine) : sampleOf(machine, owner, ir);
  return createUnknown(machine, owner.ir.target);
}

/** A call has already run it with nothing known of its arguments, and left no inner function to be run. */
function isCovered(machine: Machine, { ir, frame }: Closure): boolean {
  const summary = machine.summaries.get(ir)?.get('');
  if (!summary?.isGeneral || summary.task.entry?.closure.ir === ir || machine.options.distrustsParameters)
    return false;
  const { functions, language } = frame.unit.ir;
  return (
    language === 'python' &&
    ir.parameters.every(({ type }) => !type) &&
    functions[functions.indexOf(ir) + 1]?.parent !== ir
  );
}

function callChain(machine: Machine, [first, ...rest]: Closure[], values: Value[]): Value {
  if (!first) return UNKNOWN;
  const next = valueOf({
    kind: 'native',
    // An argument is an error, which skips the rest.
    call: (given) =>
      given.values.length > 0
        ? UNKNOWN
        : machine.store.fork([() => callChain(machine, rest, values), () => UNKNOWN]),
  });
  return machine.call(valueOf(first), { values: [...values, next] }, first.ir);
}

/** Calls the handler through its decorators or its route's middleware. False if that did not get it run in full. */
function runThroughMiddleware(machine: Machine, entry: Entry, handler: Handler, route?: string): boolean {
  const { closure, before = [] } = entry;
  const { ir, wrapper } = closure;
  const isWrapped = wrapper !== undefined && !ir.owner && languageIn(machine) === 'python';
  if (!isWrapped && (before.length === 0 || ir.parameters.length > 3)) return false;
  const { task, store } = machine;
  const awaited = (task.awaited = { ir, resultSink: handler.returns, hasRun: false as boolean });
  const mark = store.mark();
  const values = handler.parameters
    .filter((role) => role.startsWith('$'))
    .map((type) => createOpaque(machine, type));
  if (isWrapped) {
    const role = findRole(handler.parameters, values.length);
    const rest = ir.parameters.slice(values.length);
    const named = new Map(rest.map((one) => [nameOf(one), createArgument(machine, one, role, route)]));
    machine.call(wrapper, { values, named }, ir);
  } else callChain(machine, [...before, closure], values);
  task.awaited = undefined;
  if (awaited.hasRun && machine.steps < task.stepLimit) return true;
  store.rollBack(mark);
  task.stepLimit = machine.steps + STEP_LIMIT;
  return false;
}

export function runEntry(machine: Machine, entry: Entry): void {
  const { ir, frame } = entry.closure;
  const handler = entry.handler ?? inFrame(machine, frame, () => findHandler(machine, entry.closure));
  if (!handler && (entry.onlyAsHandler || isCovered(machine, entry.closure))) return;
  const closure = withSelf(
    entry.closure,
    inFrame(machine, frame, () => findSelf(machine, entry.closure)),
  );
  const written = handler?.decoratedBy && findRoute(closure);
  if (written !== undefined && !/[<{*:]/.test(written)) machine.task.routePath = written;
  const route = written ?? entry.route;
  if (handler && runThroughMiddleware(machine, entry, handler, route)) return;
  const bind = (): void => bindArguments(machine, closure, handler?.parameters ?? [], route);
  const run = (): Value => runBody(machine, closure, bind, handler?.returns);
  if (handler || machine.options.distrustsParameters) run();
  else summarize(machine, ir, run);
}
