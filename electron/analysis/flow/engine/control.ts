// Branches, jumps and loops: where paths part and where they meet again.
import { findTruth } from './constants.ts';
import { assume } from './guards.ts';
import { createLanding, type Landing, type Machine } from './machine.ts';
import { join, joinAll, NOTHING, open, settle, type Value } from './values.ts';

const MAX_ROUNDS = 3;

/** Runs the arm, or both arms, that the condition allows. */
export function branchOn(
  machine: Machine,
  condition: Value,
  whenTrue: () => Value | void,
  whenFalse: () => Value | void,
): Value {
  const truth = findTruth(condition);
  if (truth !== undefined) {
    machine.decisions++;
    assume(machine, condition, truth);
    return (truth ? whenTrue() : whenFalse()) ?? NOTHING;
  }
  return machine.store.fork([
    () => (assume(machine, condition, true), whenTrue()),
    () => (assume(machine, condition, false), whenFalse()),
  ]);
}

export function jumpTo(machine: Machine, landing: Landing | undefined, value: Value): void {
  if (landing && machine.store.isAlive) {
    landing.paths.push(machine.store.capture(landing.mark));
    landing.values.push(settle(value));
  }
  machine.store.isAlive = false;
}

/** Runs code that jumps to `label` can leave, and gives the values that they carry. */
export function runLabeled(machine: Machine, label: number, run: () => void): Value {
  const landing = createLanding(machine);
  machine.task.stack.at(-1)?.jumps.set(label, landing);
  run();
  if (landing.paths.length > 0) {
    machine.store.leave(landing.mark, landing.paths);
    machine.store.merge(landing.mark, landing.paths);
  }
  return joinAll(landing.values);
}

/**
 * Runs a loop's rounds. `round` calls `exit` on the paths that leave normally. After each round the constants
 * that it changed are forgotten, and another round runs if they or untrusted data could make a difference.
 */
export function repeat(machine: Machine, round: (exit: () => void) => void): void {
  const { store } = machine;
  const exits = createLanding(machine);
  for (let count = 1; store.isAlive; count++) {
    const mark = store.mark();
    const [decisions, taintedWrites] = [machine.decisions, store.taintedWrites];
    round(() => jumpTo(machine, exits, NOTHING));
    if (!store.isAlive) break;
    const { cells, checks } = store.capture(mark);
    store.rollBack(mark);
    let hasGrown = false;
    for (const [cell, written] of cells) {
      const value = settle(written, checks);
      const before = cell.value;
      if (cell.owner.born <= mark.time && value !== before) {
        hasGrown ||= value.taints.length > 0 && !before?.taints.length;
        store.write(cell, open(join(before ?? NOTHING, value)));
      } else store.write(cell, value);
    }
    const hasMoved = store.taintedWrites > taintedWrites && (count === 1 || hasGrown);
    const wasDecided = count === 1 && machine.decisions > decisions;
    if (count < MAX_ROUNDS && (hasMoved || wasDecided) && machine.steps < machine.task.stepLimit) continue;
    jumpTo(machine, exits, NOTHING);
  }
  store.rollBack(exits.mark);
  store.merge(exits.mark, exits.paths);
}
