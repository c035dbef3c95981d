import { at, booleanAt, eitherOf, evaluate, nullAt, tupleAt, unknownAt } from '../../ir/build.ts';
import type { Dialect, Lowering } from '../../ir/lowering.ts';
import type { Case, Expression, Pattern, Statement } from '../../ir/nodes.ts';
import {
  labelOf,
  lowerAssignment,
  lowerBlock,
  lowerBreak,
  lowerContinue,
  lowerIf,
  lowerImport,
  lowerInner,
  lowerItems,
  lowerLabeled,
  lowerNothing,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import {
  lowerFunction,
  lowerLiteral,
  lowerMethod,
  lowerNamedResults,
  lowerTypeSpecification,
} from './lower-definitions.ts';
import { EXPRESSIONS, TYPES } from './lower-expressions.ts';

/** A lookup, an assertion or a receive has a second result only where two are taken. */
function withSecondResult(node: SyntaxNode, target: Pattern, value: Expression): Expression {
  const isSingle = value.kind === 'index' || value.kind === 'cast' || value.kind === 'unary';
  return target.kind === 'items' && isSingle ? tupleAt(node, [value, unknownAt(node, 'comma ok')]) : value;
}

function lowerBinding(node: SyntaxNode, lower: Lowering): Statement {
  const left = node.childForFieldName('left');
  if (!left) return evaluate(lower.field(node, 'right'));
  if (!node.childOfType(':=') && !node.childOfType('=')) return evaluate(lowerAssignment(node, lower));
  const target = lower.pattern(left);
  const value = withSecondResult(node, target, lower.field(node, 'right'));
  return node.childOfType(':=')
    ? { kind: 'declare', ...at(node), target, value }
    : evaluate({ kind: 'assign', ...at(node), targets: [target], value });
}

function lowerSpecification(node: SyntaxNode, lower: Lowering): Statement[] {
  const items = node
    .childrenForFieldName('name')
    .flatMap((name) => (name.isNamed ? [lower.pattern(name)] : []));
  const type = lower.optionalType(node.childForFieldName('type'));
  const given = lower.expressions(node.childForFieldName('value'));
  const [only] = given;
  if (only && given.length < items.length) {
    const target: Pattern = { kind: 'items', ...at(node), items };
    return [{ kind: 'declare', ...at(node), target, value: withSecondResult(node, target, only) }];
  }
  const omitted = node.type === 'const_spec' ? unknownAt(node, 'repeated constant') : undefined;
  return items.map((target, index) => ({
    kind: 'declare',
    ...at(node),
    target,
    type,
    value: given[index] ?? omitted,
  }));
}

function lowerFor(node: SyntaxNode, lower: Lowering): Statement[] {
  const header = node.namedChildren.find((child) => child.field !== 'body');
  const clause = header?.type === 'for_clause' ? header : undefined;
  const first = lower.statements(clause?.childForFieldName('initializer'));
  const loop = lower.withTarget('loop', labelOf(node), (label): Statement => {
    const common = { ...at(node), label, body: lower.statements(node.childForFieldName('body')) };
    if (header?.type === 'range_clause') {
      const left = header.childForFieldName('left');
      const items = left ? lower.patterns(left) : [];
      while (items.length < 2) items.push({ kind: 'ignore', ...at(header) });
      const target: Pattern = { kind: 'items', ...at(header), items };
      return { kind: 'each', ...common, iterable: lower.field(header, 'right'), over: 'entries', target };
    }
    const test = lower.optional(clause ? clause.childForFieldName('condition') : header);
    return { kind: 'loop', ...common, test, update: lower.statements(clause?.childForFieldName('update')) };
  });
  return [...first, loop];
}

function lowerCasePattern(node: SyntaxNode, lower: Lowering): Pattern | undefined {
  const values = lower.expressions(node.childForFieldName('value'));
  const options = values.map((value): Pattern => ({ kind: 'equals', ...at(node), value }));
  for (const type of node.childrenForFieldName('type').filter((child) => child.isNamed)) {
    options.push(
      type.text === 'nil'
        ? { kind: 'equals', ...at(type), value: nullAt(type) }
        : { kind: 'instance', ...at(type), type: lower.type(type), items: [], fields: [] },
    );
  }
  if (node.type === 'communication_case') return unknownAt(node, 'select');
  return options.length > 0 ? eitherOf(node, options) : undefined;
}

function lowerCase(node: SyntaxNode, lower: Lowering): Case {
  const list = node.childOfType('statement_list');
  return {
    ...at(node),
    pattern: lowerCasePattern(node, lower),
    body: [...lower.statements(node.childForFieldName('communication')), ...lower.block(list)],
    fallsThrough: list?.lastNamedChild?.type === 'fallthrough_statement',
  };
}

function lowerSwitch(node: SyntaxNode, lower: Lowering): Statement[] {
  const first = lower.statements(node.childForFieldName('initializer'));
  const alias = node.childForFieldName('alias')?.firstNamedChild;
  let subject = lower.optional(node.childForFieldName('value')) ?? booleanAt(node, true);
  if (alias) {
    first.push({ kind: 'declare', ...at(alias), target: lower.name(alias), value: subject });
    subject = lower.name(alias);
  }
  const clauses = node.namedChildren.filter((child) => child.type.endsWith('_case'));
  const choice = lower.withTarget('switch', labelOf(node), (label): Statement => {
    return {
      kind: 'switch',
      ...at(node),
      label,
      subject,
      cases: clauses.map((clause) => lowerCase(clause, lower)),
    };
  });
  return [...first, choice];
}

const lowerDeferred = (node: SyntaxNode, lower: Lowering): Statement => ({
  kind: 'defer',
  ...at(node),
  value: lowerInner(node, lower),
  concurrent: node.type === 'go_statement',
});

/** A channel is a collection, and sending puts a value in it at no known place. */
function lowerSend(node: SyntaxNode, lower: Lowering): Statement {
  const index = unknownAt(node, 'channel send');
  const targets: Pattern[] = [{ kind: 'index', ...at(node), object: lower.field(node, 'channel'), index }];
  return evaluate({ kind: 'assign', ...at(node), targets, value: lower.field(node, 'value') });
}

export const GO: Dialect = {
  expressions: { ...EXPRESSIONS, func_literal: lowerLiteral },
  patterns: {
    identifier: (node, lower) => (node.text === '_' ? { kind: 'ignore', ...at(node) } : lower.name(node)),
    expression_list: (node, lower) =>
      node.namedChildren.length === 1 ? lower.pattern(node.firstNamedChild) : lowerItems(node, lower),
  },
  types: TYPES,
  isHoisted: (node) => node.parent?.type === 'source_file' && /^(function|method|type)_/.test(node.type),
  statements: {
    block: lowerBlock,
    statement_list: lowerBlock,
    expression_statement: lowerBlock,
    var_declaration: lowerBlock,
    var_spec_list: lowerBlock,
    const_declaration: lowerBlock,
    type_declaration: lowerBlock,
    var_spec: lowerSpecification,
    const_spec: lowerSpecification,
    type_spec: lowerTypeSpecification,
    type_alias: lowerTypeSpecification,
    function_declaration: lowerFunction,
    method_declaration: lowerMethod,
    short_var_declaration: lowerBinding,
    assignment_statement: lowerBinding,
    receive_statement: lowerBinding,
    send_statement: lowerSend,
    if_statement: (node, lower) => [
      ...lower.statements(node.childForFieldName('initializer')),
      lowerIf(node, lower),
    ],
    for_statement: lowerFor,
    expression_switch_statement: lowerSwitch,
    type_switch_statement: lowerSwitch,
    select_statement: lowerSwitch,
    labeled_statement: lowerLabeled,
    return_statement: (node, lower) => ({
      kind: 'return',
      ...at(node),
      value: lower.optional(node.firstNamedChild) ?? lowerNamedResults(node, lower),
    }),
    break_statement: lowerBreak,
    continue_statement: lowerContinue,
    go_statement: lowerDeferred,
    defer_statement: lowerDeferred,
    goto_statement: (node) => evaluate(unknownAt(node, 'goto')),
    import_declaration: lowerImport,
    package_clause: lowerNothing,
    fallthrough_statement: lowerNothing,
    empty_statement: lowerNothing,
  },
};
