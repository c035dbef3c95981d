import type { Comprehension, Expression, Index, List, Literal, RecordLiteral } from '../ir/nodes.ts';
import { callHook, iterate, readIndex, writeIndex } from './access.ts';
import { evaluateCall, evaluateMember } from './call-sites.ts';
import { instanceOf } from './classes.ts';
import { copyFields, fieldOf, listOf, sliceOf } from './containers.ts';
import { defineClass, defineFunction } from './definitions.ts';
import { forget, readName, siteAt, spellAccess, type Frame } from './frame.ts';
import { storeIn } from './members.ts';
import { createCell, OPAQUE } from './solver.ts';
import { orDeclared, readType } from './types.ts';
import type { Cell } from './values.ts';
import { createContainer, indexKey } from './world.ts';

/** Only what could be a name or a key is worth following. */
const MAX_KEY_LENGTH = 48;
/** The items of a longer list are not told apart. */
const MAX_POSITIONS = 32;

function spellKey(frame: Frame, node: Literal): string | undefined {
  if (node.type === 'int' || node.type === 'float') return indexKey(node.value);
  if (node.type !== 'string' || node.value.length > MAX_KEY_LENGTH) return undefined;
  return frame.unit.rules.hasPrototypes && /^\d+$/.test(node.value) ? `#${node.value}` : node.value;
}

function readPosition(node: Expression | undefined, absent: number): number | undefined {
  if (!node) return absent;
  if (node.kind === 'literal')
    return node.type === 'int' || node.type === 'float' ? Number(node.value) : undefined;
  const operand = node.kind === 'unary' && node.operator === '-' ? readPosition(node.operand, 0) : undefined;
  return operand && -operand;
}

function evaluateList(frame: Frame, { items }: List): Cell {
  const { world } = frame;
  const list = createContainer('list');
  let isPlaced = items.length <= MAX_POSITIONS;
  items.forEach((item, position) => {
    if (item.kind === 'spread') isPlaced = false;
    const cell =
      item.kind === 'spread'
        ? iterate(world, evaluate(frame, item.value), siteAt(frame, item))
        : evaluate(frame, item);
    world.flow(cell, isPlaced ? fieldOf(list, indexKey(position)) : list.unkeyed);
  });
  if (isPlaced) list.length = items.length;
  return world.cellOf(list);
}

/** A struct literal. */
function evaluateComposite(frame: Frame, node: RecordLiteral, declared: Cell): Cell {
  const { world } = frame;
  const result = world.derive(declared, (value) =>
    value.kind === 'instance' ? instanceOf(value.class, 'exact') : value,
  );
  node.entries.forEach(({ key, value }, position) => {
    const cell = evaluate(frame, value);
    world.watch(result, (object) => {
      if (object.kind === 'container') return world.flow(cell, object.unkeyed);
      const unnamed = object.kind === 'instance' ? object.class.ir?.fields[position]?.name : undefined;
      const name = key?.kind === 'literal' ? String(key.value) : unnamed;
      if (name) storeIn(world, object, name, cell);
    });
    // A struct from outside, such as a command or a server, is there to have its functions called.
    const site = siteAt(frame, value);
    world.watch(result, (object) => object === OPAQUE && world.apply(world.opaque, site, [cell]));
  });
  return result;
}

