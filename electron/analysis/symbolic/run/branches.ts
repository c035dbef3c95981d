import type { Expression, Span } from '../../ir/nodes.ts';
import type { Branch, Frame } from './machine.ts';
import { currentTrace, decide } from './trace.ts';
import type { Value } from './values.ts';

const MAX_BRANCHES = 2000;

export const keyOfBranch = ({ source, test, taken }: Omit<Branch, 'kind'>): string =>
  `${source.file}:${test.start}-${test.end} ${taken}`;

export function noteBranch(frame: Frame, kind: Branch['kind'], test: Span, taken: boolean): boolean {
  const { machine, source } = frame;
  if (machine.loading === 0 && machine.branches.length < MAX_BRANCHES) {
    machine.branches.push({ source, test, taken, kind });
    currentTrace().lastBranch = `${test.start} ${taken}`;
  }
  return taken;
}

export function isTruthy(value: Value, at: Span, frame: Frame): boolean {
  currentTrace().at = at;
  return decide(frame.machine.semantics.truth(value));
}

export function takeBranch(test: Expression, frame: Frame): boolean {
  return noteBranch(frame, 'test', test, isTruthy(frame.machine.evaluate(test, frame), test, frame));
}
