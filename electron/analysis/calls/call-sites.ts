import { spellPath } from '../ir/inspect.ts';
import type { Argument, Call, Expression, Member } from '../ir/nodes.ts';
import { findReferenceAt, NONE, Space } from '../languages/facts.ts';
import { readMember } from './access.ts';
import { applyPartially } from './built-ins.ts';
import { instanceOf, listAncestors } from './classes.ts';
import { callModelledMethod } from './container-methods.ts';
import { siteAt, spellAccess, type Frame } from './frame.ts';
import { assumeCallbacks, overloadKey } from './invoke.ts';
import { load, loadFrom, loadInherited, variableOf } from './members.ts';
import { importModule, readFact, readFreeName } from './modules.ts';
import { continuePromise } from './promises.ts';
import { createCell } from './solver.ts';
import type { Cell, Invocation, Operand } from './values.ts';

/** With more methods of one name than this, the name says too little. */
const MAX_NAMESAKES = 3;

const isFree = (node: Expression, name: string): boolean =>
  node.kind === 'name' && node.name === name && node.binding === NONE;
const isSuper = (node: Expression): boolean =>
  node.kind === 'super' || (node.kind === 'call' && isFree(node.callee, 'super'));

function loadSuper({ world, self, classes: [around] }: Frame, name: string): Cell {
  const result = createCell();
  world.watch(self, (receiver) => {
    if (receiver.kind === 'instance' || receiver.kind === 'class')
      loadInherited(world, receiver, name, result, around?.value);
  });
  return result;
}

/** A bare name in a class: a member of the nearest class that has one so called, or else an import. */
function loadImplicit({ world, unit, classes }: Frame, key: string, name: string): Cell {
  const result = createCell();
  world.defer('lookup', () => {
    const holder = classes.find(({ value }) =>
      listAncestors(value).some(({ declared }) => declared.has(key)),
    );
    if (holder) return loadFrom(world, instanceOf(holder.value, 'declared'), key, unit.rules, result);
    const imported = unit.facts.imports.find((each) => each.name === name);
    world.flow(imported ? variableOf(unit, imported.binding) : readFreeName(world, unit, name), result);
  });
  return result;
}

/** The object of a member. The facts know best where it is a path of modules. */
function readObject(frame: Frame, { object, name, end }: Member): Cell {
  const { facts, rules, modules, file } = frame.unit;
  // `a.b.Name`, where a class can be named by its package without an import.
  const spelling = modules.inheritsBareNames && /^[A-Z]/.test(name) && spellPath(object);
  if (spelling && modules.locate(spelling, file, frame.world.host).length > 0)
    return importModule(frame.world, frame.unit, spelling);
  const receiver = rules.isNominal && facts.references[findReferenceAt(facts, end - 1)]?.receiver;
  const isPath =
    receiver &&
    (receiver.kind === 'module' ||
      (receiver.kind === 'members' && facts.scopes[receiver.scope]?.kind === 'namespace'));
  return isPath ? readFact(frame.world, frame.unit, receiver) : frame.evaluate(frame, object);
}

function findMember(frame: Frame, node: Member, key: string): { members: Cell; object?: Cell } {
  if (isSuper(node.object)) return { members: loadSuper(frame, key) };
  if (node.object.kind === 'this' && node.object.implicit)
    return { members: loadImplicit(frame, key, node.name) };
  const { stored } = frame;
  const object = readObject(frame, node);
  const members = readMember(frame.world, object, key, siteAt(frame, node));
  return { members: stored?.get(spellAccess(node) ?? '') ?? members, object };
}

export function evaluateMember(frame: Frame, node: Member): Cell {
  const { world, unit } = frame;
  const { members } = findMember(frame, node, node.name);
  if (!unit.rules.hasMethodSpace || !world.methods.has(node.name)) return members;
  const space = unit.facts.references[findReferenceAt(unit.facts, node.end - 1)]?.space ?? Space.any;
  if (space & Space.method) return members;
  return world.derive(
    members,
    (value) => !(value.kind === 'function' && value.routine.ir.role === 'method') && value,
  );
}

function readOperand(frame: Frame, { name, value }: Argument): Operand {
  if (value.kind !== 'spread') return { name, cell: frame.evaluate(frame, value) };
  return { cell: frame.evaluate(frame, value.value), spread: value.keywords ? 'keywords' : 'items' };
}

/** `f.call(self, …)`, `f.apply(self, list)` and `f.bind(self, …)`. */
function callReflectively({ world }: Frame, name: string, object: Cell, invocation: Invocation): void {
  const [receiver, ...operands] = invocation.operands;
  const functions = world.derive(object, (value) => value.kind === 'function' && value);
  world.watch(functions, (value) => {
    if (value.kind === 'function' && receiver && !value.routine.ir.owner)
      world.flow(receiver.cell, value.routine.self);
  });
  if (name === 'bind') return world.flow(applyPartially(world, functions, operands), invocation.result);
  const given = name === 'call' ? operands : operands.map(({ cell }): Operand => ({ cell, spread: 'items' }));
  world.call(functions, { ...invocation, operands: given });
}

/** A wrapper is the same value as what it wraps, so its methods turn up as members that the value lacks. */
function callWrapperMethod(
  { world, unit }: Frame,
  name: string,
  object: Cell,
  members: Cell,
  invocation: Invocation,
): void {
  const [first] = invocation.operands;
  const isContinuation = unit.rules.continuations.has(name);
  if (!isContinuation && !unit.rules.unwrappers.has(name)) return;
  if (!isContinuation) return world.flow(object, invocation.result);
  world.defer('settled', () => {
    const isModelled = unit.rules.methods.has(name) && object.values.some(({ kind }) => kind === 'container');
    if (!first || isModelled || members.values.some(({ kind }) => kind === 'function')) return;
    world.flow(world.apply(first.cell, invocation.site, [object]), invocation.result);
  });
}

