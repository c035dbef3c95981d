import type { Cell, Value } from './values.ts';

/**
 * Work that waits until nothing more follows from what is known. Later stages assume more, so whatever is first
 * found in one, or follows from it, carries that stage's confidence.
 */
const STAGES = {
  /** Completes the class hierarchy. */
  hierarchy: 1,
  /** Searches it, which is only right once it is complete. */
  lookup: 1,
  /** Acts on finding that a cell has stayed empty. */
  settled: 1,
  /** Trusts an annotation, or that a method is called on its own class. */
  declared: 0.9,
  /** Takes a call of a decorated function to reach that function, whatever wraps it. */
  wrapped: 0.8,
  /** Takes a value of a declared type to be any of its subtypes. */
  override: 0.7,
  /** Takes an unknown key to be any key. */
  key: 0.6,
  /** Takes a function handed to unseen code to be called. */
  callback: 0.5,
  /** Matches a method by its name alone. */
  name: 0.3,
} as const;

export type Stage = keyof typeof STAGES;

export const MAX_CELL_VALUES = 256;
const MAX_CELL_CONSTANTS = 8;
/** Below this a scan of the array is quicker than a set. */
const SET_THRESHOLD = 12;

/** Anything from outside the project, and any primitive whose value is not known. */
export const OPAQUE: Value = { kind: 'external', name: '' };

export function createCell(): Cell {
  return { values: [], index: undefined, passed: 0, constants: 0, targets: undefined, watchers: undefined };
}

/** Propagates values along inclusion constraints until nothing changes. No watcher runs before `solve`. */
export class Solver {
  confidence = 1;
  /** Cells that refused a value because they were full. */
  readonly overflowed = new Set<Cell>();
  #pending: Cell[] = [];
  readonly #queues = Object.entries(STAGES).map(([stage, confidence]) => ({
    stage,
    confidence,
    tasks: [] as (() => void)[],
    next: 0,
  }));

  cellOf(value: Value): Cell {
    const cell = createCell();
    this.add(cell, value);
    return cell;
  }

  union(cells: Cell[]): Cell {
    if (cells.length === 1 && cells[0]) return cells[0];
    const result = createCell();
    for (const cell of cells) this.flow(cell, result);
    return result;
  }

  add(cell: Cell, value: Value): void {
    const { values } = cell;
    if (cell.index ? cell.index.has(value) : values.includes(value)) return;
    if (value.kind === 'constant' && ++cell.constants > MAX_CELL_CONSTANTS) return this.add(cell, OPAQUE);
    if (values.length >= MAX_CELL_VALUES) return void this.overflowed.add(cell);
    if (values.length === cell.passed) this.#pending.push(cell);
    // Most cells hold one value, and a first push would reserve room for many.
    if (values.length === 0) cell.values = [value];
    else values.push(value);
    if (cell.index) cell.index.add(value);
    else if (values.length > SET_THRESHOLD) cell.index = new Set(values);
  }

  flow(from: Cell, to: Cell): void {
    if (from === to) return;
    if (from.targets) from.targets.push(to);
    else from.targets = [to];
    for (let at = 0; at < from.passed; at++) this.add(to, from.values[at] as Value);
  }

  /** Calls `watcher` once for each value that the cell has or gains. */
  watch(cell: Cell, watcher: (value: Value) => void): void {
    if (cell.watchers) cell.watchers.push(watcher);
    else cell.watchers = [watcher];
    for (let at = 0, { passed } = cell; at < passed; at++) watcher(cell.values[at] as Value);
  }

  /** The union of what `step` gives for each value. */
  derive(cell: Cell, step: (value: Value) => Cell | Value | undefined | false): Cell {
    const result = createCell();
    this.watch(cell, (value) => {
      const found = step(value);
      if (found && 'kind' in found) this.add(result, found);
      else if (found) this.flow(found, result);
    });
    return result;
  }

  defer(stage: Stage, task: () => void): void {
    this.#queues.find((queue) => queue.stage === stage)?.tasks.push(task);
  }

  /** Returns false if `isSpent` stopped it early. */
  solve(isSpent: () => boolean): boolean {
    for (let steps = 0; ; steps++) {
      if (steps % 256 === 0 && isSpent()) return false;
      const cell = this.#pending.pop();
      if (cell) {
        this.#pass(cell);
        continue;
      }
      const queue = this.#queues.find(({ tasks, next }) => next < tasks.length);
      if (!queue) return true;
      this.confidence = Math.min(this.confidence, queue.confidence);
      queue.tasks[queue.next++]?.();
    }
  }

  #pass(cell: Cell): void {
    while (cell.passed < cell.values.length) {
      const value = cell.values[cell.passed++] as Value;
      const { targets, watchers } = cell;
      if (targets) for (const target of targets) this.add(target, value);
      // A watcher added meanwhile has already been shown this value.
      for (let at = 0, count = watchers?.length ?? 0; at < count; at++) watchers?.[at]?.(value);
    }
  }
}