function evaluateRecord(frame: Frame, node: RecordLiteral): Cell {
  const { world, unit } = frame;
  if (node.type?.kind === 'named') return evaluateComposite(frame, node, readType(frame, node.type));
  const record = createContainer(unit.rules.hasPrototypes ? 'object' : 'map');
  const result = world.cellOf(record);
  if (node.type?.kind === 'map') world.flow(readType(frame, node.type.value), record.unkeyed);
  const names = node.entries.map(({ key }) => (key?.kind === 'literal' ? spellKey(frame, key) : undefined));
  node.entries.forEach(({ key, value }, position) => {
    const cell = evaluate(frame, value);
    const name = names[position];
    if (name === '__proto__' && unit.rules.hasPrototypes)
      return copyFields(world, cell, record, (field) => names.includes(field));
    if (name !== undefined)
      world.flow(cell, names.includes(name, position + 1) ? createCell() : fieldOf(record, name));
    else if (key) writeIndex(world, result, evaluate(frame, key), cell, siteAt(frame, key));
    else if (value.kind === 'spread')
      copyFields(world, cell, record, (field) => names.includes(field, position));
    else world.flow(cell, record.unkeyed);
    const method =
      value.kind === 'function' && unit.rules.hasPrototypes && world.routines.get(value.function);
    if (!method) return;
    world.defer(
      'declared',
      () => method.self.values.length === 0 && !method.owner && world.add(method.self, record),
    );
    if (method.ir.name.startsWith('[')) world.flow(cell, fieldOf(record, method.ir.name));
  });
  return result;
}

function evaluateComprehension(frame: Frame, node: Comprehension): Cell {
  for (const { target, iterable, conditions, isAsync } of node.clauses) {
    frame.assign(
      frame,
      target,
      iterate(frame.world, evaluate(frame, iterable), siteAt(frame, iterable), isAsync),
    );
    evaluateAll(frame, conditions);
  }
  evaluateAll(frame, [node.key]);
  return listOf(frame.world, evaluate(frame, node.element), node.form === 'record' ? 'map' : 'list');
}

function evaluateIndex(frame: Frame, node: Index): Cell {
  const { world } = frame;
  const stored = frame.stored?.get(spellAccess(node) ?? '');
  if (stored) return stored;
  const site = siteAt(frame, node);
  const object = evaluate(frame, node.object);
  const key = evaluate(frame, node.index);
  const result = readIndex(world, object, key, site);
  const hooked = callHook(world, object, 'getItem', site, [key]);
  if (hooked) world.flow(hooked, result);
  return result;
}

function evaluateOperator(frame: Frame, node: Expression, operator: string, operands: Expression[]): Cell {
  const { world } = frame;
  const [left = world.opaque, right = world.opaque] = operands.map((operand) => evaluate(frame, operand));
  const results = [world.opaque, callHook(world, left, operator, siteAt(frame, node), [right]) ?? []].flat();
  if (operator === 'in' || operator === 'not in')
    callHook(world, right, 'contains', siteAt(frame, node), [left]);
  if (
    operator === '+' &&
    frame.unit.rules.hasExplicitSelf &&
    operands.every(({ kind }) => kind !== 'literal')
  ) {
    results.push(world.derive(world.union([left, right]), (value) => value.kind === 'container' && value));
  }
  return world.union(results);
}

function evaluateAll(frame: Frame, nodes: (Expression | undefined)[]): Cell {
  for (const node of nodes) if (node) evaluate(frame, node);
  return frame.world.opaque;
}

function evaluateEither(frame: Frame, node: Expression, options: Expression[]): Cell {
  const cells = options.map((option) => {
    const cell = evaluate(frame, option);
    forget(frame, option);
    return cell;
  });
  forget(frame, node);
  return frame.world.union(cells);
}

type Evaluators = { [Kind in Expression['kind']]: (frame: Frame, node: Expression & { kind: Kind }) => Cell };

