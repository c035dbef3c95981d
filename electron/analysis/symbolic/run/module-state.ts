// Tells a module's constants from its state, by what the file does with them.
import type { Expression, ModuleIr, Pattern, Statement } from '../../ir/nodes.ts';
import { listBoundNames, walk, type IrNode } from '../../ir/walk.ts';

const CHANGING_METHODS = new Set(
  `append extend insert remove pop popitem clear update setdefault add discard sort reverse
   push shift unshift splice fill copyWithin set delete difference_update intersection_update`.split(/\s+/),
);

export interface ModuleState {
  /** The top-level statements that give each binding a value. */
  definitions: Map<number, Statement[]>;
  /** How often each binding is given a value, anywhere. */
  writes: Map<number, number>;
  /** Bindings whose content is changed, or that are handed to code that might change it. */
  changed: Set<number>;
  /** Names of members that are assigned or changed somewhere. */
  changedMembers: Set<string>;
}

function listAssigned(node: IrNode): (Pattern | Expression)[] {
  if (node.kind === 'assign')
    return node.targets.flatMap((target) => (target.kind === 'items' ? target.items : [target]));
  if (node.kind === 'declare') return node.value ? [node.target] : [];
  if (node.kind === 'update' || node.kind === 'increment' || node.kind === 'each') return [node.target];
  if (node.kind === 'with') return node.target ? [node.target] : [];
  return node.kind === 'unary' && node.operator === 'delete' ? [node.operand] : [];
}

/** What a call or an assignment might change without naming it as a target. */
function listEndangered(node: IrNode): Expression[] {
  if (node.kind === 'declare' || node.kind === 'assign') {
    const isExport = node.kind === 'assign' && node.targets.every(({ kind }) => kind === 'member');
    return node.value?.kind === 'name' && !isExport ? [node.value] : [];
  }
  if (node.kind !== 'call' || node.callee.kind !== 'member') return [];
  if (CHANGING_METHODS.has(node.callee.name)) return [node.callee.object];
  const isAssigning = /^(assign|defineProperty|defineProperties|shuffle|heappush)$/.test(node.callee.name);
  return isAssigning && node.arguments[0] ? [node.arguments[0].value] : [];
}

function inspect(module: ModuleIr): ModuleState {
  const state: ModuleState = {
    definitions: new Map(),
    writes: new Map(),
    changed: new Set(),
    changedMembers: new Set(),
  };
  const noteChange = (node: Expression | Pattern): void => {
    if (node.kind === 'name') state.changed.add(node.binding);
    if (node.kind === 'member') state.changedMembers.add(node.name);
    if (node.kind === 'member' || node.kind === 'index' || node.kind === 'slice') noteChange(node.object);
    if (node.kind === 'cast') noteChange(node.value);
  };
  const namesOf = (target: Expression | Pattern): number[] =>
    listBoundNames(target as Pattern).map(({ binding }) => binding);
  walk(module.main, (node) => {
    for (const target of listAssigned(node)) {
      for (const binding of namesOf(target)) state.writes.set(binding, (state.writes.get(binding) ?? 0) + 1);
      if (target.kind !== 'name') noteChange(target);
    }
    listEndangered(node).forEach(noteChange);
  });
  for (const statement of module.main.body) {
    const node = statement.kind === 'expression' ? statement.value : statement;
    // A call that stands alone at the top level is there for its effect.
    if (node.kind === 'call' && !(node.callee.kind === 'member' && node.callee.name === 'freeze')) {
      for (const { value } of node.arguments) noteChange(value);
    }
    if (node.kind !== 'declare' && node.kind !== 'assign') continue;
    for (const binding of listAssigned(node).flatMap(namesOf)) {
      state.definitions.set(binding, [...(state.definitions.get(binding) ?? []), statement]);
    }
  }
  return state;
}

const states = new WeakMap<ModuleIr, ModuleState>();

export function stateOf(module: ModuleIr): ModuleState {
  const state = states.get(module) ?? inspect(module);
  states.set(module, state);
  return state;
}

/** The expression that a top-level name is last given. */
export function findDefinition(module: ModuleIr, binding: number): Expression | undefined {
  const last = stateOf(module).definitions.get(binding)?.at(-1);
  const node = last?.kind === 'expression' ? last.value : last;
  return node?.kind === 'declare' || node?.kind === 'assign' ? node.value : undefined;
}
