import type {
  Case,
  Declare,
  Each,
  Expression,
  Handler,
  Loop,
  Pattern,
  Statement,
  Switch,
  Try,
} from '../../ir/nodes.ts';
import { listBoundNames } from '../../ir/walk.ts';
import { noteBranch, takeBranch } from './branches.ts';
import type { Completion, Frame } from './machine.ts';
import { writeName } from './names.ts';
import { match } from './patterns.ts';
import { text } from './text.ts';
import { currentTrace, grow, step, unsupported } from './trace.ts';
import { itemsOf, NO_KEYWORDS, Thrown, UNDEFINED, type Value } from './values.ts';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

function markConstant(target: Pattern, frame: Frame): void {
  frame.constants ??= new Set();
  for (const { binding } of listBoundNames(target)) frame.constants.add(binding);
}

function executeDeclare({ target, value, isConstant }: Declare, frame: Frame): Completion {
  const { evaluate, bind, semantics } = frame.machine;
  if (value || semantics.language === 'javascript')
    bind(target, value ? evaluate(value, frame) : UNDEFINED, frame, true);
  if (isConstant) markConstant(target, frame);
  return undefined;
}

/** `next` if the loop goes on. */
function executeRound(loop: Loop | Each, frame: Frame): Completion | 'next' {
  const outer = frame.round;
  const round = { hasEnded: false };
  if (frame.machine.semantics.language === 'javascript') frame.round = round;
  try {
    const completion = execute(loop.body, frame);
    if (!completion) return 'next';
    if (completion.kind === 'return' || completion.target !== loop.label) return completion;
    return completion.kind === 'continue' ? 'next' : undefined;
  } finally {
    round.hasEnded = true;
    frame.round = outer;
  }
}

/** `while True` and `while not done` end on a decision made in their body. */
function isOpenEnded(test: Expression | undefined): boolean {
  if (test?.kind === 'unary') return isOpenEnded(test.operand);
  return !test || test.kind === 'literal' || test.kind === 'name';
}

function executeLoop(loop: Loop, frame: Frame): Completion {
  const trace = currentTrace();
  const atStart = trace.consulted;
  let dependsOnInput = false;
  for (let round = 1; ; round++) {
    step();
    const beforeTest = trace.consulted;
    const isTested = loop.test && !(loop.testsAfter && round === 1) ? loop.test : undefined;
    if (isTested && !takeBranch(isTested, frame)) return execute(loop.otherwise ?? [], frame);
    dependsOnInput ||= trace.consulted > (isOpenEnded(loop.test) ? atStart : beforeTest);
    if (dependsOnInput) grow(round);
    const completion = executeRound(loop, frame);
    if (completion !== 'next') return completion;
    execute(loop.update, frame);
  }
}

function* listKeys(value: Value, { machine: { semantics } }: Frame): Generator<Value> {
  const { length } = semantics.listEntries(value);
  for (const { key } of semantics.listEntries(value)) {
    yield key;
    if (semantics.listEntries(value).length !== length) unsupported('changing an object during `for…in`');
  }
}

function executeEach(loop: Each, frame: Frame): Completion {
  const { evaluate, bind, semantics } = frame.machine;
  if (loop.isAsync) unsupported('an async loop');
  const source = evaluate(loop.iterable, frame);
  if (loop.isConstant) markConstant(loop.target, frame);
  let isEmpty = true;
  for (const item of loop.over === 'keys' ? listKeys(source, frame) : semantics.iterate(source)) {
    if (isEmpty) noteBranch(frame, 'each', loop.iterable, true);
    isEmpty = false;
    bind(loop.target, item, frame, true);
    const completion = executeRound(loop, frame);
    if (completion !== 'next') return completion;
    currentTrace().at = loop.iterable;
  }
  if (isEmpty) noteBranch(frame, 'each', loop.iterable, false);
  return execute(loop.otherwise ?? [], frame);
}

function executeSwitch({ subject, cases, label }: Switch, frame: Frame): Completion {
  const value = frame.machine.evaluate(subject, frame);
  const fits = ({ pattern, guard }: Case): boolean =>
    !!pattern &&
    noteBranch(
      frame,
      'case',
      pattern.kind === 'equals' ? pattern.value : pattern,
      match(pattern, value, frame),
    ) &&
    (!guard || takeBranch(guard, frame));
  const found = cases.find(fits) ?? cases.find(({ pattern }) => !pattern);
  for (const { body, fallsThrough } of found ? cases.slice(cases.indexOf(found)) : []) {
    const completion = execute(body, frame);
    if (completion)
      return completion.kind === 'break' && completion.target === label ? undefined : completion;
    if (!fallsThrough) break;
  }
  return undefined;
}

