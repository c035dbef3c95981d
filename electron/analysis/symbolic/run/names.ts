import { FREE, type Name } from '../../ir/nodes.ts';
import type { Frame, Machine, Origin, Source } from './machine.ts';
import { stateOf } from './module-state.ts';
import { currentTrace, unsupported } from './trace.ts';
import { markShared, type Value } from './values.ts';

const MAX_LOADING_DEPTH = 30;

export function moduleFrame(machine: Machine, source: Source): Frame {
  let frame = machine.modules.get(source);
  if (!frame) {
    const span = { line: 1, start: 0, end: Infinity };
    frame = { machine, source, span, variables: new Map(), isShared: true };
    machine.modules.set(source, frame);
  }
  return frame;
}

/** Works out something that the program computes once, when its file is loaded. */
export function loadOnce<Result>(frame: Frame, work: () => Result): Result {
  const trace = currentTrace();
  const { file, at } = trace;
  if (frame.machine.loading > MAX_LOADING_DEPTH) unsupported('a constant that is defined by itself');
  trace.file = frame.source.file;
  frame.machine.loading++;
  try {
    return work();
  } finally {
    frame.machine.loading--;
    Object.assign(trace, { file, at });
  }
}

function isState(value: Value, isChanged: boolean): boolean {
  if (value.kind === 'list') return value.form !== 'tuple' && (isChanged || value.items.length === 0);
  if (value.kind === 'table') return isChanged || (value.entries.length === 0 && !value.class);
  return false;
}

export function readGlobal(machine: Machine, source: Source, binding: number): Value {
  const frame = moduleFrame(machine, source);
  const name = `\`${source.facts.bindings[binding]?.name}\``;
  const { definitions, writes, changed } = stateOf(source.module);
  const statements = definitions.get(binding) ?? [];
  const last = statements.at(-1);
  const areOverloads = statements.every((each) => each.kind === 'declare' && each.value?.kind === 'function');
  if (!last || statements.length !== writes.get(binding) || (statements.length > 1 && !areOverloads)) {
    return unsupported(`${name}, which is not a constant of its module,`);
  }
  if (!frame.variables.has(binding)) loadOnce(frame, () => machine.execute([last], frame));
  const value = frame.variables.get(binding);
  if (!value || isState(value, changed.has(binding)))
    return unsupported(`${name}, which is state of its module,`);
  return markShared(value);
}

/** A module of the project, whose members are resolved where they are named. */
export const PROJECT_MODULE: Value = { kind: 'handle', name: 'a module' };

export function readOrigin(origin: Origin | undefined, name: string, machine: Machine): Value {
  if (origin?.kind === 'binding') return readGlobal(machine, origin.source, origin.binding);
  if (origin?.kind === 'module') return PROJECT_MODULE;
  const found = origin && machine.semantics.findGlobal(origin.name, machine);
  return found ?? unsupported(`\`${origin?.name ?? name}\``);
}

function findOwner({ binding }: Name, start: Frame): Frame {
  const { scopes, bindings } = start.source.facts;
  const scope = scopes[bindings[binding]?.scope ?? 0];
  let frame = start;
  while (
    frame.parent &&
    !(scope && scope.parent >= 0 && scope.start >= frame.span.start && scope.end <= frame.span.end)
  ) {
    frame = frame.parent;
  }
  return frame;
}

function readFree(name: Name, { machine, source }: Frame): Value {
  if (!source.facts.imports.some((imported) => imported.name === '*' && imported.binding < 0)) {
    return machine.semantics.findGlobal(name.name, machine) ?? unsupported(`\`${name.name}\``);
  }
  const origin = source.resolve(name.start);
  if (origin?.kind !== 'binding') unsupported(`\`${name.name}\`, which \`import *\` may replace,`);
  return readOrigin(origin, name.name, machine);
}

export function readName(name: Name, frame: Frame): Value {
  const { machine, source } = frame;
  if (name.binding === FREE) return readFree(name, frame);
  if (source.facts.bindings[name.binding]?.kind === 'import') {
    const isRebound =
      (stateOf(source.module).writes.get(name.binding) ?? 0) >
      (machine.semantics.language === 'python' ? 0 : 1);
    return readOrigin(isRebound ? undefined : source.resolve(name.start), name.name, machine);
  }
  const owner = findOwner(name, frame);
  if (!owner.parent) return readGlobal(machine, source, name.binding);
  const value = owner.variables.get(name.binding) ?? owner.lookUp?.(name.name);
  if (value) return owner.isShared && machine.loading === 0 ? markShared(value) : value;
  if (machine.semantics.language === 'javascript') return machine.semantics.fail('ReferenceError');
  return owner === frame
    ? machine.semantics.fail('UnboundLocalError')
    : unsupported('a variable with no value');
}

export function writeName(name: Name, value: Value | undefined, frame: Frame, isDeclaration = false): void {
  const owner = findOwner(name, frame);
  const isLoading = frame.machine.loading > 0 && (owner.parent !== undefined || owner === frame);
  if (name.binding === FREE || (owner.isShared && !isLoading)) {
    unsupported(`a change to \`${name.name}\`, which outlives the call,`);
  }
  const { semantics } = frame.machine;
  if (!isDeclaration && semantics.language === 'javascript' && owner.parent) {
    if (!owner.variables.has(name.binding)) semantics.fail('ReferenceError');
    if (owner.constants?.has(name.binding)) semantics.fail('TypeError');
  }
  if (value) owner.variables.set(name.binding, value);
  else owner.variables.delete(name.binding);
}
