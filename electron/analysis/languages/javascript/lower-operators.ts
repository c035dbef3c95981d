// TypeScript's grammar lets `!` swallow the whole operation before it, so that `a + b! * c` reads as `(a + b)! * c`.
import { at, unknownAt } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { Expression } from '../../ir/nodes.ts';
import { joinOperands, lowerBinary, lowerInner, operatorOf } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';

/** Loosest first. */
const LEVELS = [
  '?? ||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< <= > >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
].map((level) => level.split(' '));
const RELATIONAL = 6;

const levelOf = (operator: string): number => LEVELS.findIndex((level) => level.includes(operator));

/** The operation that a `!`, or an `as` that should bind tighter, has swallowed. */
function findSwallowed(node: SyntaxNode | null): SyntaxNode | undefined {
  const inner = node?.firstNamedChild;
  if (!inner || !/^(non_null|as|satisfies)_expression$/.test(node.type)) return undefined;
  if (inner.type !== 'binary_expression') return findSwallowed(inner);
  return node.type === 'non_null_expression' || levelOf(operatorOf(inner)) < RELATIONAL ? inner : undefined;
}

function isMisread(node: SyntaxNode): boolean {
  let left = node.childForFieldName('left');
  while (left?.type === 'binary_expression') left = left.childForFieldName('left');
  return findSwallowed(left) !== undefined;
}

export function lowerOperation(node: SyntaxNode, lower: Lowering): Expression {
  if (!isMisread(node)) return lowerBinary(node, lower);
  const operands: Expression[] = [];
  const operators: string[] = [];
  const collect = (given: SyntaxNode | null): void => {
    const part = findSwallowed(given) ?? given;
    if (part?.type !== 'binary_expression') return void operands.push(lower.expression(part));
    collect(part.childForFieldName('left'));
    operators.push(operatorOf(part));
    collect(part.childForFieldName('right'));
  };
  collect(node);
  for (const level of LEVELS.toReversed()) {
    const isOfLevel = (operator: string): boolean => level.includes(operator);
    for (
      let next;
      (next = level[0] === '**' ? operators.findLastIndex(isOfLevel) : operators.findIndex(isOfLevel)) >= 0;
    ) {
      const [left, right] = operands.slice(next, next + 2) as [Expression, Expression];
      const span = { line: left.line, start: left.start, end: right.end };
      operands.splice(next, 2, joinOperands(span, operators.splice(next, 1).join(), left, right));
    }
  }
  return { ...(operands[0] ?? unknownAt(node, 'syntax error')), ...at(node) };
}

/** In `a + b!.c`, the member belongs to `b` alone, which the tree cannot be made to say. */
export function lowerNonNull(node: SyntaxNode, lower: Lowering): Expression {
  const inner = lowerInner(node, lower);
  const isOperation = /^(binary|unary|update|ternary|await)_expression$/.test(
    node.firstNamedChild?.type ?? '',
  );
  const isContinued = node.field === 'object' || node.field === 'function';
  return isOperation && isContinued
    ? unknownAt(node, '`!` between an operation and a member', [inner])
    : inner;
}