function catches({ types }: Handler, thrown: Thrown, frame: Frame): boolean {
  const { evaluate, semantics } = frame.machine;
  const isOf = (type: Value): boolean =>
    type.kind === 'list' ? itemsOf(type).some(isOf) : semantics.isInstance(thrown.value, type);
  return (
    types.length === 0 ||
    types.some((type) =>
      type.kind === 'named' ? isOf(evaluate(type.path, frame)) : unsupported('this `except`'),
    )
  );
}

function executeHandled({ body, handlers, otherwise }: Try, frame: Frame): Completion {
  let completion: Completion;
  try {
    completion = execute(body, frame);
  } catch (thrown) {
    const handler = thrown instanceof Thrown && handlers.find((each) => catches(each, thrown, frame));
    if (!handler) throw thrown;
    noteBranch(frame, 'handler', handler, true);
    const outer = frame.handling;
    frame.handling = thrown;
    if (handler.target) frame.machine.bind(handler.target, thrown.value, frame, true);
    try {
      return execute(handler.body, frame);
    } finally {
      frame.handling = outer;
      if (handler.target?.kind === 'name' && frame.machine.semantics.language === 'python') {
        writeName(handler.target, undefined, frame);
      }
    }
  }
  return completion ?? execute(otherwise ?? [], frame);
}

function executeTry(statement: Try, frame: Frame): Completion {
  let completion: Completion;
  try {
    completion = executeHandled(statement, frame);
  } catch (thrown) {
    const overriding = thrown instanceof Thrown && execute(statement.finalizer ?? [], frame);
    if (overriding) return overriding;
    throw thrown;
  }
  return execute(statement.finalizer ?? [], frame) ?? completion;
}

function executeThrow(statement: Of<'throw'>, frame: Frame): never {
  const { evaluate, semantics } = frame.machine;
  if (!statement.value) throw frame.handling ?? unsupported('`raise` outside a handler');
  const exception = semantics.toException(evaluate(statement.value, frame));
  if (statement.cause) evaluate(statement.cause, frame);
  currentTrace().at = statement;
  throw new Thrown(exception, true);
}

function executeAssert(statement: Of<'assert'>, frame: Frame): Completion {
  if (takeBranch(statement.test, frame)) return undefined;
  const { machine } = frame;
  const values = statement.message ? [machine.evaluate(statement.message, frame)] : [];
  const type = machine.semantics.findGlobal('AssertionError', machine) ?? text('');
  const exception = machine.semantics.construct(type, values, NO_KEYWORDS);
  // pytest rewrites the message of an assertion in some files.
  if (exception.kind === 'table') exception.message = 'hidden';
  throw new Thrown(exception, true);
}

const RULES: { [Kind in Statement['kind']]?: (node: Of<Kind>, frame: Frame) => Completion } = {
  declare: executeDeclare,
  loop: executeLoop,
  each: executeEach,
  switch: executeSwitch,
  try: executeTry,
  throw: executeThrow,
  assert: executeAssert,
  expression: ({ value }, frame) => void frame.machine.evaluate(value, frame),
  if: (node, frame) => execute(takeBranch(node.test, frame) ? node.consequent : node.alternate, frame),
  block({ body, label }, frame) {
    const completion = execute(body, frame);
    return completion?.kind === 'break' && completion.target === label ? undefined : completion;
  },
  break: ({ target }) => ({ kind: 'break', target }),
  continue: ({ target }) => ({ kind: 'continue', target }),
  return: ({ value, line }, frame) => ({
    kind: 'return',
    value: value ? frame.machine.evaluate(value, frame) : frame.machine.semantics.nothing,
    line,
  }),
  import: () => undefined,
};

export function execute(statements: readonly Statement[], frame: Frame): Completion {
  for (const statement of statements) {
    currentTrace().at = statement;
    const rule = RULES[statement.kind] as ((node: Statement, frame: Frame) => Completion) | undefined;
    const completion = rule ? rule(statement, frame) : unsupported(`\`${statement.kind}\``);
    if (completion) return completion;
  }
  return undefined;
}