function guessByName({ world, unit }: Frame, name: string, { site, operands }: Invocation): void {
  const { rules } = unit;
  const namesakes =
    rules.commonMethods.has(name) || rules.methods.has(name) ? [] : (world.methods.get(name) ?? []);
  const candidates = namesakes.filter((method) => {
    const fits = !rules.isNominal || method.parameters.length === operands.length;
    return fits && !method.isAbstract && world.routines.get(method)?.rules === rules;
  });
  if (candidates.length === 0 || candidates.length > MAX_NAMESAKES) world.unresolvedCalls++;
  else for (const candidate of candidates) world.connect(site, candidate);
}

/** Once all else is known, deals with a call whose callee is still unknown. */
function expectCallee(
  frame: Frame,
  callee: Cell,
  invocation: Invocation,
  method?: { name: string; object?: Cell },
): void {
  const { world } = frame;
  const isUnknown = (): boolean => callee.values.length === 0 && !invocation.site.callees;
  world.defer('callback', () => {
    if (!isUnknown()) return;
    assumeCallbacks(world, invocation);
    const isKnownReceiver = method?.object?.values.some(({ kind }) => kind !== 'container');
    if (!method) world.unresolvedCalls++;
    else if (!isKnownReceiver) world.defer('name', () => guessByName(frame, method.name, invocation));
  });
}

function callMethod(frame: Frame, callee: Member, node: Call, invocation: Invocation): void {
  const { world, unit } = frame;
  const { name } = callee;
  const key = node.form === 'new' ? name : overloadKey(name, node.arguments.length, unit.rules);
  const { members, object } = findMember(frame, callee, key);
  invocation.operands = node.arguments.map((argument) => readOperand(frame, argument));
  const model = unit.rules.methods.get(name);
  if (object && model) callModelledMethod(world, model, object, invocation);
  // A container's modelled method must not also count as a call of unseen code.
  const callees =
    object && model ? world.derive(members, (value) => value.kind !== 'external' && value) : members;
  world.call(callees, invocation);
  if (object && model) {
    world.defer('settled', () => {
      if (!object.values.some(({ kind }) => kind === 'container')) world.flow(members, callees);
    });
  }
  if (object && unit.rules.hasPrototypes && /^(call|apply|bind)$/.test(name))
    return callReflectively(frame, name, object, invocation);
  if (object && unit.rules.hasPrototypes && /^(then|catch|finally)$/.test(name)) {
    world.defer('settled', () => {
      if (!members.values.some(({ kind }) => kind === 'function'))
        continuePromise(world, name, object, invocation);
    });
  }
  if (object) callWrapperMethod(frame, name, object, members, invocation);
  expectCallee(frame, members, invocation, { name, object });
}

function readCallee(frame: Frame, { callee, arguments: given }: Call): Cell {
  const { world, unit, classes } = frame;
  const key = overloadKey(unit.rules.hooks.construct ?? '', given.length, unit.rules);
  if (callee.kind === 'super') return loadSuper(frame, key);
  if (callee.kind === 'this' && unit.rules.hasOverloads && classes[0])
    return load(world, classes[0].cell, key, unit.rules);
  // `new T[n]`.
  return callee.kind === 'type' ? world.opaque : frame.evaluate(frame, callee);
}

export function evaluateCall(frame: Frame, node: Call): Cell {
  const { world, unit } = frame;
  const { callee } = node;
  const loaded = node.arguments[0]?.value;
  const isLoading = unit.rules.hasPrototypes && (isFree(callee, 'require') || isFree(callee, 'import'));
  if (isLoading && loaded?.kind === 'literal' && loaded.type === 'string')
    return importModule(world, unit, loaded.value);

  const site = siteAt(frame, node);
  const invocation: Invocation = { site, operands: [], result: createCell(), isNew: node.form === 'new' };
  if (callee.kind === 'member') {
    callMethod(frame, callee, node, invocation);
  } else {
    const cell = readCallee(frame, node);
    invocation.operands = node.arguments.map((argument) => readOperand(frame, argument));
    world.call(cell, invocation);
    if (node.form !== 'macro' && callee.kind !== 'super') expectCallee(frame, cell, invocation);
    // The handlers given to a plain element are called by the page.
    if (node.form === 'element' && callee.kind === 'literal') assumeHandlers(frame, invocation);
  }
  frame.stored = listMergedFields(frame, node, invocation);
  return invocation.result;
}

/** What `target.update({…})` or `Object.assign(target, {…})` has just stored. */
function listMergedFields(
  { unit: { rules } }: Frame,
  { callee, arguments: given }: Call,
  { operands }: Invocation,
): Frame['stored'] {
  const record = operands.at(-1)?.cell.values[0];
  if (callee.kind !== 'member' || given.at(-1)?.value.kind !== 'record' || record?.kind !== 'container')
    return undefined;
  const isAssign = rules.functions.get(spellPath(callee) ?? '') === 'assign';
  const target = isAssign ? given[0]?.value : rules.methods.get(callee.name) === 'merge' && callee.object;
  const path = target && spellAccess(target);
  return path ? new Map([...record.fields].map(([key, cell]) => [`${path}.${key}`, cell])) : undefined;
}

function assumeHandlers({ world }: Frame, invocation: Invocation): void {
  const props = invocation.operands[0]?.cell.values[0];
  const cells = props?.kind === 'container' ? [...props.fields.values()] : [];
  assumeCallbacks(world, { ...invocation, operands: cells.map((cell) => ({ cell })) });
}
