import type { Datum } from './taint.ts';
import { join, NOTHING, open, settle, type Cell, type Checks, type Value } from './values.ts';

export interface Mark {
  writes: number;
  checks: number;
  time: number;
}

/** How one path through the code changed the state since a mark. */
export interface Path {
  cells: Map<Cell, Value>;
  checks?: Map<Datum, number>;
}

interface Check {
  datum: Datum;
  checked: number;
}

interface Write {
  cell: Cell;
  value: Value | undefined;
  era: number;
}

/**
 * The state of the program: every variable, field and check. There is one copy, with a journal of writes, so a
 * branch costs only as much as it changes: run it, take its changes, undo them, and join them with the others'.
 */
export class Store {
  /** False after a jump, until paths meet again. */
  isAlive = true;
  era = 0;
  /** Counts writes of untrusted data. */
  taintedWrites = 0;
  #eras = 0;
  #clock = 0;
  #writes: Write[] = [];
  #checks: Check[] = [];

  tick(): number {
    return ++this.#clock;
  }

  write(cell: Cell, value: Value): void {
    this.#writes.push({ cell, value: cell.value, era: cell.era });
    if (value.taints.length > 0) this.taintedWrites++;
    cell.value = value;
    cell.era = this.era;
  }

  /** Adds to what a cell may hold. */
  add(cell: Cell, value: Value): void {
    const joined = join(cell.value ?? NOTHING, value);
    if (joined !== cell.value) this.write(cell, joined);
  }

  establish(checks: Checks | undefined): void {
    if (!checks) return;
    for (const [datum, bits] of checks) {
      this.#checks.push({ datum, checked: datum.checked });
      datum.checked |= bits;
    }
  }

  mark(): Mark {
    return { writes: this.#writes.length, checks: this.#checks.length, time: this.#clock };
  }

  capture(mark: Mark): Path {
    const path: Path = { cells: new Map() };
    for (let index = mark.writes; index < this.#writes.length; index++) {
      const { cell } = this.#writes[index] as Write;
      if (cell.value && !cell.owner.isDead) path.cells.set(cell, cell.value);
    }
    if (this.#checks.length > mark.checks) {
      path.checks = new Map(this.#checks.slice(mark.checks).map(({ datum }) => [datum, datum.checked]));
    }
    return path;
  }

  /** The state at some moment since the mark, as the handler of an exception finds it. */
  captureAnyMoment(mark: Mark): Path {
    const { cells } = this.capture(mark);
    for (const { cell, value } of this.#writes.slice(mark.writes)) {
      const latest = cells.get(cell);
      if (latest) cells.set(cell, value ? join(latest, value) : open(latest));
    }
    return { cells };
  }

  rollBack(mark: Mark): void {
    while (this.#writes.length > mark.writes) {
      const { cell, value, era } = this.#writes.pop() as Write;
      cell.value = value;
      cell.era = era;
    }
    while (this.#checks.length > mark.checks) {
      const { datum, checked } = this.#checks.pop() as Check;
      datum.checked = checked;
    }
    this.isAlive = true;
  }

  /** Ends the current path, and adds it to `paths` if it was alive. */
  leave(mark: Mark, paths: Path[]): void {
    if (this.isAlive) paths.push(this.capture(mark));
    this.rollBack(mark);
  }

  /** Goes on from where these paths meet. The state must be that of the mark. */
  merge(mark: Mark, paths: Path[]): void {
    this.isAlive = paths.length > 0;
    const done = paths.length > 1 ? new Set<Cell>() : undefined;
    for (const path of paths) {
      for (const cell of path.cells.keys()) {
        if (cell.owner.isDead || done?.has(cell)) continue;
        done?.add(cell);
        this.write(cell, this.#joinPaths(cell, mark, paths));
      }
    }
    if (!paths[0]?.checks) return;
    const common = new Map<Datum, number>();
    for (const datum of paths[0].checks.keys()) {
      const bits = paths.reduce((all, path) => all & (path.checks?.get(datum) ?? 0), -1);
      if (bits) common.set(datum, bits);
    }
    this.establish(common);
  }

  #joinPaths(cell: Cell, mark: Mark, paths: Path[]): Value {
    let joined = NOTHING;
    let isUncertain = false;
    for (const path of paths) {
      const written = path.cells.get(cell);
      const value = written ?? cell.value;
      if (value) joined = join(joined, path.checks ? settle(value, path.checks) : value);
      if (!written && cell.owner.born <= mark.time) isUncertain ||= !value || cell.era !== this.era;
    }
    return isUncertain ? open(joined) : joined;
  }

  /** Runs each arm from the current state, and joins their states and values. */
  fork(arms: (() => Value | void)[]): Value {
    const [only] = arms;
    if (only && arms.length === 1) return only() ?? NOTHING;
    if (!this.isAlive) return NOTHING;
    const mark = this.mark();
    const paths: Path[] = [];
    let result = NOTHING;
    for (const arm of arms) {
      const value = arm();
      if (value && this.isAlive) result = join(result, settle(value));
      this.leave(mark, paths);
    }
    this.merge(mark, paths);
    return result;
  }

  /** Whether data from a request has been stored since the mark in something that is older. */
  hasLeaked(mark: Mark): boolean {
    return this.#writes
      .slice(mark.writes)
      .some(
        ({ cell }) =>
          cell.owner.born <= mark.time && cell.value?.taints.some(({ origin }) => origin.kind === 'remote'),
      );
  }

  /**
   * Runs code in an era of its own, whose writes no branch around it undoes. `keep` says what stays in a cell of
   * another era; without it, the last value written does.
   */
  inNewEra(run: () => void, keep?: (cell: Cell, before: Value | undefined) => Value | undefined): void {
    const saved = [this.#writes, this.#checks, this.era, this.isAlive] as const;
    [this.#writes, this.#checks, this.era, this.isAlive] = [[], [], ++this.#eras, true];
    try {
      run();
    } finally {
      const seen = new Set<Cell>();
      for (const { cell, value, era } of keep ? this.#writes : []) {
        if (cell.owner.era === this.era || seen.has(cell)) continue;
        seen.add(cell);
        cell.value = keep?.(cell, value);
        cell.era = era;
      }
      for (const { datum, checked } of this.#checks.reverse()) datum.checked = checked;
      [this.#writes, this.#checks, this.era, this.isAlive] = saved;
    }
  }
}
