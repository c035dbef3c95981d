import type { Declare, Each, Expression, Loop, Statement, Switch, Try } from '../../ir/nodes.ts';
import { branchOn, jumpTo, repeat, runLabeled } from './control.ts';
import { readElement } from './elements.ts';
import { createOpaque, listTypes, readStream } from './externals.ts';
import { assume } from './guards.ts';
import { registerHandlers } from './handlers.ts';
import { createList, hasFlag, listItems, readAny, readField, readKeys, writeField } from './heap.ts';
import { callIfDefined, copyIfStruct } from './implicit.ts';
import { createLanding, languageIn, trace, type Landing, type Machine } from './machine.ts';
import { assign, testPattern } from './patterns.ts';
import { checkPredictable, checkSecret } from './secrets.ts';
import { checkResult } from './sinks.ts';
import type { Path } from './store.ts';
import type { Datum } from './taint.ts';
import { createUnknown, createZero } from './types.ts';
import { isObject, joinAll, NOTHING, UNKNOWN, valueOf, withImplication, type Value } from './values.ts';

const MAX_UNROLLED = 6;
function runLoop(machine: Machine, loop: Loop): void {
  const body = (): void => {
    runLabeled(machine, -loop.label, () => machine.execute(loop.body));
    machine.execute(loop.update);
  };
  runLabeled(machine, loop.label, () => {
    if (loop.testsAfter) body();
    const { test } = loop;
    const isEndless = !test || (test.kind === 'literal' && Boolean(test.value));
    repeat(machine, (exit) =>
      isEndless ? body() : void branchOn(machine, machine.evaluate(test), body, exit),
    );
    if (isEndless) machine.store.isAlive = false;
    machine.execute(loop.otherwise ?? []);
  });
}

function findElement(machine: Machine, { over, type }: Each, iterable: Value): Value {
  if (over === 'keys') return readKeys(iterable);
  if (over === 'values')
    return type ? machine.conform(readElement(machine, iterable), type) : readElement(machine, iterable);
  const isChannel = iterable.atoms.some((atom) => isObject(atom) && atom.type === '$channel');
  const isList = iterable.atoms.some((atom) => isObject(atom) && atom.form === 'list');
  const element = readAny(machine, iterable);
  return createResults(machine, [isChannel ? element : isList ? UNKNOWN : readKeys(iterable), element]);
}

/** The several results of a Go call. */
export function createResults(machine: Machine, items: Value[]): Value {
  return valueOf(Object.assign(createList(machine, items), { type: '$results' }));
}

function runEach(machine: Machine, each: Each): void {
  const written = machine.evaluate(each.iterable);
  const iterable =
    callIfDefined(machine, written, ['__iter__', 'iterator', '[Symbol.iterator]'], each) ??
    readStream(machine, written, each);
  const body = (element: Value): void => {
    assign(machine, each.target, element);
    runLabeled(machine, -each.label, () => machine.execute(each.body));
  };
  runLabeled(machine, each.label, () => {
    const items = each.over === 'values' ? listItems(machine, iterable) : undefined;
    if (items && items.length > 0 && items.length <= MAX_UNROLLED) {
      for (const item of items) if (machine.store.isAlive) body(item);
    } else {
      // What holds of an element at the end of every round holds of the collection, unless the loop is left early.
      const passed = new Map<Datum, number>();
      const round = (): void => {
        const element = findElement(machine, each, iterable);
        body(element);
        for (const {
          datum: { isElement, parent, checked },
        } of machine.store.isAlive ? element.taints : [])
          if (isElement && parent) passed.set(parent, checked & (passed.get(parent) ?? checked));
      };
      repeat(machine, (exit) => void machine.store.fork([round, exit]));
      machine.store.establish(passed);
    }
    machine.execute(each.otherwise ?? []);
  });
}

function runSwitch(machine: Machine, { subject, cases, label }: Switch): void {
  const { store } = machine;
  const value = machine.evaluate(subject);
  runLabeled(machine, label, () => {
    const mark = store.mark();
    const entries = cases.map((): Landing => ({ mark, paths: [], values: [] }));
    const ends: Landing = { mark, paths: [], values: [] };
    cases.forEach(({ pattern, guard }, index) => {
      if (!pattern || !store.isAlive) return;
      const enter = (): void => jumpTo(machine, entries[index], NOTHING);
      const match = (): void => {
        assign(machine, pattern, value);
        if (guard) branchOn(machine, machine.evaluate(guard), enter, () => {});
        else enter();
      };
      branchOn(machine, testPattern(machine, pattern, value), match, () => {});
    });
    jumpTo(machine, entries[cases.findIndex(({ pattern }) => !pattern)] ?? ends, NOTHING);
    cases.forEach(({ body, fallsThrough }, index) => {
      store.rollBack(mark);
      store.merge(mark, entries[index]?.paths ?? []);
      machine.execute(body);
      jumpTo(machine, (fallsThrough && entries[index + 1]) || ends, NOTHING);
    });
    store.rollBack(mark);
    store.merge(mark, ends.paths);
  });
}

