// Rules for lowering the constructs that the grammars of several languages shape alike.
import { at, booleanAt, namedType } from '../ir/build.ts';
import type { Lowering } from '../ir/lowering.ts';
import type {
  Argument,
  BinaryOperator,
  Expression,
  LogicalOperator,
  Pattern,
  Span,
  Statement,
  Type,
  UnaryOperator,
} from '../ir/nodes.ts';
import type { SyntaxNode } from './syntax.ts';

const LOGICAL: Record<string, LogicalOperator> = {
  '&&': 'and',
  '||': 'or',
  '??': '??',
  and: 'and',
  or: 'or',
};

export const operatorOf = (node: SyntaxNode): string => node.childForFieldName('operator')?.text ?? '';

export function lowerName(node: SyntaxNode, lower: Lowering): Expression & Pattern {
  return lower.name(node);
}

export function lowerInner(node: SyntaxNode, lower: Lowering): Expression {
  return lower.expression(node.firstNamedChild);
}

export function lowerBoolean(node: SyntaxNode): Expression {
  return booleanAt(node, node.text.toLowerCase() === 'true');
}

export function lowerThis(node: SyntaxNode): Expression {
  return { kind: 'this', ...at(node) };
}

export function lowerSuper(node: SyntaxNode): Expression {
  return { kind: 'super', ...at(node) };
}

export function lowerAwait(node: SyntaxNode, lower: Lowering): Expression {
  return { kind: 'await', ...at(node), value: lowerInner(node, lower) };
}

export function lowerSpread(node: SyntaxNode, lower: Lowering): Expression {
  return { kind: 'spread', ...at(node), value: lowerInner(node, lower) };
}

/** The arguments of a call, in a language that passes them by position alone. */
export function lowerArguments(call: SyntaxNode, lower: Lowering): Argument[] {
  return lower.expressions(call.childForFieldName('arguments')).map((value) => ({ value }));
}

/** A prefix operator that the IR spells as the source does, but for `!`. */
export function lowerPrefixed(node: SyntaxNode, lower: Lowering): Expression {
  const written = node.children[0]?.text;
  const operator = (written === '!' ? 'not' : written) as UnaryOperator;
  return { kind: 'unary', ...at(node), operator, operand: lower.expression(node.lastNamedChild) };
}

export function joinOperands(span: Span, operator: string, left: Expression, right: Expression): Expression {
  const logical = LOGICAL[operator];
  return logical
    ? { kind: 'logical', ...span, operator: logical, left, right }
    : { kind: 'binary', ...span, operator: operator as BinaryOperator, left, right };
}

export function lowerBinary(node: SyntaxNode, lower: Lowering): Expression {
  return joinOperands(at(node), operatorOf(node), lower.field(node, 'left'), lower.field(node, 'right'));
}

/** `left = right`, or `left += right` and the like. */
export function lowerAssignment(node: SyntaxNode, lower: Lowering): Expression {
  const operator = operatorOf(node).slice(0, -1);
  if (!operator) {
    const targets = [lower.pattern(node.childForFieldName('left'))];
    return { kind: 'assign', ...at(node), targets, value: lower.field(node, 'right') };
  }
  return {
    kind: 'update',
    ...at(node),
    target: lower.field(node, 'left'),
    operator: LOGICAL[operator] ?? (operator as BinaryOperator),
    value: lower.field(node, 'right'),
  };
}

export function lowerIncrement(node: SyntaxNode, lower: Lowering): Expression {
  return {
    kind: 'increment',
    ...at(node),
    target: lower.expression(node.firstNamedChild),
    by: node.childOfType('++') ? 1 : -1,
    prefix: !node.children[0]?.isNamed,
  };
}

export function lowerTernary(node: SyntaxNode, lower: Lowering): Expression {
  return {
    kind: 'conditional',
    ...at(node),
    test: lower.field(node, 'condition'),
    consequent: lower.field(node, 'consequence'),
    alternate: lower.field(node, 'alternative'),
  };
}

export function lowerIf(node: SyntaxNode, lower: Lowering): Statement {
  return {
    kind: 'if',
    ...at(node),
    test: lower.field(node, 'condition'),
    consequent: lower.statements(node.childForFieldName('consequence')),
    alternate: lower.statements(node.childForFieldName('alternative')),
  };
}

export function lowerBlock(node: SyntaxNode, lower: Lowering): Statement[] {
  return lower.block(node);
}

export function lowerReturn(node: SyntaxNode, lower: Lowering): Statement {
  return { kind: 'return', ...at(node), value: lower.optional(node.firstNamedChild) };
}

export function lowerThrow(node: SyntaxNode, lower: Lowering): Statement {
  return { kind: 'throw', ...at(node), value: lower.optional(node.firstNamedChild) };
}

export function lowerAssert(node: SyntaxNode, lower: Lowering): Statement {
  const [test, message] = node.namedChildren;
  return { kind: 'assert', ...at(node), test: lower.expression(test), message: lower.optional(message) };
}

export function lowerImport(node: SyntaxNode): Statement {
  return { kind: 'import', ...at(node) };
}

export function lowerBreak(node: SyntaxNode, lower: Lowering): Statement {
  return lower.jump(node, 'break', node.firstNamedChild?.text);
}

export function lowerContinue(node: SyntaxNode, lower: Lowering): Statement {
  return lower.jump(node, 'continue', node.firstNamedChild?.text);
}

/** The label written before a statement. */
export function labelOf(node: SyntaxNode): string | undefined {
  return node.parent?.type === 'labeled_statement' ? node.parent.firstNamedChild?.text : undefined;
}

export function lowerLabeled(node: SyntaxNode, lower: Lowering): Statement {
  const [name, ...body] = node.namedChildren;
  return lower.withTarget('block', name?.text, (label) => ({
    kind: 'block',
    ...at(node),
    label,
    body: lower.block(body),
  }));
}

export function lowerWhile(node: SyntaxNode, lower: Lowering): Statement {
  return lower.withTarget('loop', labelOf(node), (label) => ({
    kind: 'loop',
    ...at(node),
    label,
    test: lower.field(node, 'condition'),
    body: lower.statements(node.childForFieldName('body')),
    update: [],
    testsAfter: node.type === 'do_statement',
  }));
}

export function lowerItems(node: SyntaxNode, lower: Lowering): Pattern {
  return { kind: 'items', ...at(node), items: lower.patterns(node) };
}

export function lowerNamedType(node: SyntaxNode, lower: Lowering): Type {
  return namedType(lower.expression(node));
}

export function lowerInnerType(node: SyntaxNode, lower: Lowering): Type {
  return lower.type(node.lastNamedChild);
}

/** For what has no effect at run time. */
export function lowerNothing(): Statement[] {
  return [];
}
