// Decides whether a call is run, or answered from what an earlier call of the same kind did.
import type { FunctionIr } from '../../ir/nodes.ts';
import { createInstance } from './classes.ts';
import { createOpaque } from './externals.ts';
import { createObject, findTaints, forgetConstants, listOf, searchValue } from './heap.ts';
import { STEP_LIMIT, type Machine, type Summary, type Task } from './machine.ts';
import { alterTaint, deriveTaints, findSafety, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import {
  isObject,
  isReference,
  joinAll,
  listValues,
  open,
  UNKNOWN,
  valueOf,
  withTaints,
  type Arguments,
  type Closure,
  type Value,
} from './values.ts';

/** A call that takes fewer steps than this is run every time, by what it is given. */
const CHEAP_STEPS = { clean: 40, local: 300, remote: 3000 };
/** How deep calls are followed while they carry nothing untrusted. */
const MAX_CLEAN_DEPTH = 4;
const SHORT_FUNCTION = 700;
const REMOTE_ONLY_STEPS = 0.8 * STEP_LIMIT;
const APPROXIMATE_CONFIDENCE = 0.75;

/** What a call is given, as far as that bears on what it does with untrusted data. */
interface Inputs {
  values: Value[];
  taints: readonly Taint[];
  /** Calls with one key are alike. It is empty for a call that is given nothing of interest. */
  key: string;
  isRemote: boolean;
}

function describeInputs(machine: Machine, closure: Closure, given: Arguments): Inputs {
  const { carriers } = machine.frame.unit.models;
  const values = closure.self ? [...listValues(given), closure.self] : listValues(given);
  const inputs: Inputs = { values, taints: NO_TAINTS, key: '', isRemote: false };
  values.forEach((value, index) => {
    searchValue(value, (inner) => {
      for (const taint of inner.taints) {
        inputs.key += ` ${index}:${taint.origin.kind}${findSafety(taint)}`;
        inputs.isRemote ||= taint.origin.kind === 'remote';
      }
      inputs.taints = uniteTaints(inputs.taints, inner.taints);
      for (const atom of inner.atoms) {
        if (!isReference(atom)) continue;
        if (atom.kind === 'closure' && inner === value) inputs.key += ` ${index}:${atom.ir.start}`;
        if (atom.kind !== 'object' || !carriers.has(atom.type ?? '')) continue;
        inputs.key += ` ${index}:${atom.type}`;
        inputs.isRemote = machine.task.hasRemoteSources = true;
      }
    });
  });
  // A closure or a global may hold untrusted data that the arguments do not show.
  const { task } = machine;
  const seesMore = task.hasTaintedGlobals || closure.frame.ir.role !== 'module';
  if (seesMore && task.hasSources) inputs.key += ' hidden';
  inputs.isRemote ||= seesMore && task.hasRemoteSources;
  return inputs;
}

/** A fresh value of the same kind as the one in a summary. */
function imitate(machine: Machine, result: Value): Value {
  const atoms = result.atoms.filter(isReference).map((atom) => {
    if (!isObject(atom)) return valueOf(atom);
    if (atom.form === 'list') return listOf(machine, UNKNOWN);
    const copy = atom.class
      ? createInstance(machine, atom.class)
      : createObject(machine, 'opaque', atom.form === 'map' ? undefined : atom.type);
    copy.isResult = atom.isResult === true || atom.class !== undefined;
    copy.maker = atom;
    copy.regex = atom.regex;
    return valueOf(copy);
  });
  return joinAll([UNKNOWN, ...atoms]);
}

/** Stands in for a call that is not run. With no summary, whatever goes in may come out. */
function approximate(machine: Machine, inputs: Inputs, summary?: Summary): Value {
  for (const input of inputs.values) forgetConstants(machine, input);
  const passed = deriveTaints(
    summary && !summary.passesOn ? NO_TAINTS : inputs.taints,
    undefined,
    summary?.safe,
  ).map((taint) => alterTaint(taint, { confidence: Math.min(taint.confidence, APPROXIMATE_CONFIDENCE) }));
  const result = summary ? imitate(machine, summary.result) : open(createOpaque(machine));
  return withTaints(result, uniteTaints(passed, deriveTaints(summary?.own ?? NO_TAINTS)));
}

function record(
  machine: Machine,
  ir: FunctionIr,
  { key, taints }: Pick<Inputs, 'key' | 'taints'>,
  isGeneral: boolean,
  run: () => Value,
): Value {
  const [mark, steps] = [machine.store.mark(), machine.steps];
  const result = run();
  const returned = findTaints(result);
  const isGiven = ({ origin }: Taint): boolean => taints.some((taint) => taint.origin === origin);
  const own = returned.filter((taint) => !isGiven(taint));
  const passed = returned.filter(isGiven);
  const byKey = machine.summaries.get(ir) ?? new Map<string, Summary>();
  machine.summaries.set(ir, byKey);
  if (byKey.get(key)?.isGeneral && key === '') return result;
  byKey.set(key, {
    task: machine.task,
    steps: machine.steps - steps,
    isGeneral,
    result,
    own,
    passesOn: passed.length > 0,
    safe: passed.reduce((bits, taint) => bits & findSafety(taint), passed.length > 0 ? -1 : 0),
    leaks: own.some(({ origin }) => origin.kind === 'remote') || machine.store.hasLeaked(mark),
  });
  return result;
}

/** Keeps what a run with unknown arguments did, for the calls that carry nothing untrusted. */
export function summarize(machine: Machine, ir: FunctionIr, run: () => Value): void {
  record(machine, ir, { key: '', taints: NO_TAINTS }, true, run);
}

function findReasonToStop({ steps, task, options }: Machine): string | undefined {
  // Local input makes only minor findings, so it is given less work.
  if (steps > (task.hasRemoteSources ? task.stepLimit : task.stepLimit - REMOTE_ONLY_STEPS))
    return 'too many steps';
  return task.stack.length > options.maxDepth ? `calls more than ${options.maxDepth} deep` : undefined;
}

function callCleanly(
  machine: Machine,
  ir: FunctionIr,
  inputs: Inputs,
  given: Arguments,
  run: (given: Arguments) => Value,
): Value {
  const summary = machine.summaries.get(ir)?.get('');
  if (summary && (summary.leaks || summary.steps < CHEAP_STEPS.clean)) return run(given);
  if (summary?.isGeneral || machine.task.stack.length > MAX_CLEAN_DEPTH)
    return approximate(machine, inputs, summary);
  if (!summary && ir.end - ir.start < SHORT_FUNCTION)
    return record(machine, ir, inputs, false, () => run(given));
  // It is long, or was costly the first time. This call runs without constants, to stand for all the rest.
  const named = given.named && new Map([...given.named].map(([name, value]) => [name, open(value)]));
  return record(machine, ir, inputs, true, () =>
    run({ values: given.values.map(open), named, spread: UNKNOWN }),
  );
}

function countRuns({ stack }: Task, ir: FunctionIr): number {
  let runs = 0;
  for (const activation of stack) if (activation.ir === ir) runs++;
  return runs;
}

const isAwaited = ({ awaited }: Task, ir: FunctionIr): boolean => awaited?.ir === ir;

export function callOrRecall(
  machine: Machine,
  closure: Closure,
  given: Arguments,
  run: (given: Arguments) => Value,
): Value {
  const { ir } = closure;
  const { task } = machine;
  const inputs = describeInputs(machine, closure, given);
  if (ir.isAbstract || countRuns(task, ir) > (inputs.isRemote ? 1 : 0)) return approximate(machine, inputs);
  const summary = machine.summaries.get(ir)?.get(inputs.key);
  const reason = findReasonToStop(machine);
  if (reason) {
    if (inputs.taints.length > 0 && !summary) machine.noteLimit(reason);
    return approximate(machine, inputs, summary);
  }
  if (isAwaited(task, ir)) return run(given);
  if (inputs.key === '' && closure.frame.ir.role === 'module')
    return callCleanly(machine, ir, inputs, given, run);
  // Each request handler is given its own findings, so its summaries serve no other.
  const isCostly = inputs.isRemote
    ? summary?.task === task && summary.steps > CHEAP_STEPS.remote
    : summary && !summary.leaks && summary.steps > CHEAP_STEPS.local;
  return isCostly
    ? approximate(machine, inputs, summary)
    : record(machine, ir, inputs, false, () => run(given));
}