const EVALUATORS: Evaluators = {
  literal(frame, node) {
    if (node.type === 'null' || node.type === 'undefined') return createCell();
    const key = spellKey(frame, node);
    return key === undefined ? frame.world.opaque : frame.world.constant(key);
  },
  name: readName,
  member: evaluateMember,
  index: evaluateIndex,
  call: evaluateCall,
  list: evaluateList,
  record: evaluateRecord,
  comprehension: evaluateComprehension,
  function: (frame, node) => defineFunction(frame, node.function),
  class: (frame, node) => defineClass(frame, node.class),
  this: (frame, { of }) => {
    const named = of && frame.classes.find(({ value }) => value.ir?.name === of);
    return named ? frame.world.cellOf(instanceOf(named.value, 'declared')) : frame.self;
  },
  super: (frame) => frame.self,
  slice(frame, { object, lower, upper, step }) {
    const cell = evaluate(frame, object);
    evaluateAll(frame, [lower, upper, step]);
    return sliceOf(
      frame.world,
      cell,
      step ? undefined : readPosition(lower, 0),
      readPosition(upper, Infinity),
    );
  },
  unary(frame, node) {
    const operand = evaluate(frame, node.operand);
    if (/^(address|dereference|try)$/.test(node.operator)) return operand;
    if (node.operator === 'receive') return iterate(frame.world, operand, siteAt(frame, node));
    const position = readPosition(node, 0);
    return position === undefined ? frame.world.opaque : frame.world.constant(indexKey(position));
  },
  spread: (frame, node) => evaluate(frame, node.value),
  await: (frame, node) => evaluate(frame, node.value),
  unknown(frame, node) {
    evaluateAll(frame, node.operands);
    return createCell();
  },
  template(frame, node) {
    for (const part of node.parts) {
      if (typeof part === 'string') continue;
      callHook(
        frame.world,
        evaluate(frame, part.value),
        part.conversion === 'r' ? 'repr()' : 'str()',
        siteAt(frame, part.value),
      );
      evaluateAll(frame, [part.format]);
    }
    return frame.world.opaque;
  },
  assign(frame, node) {
    const value = evaluate(frame, node.value);
    for (const target of node.targets) frame.assign(frame, target, value);
    return value;
  },
  binary: (frame, node) => evaluateOperator(frame, node, node.operator, [node.left, node.right]),
  logical: (frame, node) => evaluateEither(frame, node, [node.left, node.right]),
  chain: (frame, node) => evaluateAll(frame, node.operands),
  conditional(frame, node) {
    evaluate(frame, node.test);
    return evaluateEither(frame, node, [node.consequent, node.alternate]);
  },
  update(frame, node) {
    const { target, operator } = node;
    const operands = [target, node.value];
    const isLogical = /^(and|or|\?\?)$/.test(operator);
    const value = isLogical
      ? evaluateEither(frame, node, operands)
      : evaluateOperator(frame, node, operator, operands);
    // The target is read again, so one with a call in it, which would then count twice, is left alone.
    if (
      target.kind === 'name' ||
      (target.kind === 'member' && (target.object.kind === 'this' || spellAccess(target)))
    ) {
      frame.assign(frame, target, value);
    }
    forget(frame, node);
    return value;
  },
  increment(frame, { target }) {
    if (target.kind === 'name') frame.assign(frame, target, frame.world.opaque);
    return evaluateAll(frame, [target]);
  },
  yield(frame, node) {
    const value = node.value ? evaluate(frame, node.value) : createCell();
    const given = node.delegates ? iterate(frame.world, value, siteAt(frame, node)) : value;
    if (frame.yields) frame.world.flow(given, frame.yields.unkeyed);
    if (!node.delegates) return frame.yields?.generator?.sent ?? createCell();
    return frame.world.derive(value, (inner) => inner.kind === 'container' && inner.generator?.returned);
  },
  cast(frame, node) {
    const value = evaluate(frame, node.value);
    if (!frame.unit.rules.isNominal) return orDeclared(frame, value, node.type);
    const result = frame.world.union([readType(frame, node.type), createCell()]);
    frame.world.flowUntyped(value, result);
    return result;
  },
  matches(frame, node) {
    frame.assign(frame, node.pattern, evaluate(frame, node.value));
    return frame.world.opaque;
  },
  sequence(frame, node) {
    const result = createCell();
    if (node.label !== undefined) frame.exits.set(node.label, result);
    frame.run(frame, node.body);
    if (node.value) frame.world.flow(evaluate(frame, node.value), result);
    forget(frame, node);
    return result;
  },
  type: (frame, node) => readType(frame, node.type),
};

/** All that the expression can stand for. Records the calls in it on the way. */
export function evaluate(frame: Frame, node: Expression): Cell {
  return (EVALUATORS[node.kind] as (frame: Frame, node: Expression) => Cell)(frame, node);
}
