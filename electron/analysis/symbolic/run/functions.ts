import { spellPath } from '../../ir/inspect.ts';
import type { Expression, FunctionIr, Parameter } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { createFrame, type Frame } from './machine.ts';
import { loadOnce, writeName } from './names.ts';
import { text } from './text.ts';
import { currentTrace, grow, unfinished, unsupported } from './trace.ts';
import {
  list,
  markShared,
  table,
  tuple,
  UNDEFINED,
  type Callable,
  type Class,
  type Keywords,
  type Value,
} from './values.ts';

const MAX_CALL_DEPTH = 120;
/** Decorators that leave a pure function's results as they are. */
const HARMLESS =
  /^(staticmethod|classmethod|property|(typing\.)?(final|override)|(functools\.)?(lru_cache|cache))$/;

export function spellDecorator(decorator: Expression): string {
  return spellPath(decorator.kind === 'call' ? decorator.callee : decorator) ?? 'a decorator';
}

export const nameOfParameter = ({ target }: Parameter): string | undefined =>
  target.kind === 'name' ? target.name : undefined;

function bindJavaScript(ir: FunctionIr, values: Value[], frame: Frame): void {
  for (const [index, parameter] of ir.parameters.entries()) {
    let value = parameter.passing === 'rest' ? list(values.slice(index)) : (values[index] ?? UNDEFINED);
    if (value.kind === 'undefined' && parameter.default)
      value = frame.machine.evaluate(parameter.default, frame);
    frame.machine.bind(parameter.target, value, frame, true);
  }
}

type Defaults = (parameter: Parameter) => Value | undefined;

function bindPython(
  ir: FunctionIr,
  values: Value[],
  keywords: Keywords,
  frame: Frame,
  defaults: Defaults,
): void {
  const { fail } = frame.machine.semantics;
  const [positional, named] = [[...values], new Map(keywords)];
  const take = (parameter: Parameter): Value | undefined => {
    const { passing } = parameter;
    if (passing === 'rest') return tuple(positional.splice(0));
    if (passing === 'keywords') {
      const entries = [...named].map(([key, value]) => ({ key: text(key), value }));
      named.clear();
      return table('dict', entries);
    }
    const name = nameOfParameter(parameter) ?? '';
    const byPosition = passing === 'name' ? undefined : positional.shift();
    const byName = passing === 'position' ? undefined : named.get(name);
    if (byName) named.delete(name);
    return byPosition && byName ? undefined : (byPosition ?? byName ?? defaults(parameter));
  };
  for (const parameter of ir.parameters)
    frame.machine.bind(parameter.target, take(parameter) ?? fail('TypeError'), frame);
  if (positional.length > 0 || named.size > 0) fail('TypeError');
}

/** Python evaluates a default once. For a function that outlives the call, that waits until it is needed. */
function prepareDefaults(ir: FunctionIr, frame: Frame): Defaults {
  const known = new Map<Parameter, Value>();
  const find: Defaults = (parameter) => {
    const expression = parameter.default;
    if (expression && !known.has(parameter)) {
      const evaluate = (): Value => frame.machine.evaluate(expression, frame);
      known.set(parameter, frame.isShared ? markShared(loadOnce(frame, evaluate)) : evaluate());
    }
    return known.get(parameter);
  };
  if (!frame.isShared) ir.parameters.forEach(find);
  return find;
}

function checkRunnable(ir: FunctionIr, { machine }: Frame): void {
  const decorator = ir.decorators.map(spellDecorator).find((name) => !HARMLESS.test(name));
  if (decorator) unsupported(`the decorator \`${decorator}\``);
  if (ir.isAsync) unsupported('an async function');
  if (ir.isAbstract) unsupported('a function without a body');
  if (ir.isGenerator && (machine.draining !== ir || machine.stack.includes(ir)))
    unsupported('a call of a generator');
  if (machine.stack.length >= MAX_CALL_DEPTH)
    unfinished(`it did not end within ${MAX_CALL_DEPTH} nested calls`);
}

const capturing = new WeakMap<FunctionIr, boolean>();

/** Whether it reads a variable of a block around it, of which each round of a JavaScript loop has its own. */
function capturesBlockVariable(ir: FunctionIr, { source: { facts } }: Frame): boolean {
  if (!capturing.has(ir)) {
    capturing.set(ir, false);
    walk(ir, (node) => {
      const scope = node.kind === 'name' ? facts.scopes[facts.bindings[node.binding]?.scope ?? 0] : undefined;
      if (scope?.kind === 'block' && scope.start < ir.start) capturing.set(ir, true);
    });
  }
  return capturing.get(ir) === true;
}

export function defineFunction(ir: FunctionIr, outer: Frame, owner?: Class): Callable {
  const { machine, round } = outer;
  const isPython = machine.semantics.language === 'python';
  const defaults = isPython ? prepareDefaults(ir, outer) : undefined;

  function enter(values: Value[], keywords: Keywords, receiver?: Value): Value {
    const frame = createFrame(outer, ir);
    if (ir.role !== 'lambda') Object.assign(frame, { owner, receiver: isPython ? values[0] : receiver });
    if (ir.isGenerator) frame.yielded = [];
    if (ir.ownName) writeName(ir.ownName, created, frame, true);
    if (defaults) bindPython(ir, values, keywords, frame, defaults);
    else bindJavaScript(ir, values, frame);
    const completion = machine.execute(ir.body, frame);
    machine.returnedAt = completion?.kind === 'return' ? completion.line : ir.endLine;
    if (frame.yielded) return list(frame.yielded);
    return completion?.kind === 'return' ? completion.value : machine.semantics.nothing;
  }

  function call(values: Value[], keywords: Keywords, receiver?: Value): Value {
    checkRunnable(ir, outer);
    if (round?.hasEnded && capturesBlockVariable(ir, outer))
      unsupported('a function that outlives its round of a loop');
    const trace = currentTrace();
    const { file, at } = trace;
    if (trace.consulted > 0) grow(machine.stack.filter((running) => running === ir).length);
    machine.stack.push(ir);
    trace.file = outer.source.file;
    try {
      return enter(values, keywords, receiver);
    } finally {
      machine.stack.pop();
      Object.assign(trace, { file, at });
    }
  }

  const created: Callable = { kind: 'function', name: ir.name, ir, call };
  return created;
}