function runTry(machine: Machine, { body, handlers, otherwise, finalizer }: Try): void {
  const { store, task } = machine;
  const thrown = createLanding(machine);
  const { mark } = thrown;
  task.catchers.push(thrown);
  machine.execute(body);
  task.catchers.pop();
  const interrupted = [store.captureAnyMoment(mark), ...thrown.paths];
  const error = joinAll([createOpaque(machine), ...thrown.values]);
  const ends: Path[] = [];
  machine.execute(otherwise ?? []);
  store.leave(mark, ends);
  for (const handler of handlers) {
    store.merge(mark, interrupted);
    if (handler.target) assign(machine, handler.target, error);
    machine.execute(handler.body);
    store.leave(mark, ends);
  }
  const mayEscape = handlers.length === 0 && thrown.paths.length > 0;
  if (
    mayEscape ||
    (finalizer &&
      (ends.length === 0 ||
        interrupted.some(({ cells }) => [...cells.values()].some((value) => value.taints.length > 0))))
  ) {
    store.merge(mark, interrupted);
    machine.execute(finalizer ?? []);
    if (mayEscape) jumpTo(machine, task.catchers.at(-1), error);
    store.rollBack(mark);
  }
  store.merge(mark, ends);
  machine.execute(finalizer ?? []);
}

function runDeclaration(machine: Machine, { target, type, value }: Declare): void {
  const language = languageIn(machine);
  if (!value) {
    if (language === 'go' && type) assign(machine, target, createZero(machine, type));
    else if (language === 'javascript')
      assign(machine, target, type ? createUnknown(machine, type) : valueOf(undefined));
    return;
  }
  const result = copyIfStruct(machine, machine.evaluate(value));
  if (target.kind === 'name') checkSecret(machine, target.name, value);
  if (type?.kind === 'named' && value.kind === 'function') {
    const [name] = listTypes(machine.evaluate(type.path));
    registerHandlers(machine, { name, given: { values: [result] }, at: value });
  }
  assign(machine, target, type ? machine.conform(result, type) : result);
}

/** Whether a Go function returns an error of its own or a library's constant, and not one that may be nil. */
function isMadeError(machine: Machine, value: Value): boolean {
  const { returnType } = machine.frame.ir;
  const [object, other] = value.atoms;
  const isError = languageIn(machine) === 'go' && returnType?.kind === 'named' && returnType.name === 'error';
  return (
    isError &&
    isObject(object) &&
    other === undefined &&
    !object.isResult &&
    (object.class !== undefined || /\.Err[A-Z]\w*$/.test(object.spelling ?? ''))
  );
}

function runReturn(machine: Machine, statement: Statement, expression: Expression | undefined): void {
  const activation = machine.task.stack.at(-1);
  const value = expression
    ? machine.evaluate(expression)
    : valueOf(languageIn(machine) === 'python' ? null : undefined);
  if (activation?.resultSink) checkResult(machine, activation.resultSink, value, statement);
  const { name } = machine.frame.ir;
  if (value.taints.length > 0) checkPredictable(machine, name, value, statement);
  const returned = isMadeError(machine, value) ? withImplication(value, { isError: true }) : value;
  jumpTo(machine, activation?.returns, trace(machine, returned, statement, `Returned by ${name}`));
}

function runWith(machine: Machine, statement: Extract<Statement, { kind: 'with' }>): void {
  const manager = machine.evaluate(statement.value);
  const isGenerator = manager.atoms.some((atom) => isObject(atom) && atom.form === 'list');
  const entered = callIfDefined(
    machine,
    manager,
    [statement.isAsync ? '__aenter__' : '__enter__'],
    statement,
  );
  const value = entered ?? (isGenerator ? readAny(machine, manager) : manager);
  if (statement.target)
    assign(machine, statement.target, statement.type ? machine.conform(value, statement.type) : value);
  if (!manager.atoms.some((atom) => isObject(atom) && hasFlag(atom, 'swallows-errors')))
    return machine.execute(statement.body);
  const at = { line: statement.line, start: statement.start, end: statement.end };
  runTry(machine, { kind: 'try', ...at, body: statement.body, handlers: [{ ...at, types: [], body: [] }] });
}

function runExport(machine: Machine, expression: Expression): void {
  const value = machine.evaluate(expression);
  const { module, facts } = machine.frame.unit;
  const [exports] = readField(machine, module, 'exports')?.atoms ?? [];
  if (facts.exports.some(({ name }) => name === '=')) writeField(machine, module, 'exports', value);
  else if (isObject(exports)) writeField(machine, exports, 'default', value);
}

export function executeStatement(machine: Machine, statement: Statement): unknown {
  const jumps = machine.task.stack.at(-1)?.jumps;
  switch (statement.kind) {
    case 'expression':
    case 'defer':
      return machine.evaluate(statement.value);
    case 'declare':
      return runDeclaration(machine, statement);
    case 'if':
      return branchOn(
        machine,
        machine.evaluate(statement.test),
        () => machine.execute(statement.consequent),
        () => machine.execute(statement.alternate),
      );
    case 'loop':
      return runLoop(machine, statement);
    case 'each':
      return runEach(machine, statement);
    case 'switch':
      return runSwitch(machine, statement);
    case 'try':
      return runTry(machine, statement);
    case 'block':
      return runLabeled(machine, statement.label, () => machine.execute(statement.body));
    case 'break':
      return jumpTo(
        machine,
        jumps?.get(statement.target),
        statement.value ? machine.evaluate(statement.value) : NOTHING,
      );
    case 'continue':
      return jumpTo(machine, jumps?.get(-statement.target), NOTHING);
    case 'return':
      return runReturn(machine, statement, statement.value);
    case 'throw':
      return jumpTo(
        machine,
        machine.task.catchers.at(-1),
        statement.value ? machine.evaluate(statement.value) : UNKNOWN,
      );
    case 'assert':
      return assume(machine, machine.evaluate(statement.test), true);
    case 'with':
      return runWith(machine, statement);
    case 'export':
      return runExport(machine, statement.value);
    default:
      return undefined;
  }
}
