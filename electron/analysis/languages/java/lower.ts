import { at, eitherOf, evaluate, unknownAt } from '../../ir/build.ts';
import type { Dialect, Lowering } from '../../ir/lowering.ts';
import type { Case, Handler, Pattern, Statement, Type } from '../../ir/nodes.ts';
import {
  labelOf,
  lowerAssert,
  lowerBlock,
  lowerBreak,
  lowerContinue,
  lowerIf,
  lowerImport,
  lowerInner,
  lowerLabeled,
  lowerNothing,
  lowerReturn,
  lowerThrow,
  lowerWhile,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerClass, lowerCreation, lowerLambda } from './lower-definitions.ts';
import { EXPRESSIONS, PATTERNS, TYPES, withDimensions } from './lower-expressions.ts';

function lowerDeclaredType(node: SyntaxNode, lower: Lowering, declarator = node): Type | undefined {
  const type = node.childForFieldName('type');
  return type && type.text !== 'var' ? withDimensions(lower.type(type), declarator) : undefined;
}

function lowerVariables(node: SyntaxNode, lower: Lowering): Statement[] {
  return node.childrenForFieldName('declarator').map((declarator) => ({
    kind: 'declare',
    ...at(declarator),
    target: lower.pattern(declarator.childForFieldName('name')),
    type: lowerDeclaredType(node, lower, declarator),
    value: lower.optional(declarator.childForFieldName('value')),
  }));
}

function lowerFor(node: SyntaxNode, lower: Lowering): Statement[] {
  const first = lower.block(node.childrenForFieldName('init'));
  const loop = lower.withTarget<Statement>('loop', labelOf(node), (label) => ({
    kind: 'loop',
    ...at(node),
    label,
    test: lower.optional(node.childForFieldName('condition')),
    body: lower.statements(node.childForFieldName('body')),
    update: lower.block(node.childrenForFieldName('update')),
  }));
  return [...first, loop];
}

/** `result` is the label of the sequence that takes the value of a `case … -> value`. */
function lowerCase(node: SyntaxNode, lower: Lowering, result?: number): Case {
  const labels = node.namedChildren.filter((child) => child.type === 'switch_label');
  const parts = labels.flatMap((label) => label.namedChildren);
  const guard = parts.find((part) => part.type === 'guard');
  const options = parts
    .filter((part) => part !== guard)
    .map((part): Pattern =>
      part.type === 'pattern'
        ? lower.pattern(part)
        : { kind: 'equals', ...at(part), value: lower.expression(part) },
    );
  const isDefault = labels.some((label) => label.children.some((child) => child.text === 'default'));
  const isRule = node.type === 'switch_rule';
  const last = node.lastNamedChild;
  const body: Statement[] =
    isRule && result !== undefined && last?.type === 'expression_statement'
      ? [{ kind: 'break', ...at(last), target: result, value: lowerInner(last, lower) }]
      : lower.block(node.namedChildren.filter((child) => child.type !== 'switch_label'));
  return {
    ...at(node),
    pattern: isDefault ? undefined : eitherOf(node, options),
    guard: guard && lowerInner(guard, lower),
    body,
    fallsThrough: !isRule,
  };
}

function lowerSwitch(node: SyntaxNode, lower: Lowering, result?: number): Statement {
  return lower.withTarget('switch', labelOf(node), (label) => ({
    kind: 'switch',
    ...at(node),
    label,
    subject: lower.field(node, 'condition'),
    cases: (node.childForFieldName('body')?.namedChildren ?? []).map((child) =>
      lowerCase(child, lower, result),
    ),
  }));
}

function lowerYield(node: SyntaxNode, lower: Lowering): Statement {
  const target = lower.findTarget(['sequence']);
  const value = lowerInner(node, lower);
  return target === undefined
    ? evaluate(unknownAt(node, 'stray yield', [value]))
    : { kind: 'break', ...at(node), target, value };
}

function lowerHandler(node: SyntaxNode, lower: Lowering): Handler {
  const parameter = node.childOfType('catch_formal_parameter');
  return {
    ...at(node),
    types: lower.types(parameter?.childOfType('catch_type')),
    target: lower.pattern(parameter?.childForFieldName('name')),
    body: lower.block(node.childForFieldName('body')),
  };
}

function lowerTry(node: SyntaxNode, lower: Lowering): Statement {
  const body = (node.childForFieldName('resources')?.namedChildren ?? []).reduceRight<Statement[]>(
    (inner, resource) => {
      const name = resource.childForFieldName('name');
      const value = lower.expression(resource.lastNamedChild);
      const target = name ? lower.pattern(name) : undefined;
      return [
        {
          kind: 'with',
          ...at(resource),
          value,
          target,
          type: lowerDeclaredType(resource, lower),
          body: inner,
        },
      ];
    },
    lower.block(node.childForFieldName('body')),
  );
  const finalizer = node.childOfType('finally_clause');
  return {
    kind: 'try',
    ...at(node),
    body,
    handlers: node.children
      .filter(({ type }) => type === 'catch_clause')
      .map((child) => lowerHandler(child, lower)),
    finalizer: finalizer ? lower.block(finalizer) : undefined,
  };
}

export const JAVA: Dialect = {
  expressions: {
    ...EXPRESSIONS,
    lambda_expression: lowerLambda,
    object_creation_expression: lowerCreation,
    switch_expression: (node, lower) =>
      lower.withTarget('sequence', undefined, (label) => ({
        kind: 'sequence',
        ...at(node),
        label,
        body: [lowerSwitch(node, lower, label)],
      })),
  },
  patterns: PATTERNS,
  types: TYPES,
  statements: {
    block: lowerBlock,
    static_initializer: lowerBlock,
    synchronized_statement: lowerBlock,
    expression_statement: lowerBlock,
    local_variable_declaration: lowerVariables,
    class_declaration: lowerClass,
    interface_declaration: lowerClass,
    enum_declaration: lowerClass,
    record_declaration: lowerClass,
    annotation_type_declaration: lowerClass,
    if_statement: lowerIf,
    for_statement: lowerFor,
    enhanced_for_statement: (node, lower) =>
      lower.withTarget('loop', labelOf(node), (label) => ({
        kind: 'each',
        ...at(node),
        label,
        iterable: lower.field(node, 'value'),
        over: 'values',
        target: lower.pattern(node.childForFieldName('name')),
        type: lowerDeclaredType(node, lower),
        body: lower.statements(node.childForFieldName('body')),
      })),
    while_statement: lowerWhile,
    do_statement: lowerWhile,
    labeled_statement: lowerLabeled,
    switch_expression: (node, lower) => lowerSwitch(node, lower),
    yield_statement: lowerYield,
    try_statement: lowerTry,
    try_with_resources_statement: lowerTry,
    return_statement: lowerReturn,
    throw_statement: lowerThrow,
    break_statement: lowerBreak,
    continue_statement: lowerContinue,
    assert_statement: lowerAssert,
    import_declaration: lowerImport,
    package_declaration: lowerNothing,
    module_declaration: lowerNothing,
  },
};
