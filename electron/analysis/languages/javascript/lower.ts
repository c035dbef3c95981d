import { at, evaluate } from '../../ir/build.ts';
import type { Dialect, Lowering, Rules } from '../../ir/lowering.ts';
import type { Case, Expression, Pattern, Statement } from '../../ir/nodes.ts';
import { listBoundNames } from '../../ir/walk.ts';
import {
  labelOf,
  lowerBlock,
  lowerBreak,
  lowerContinue,
  lowerIf,
  lowerImport,
  lowerLabeled,
  lowerNothing,
  lowerReturn,
  lowerThrow,
  lowerWhile,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerClass, lowerClassExpression, lowerEnum, lowerFunction, TYPES } from './lower-definitions.ts';
import { EXPRESSIONS, PATTERNS } from './lower-expressions.ts';

function declareAs(lowerValue: Rules<Expression>[string]): Rules<Statement>[string] {
  return (node, lower) => ({
    kind: 'declare',
    ...at(node),
    target: lower.pattern(node.childForFieldName('name')),
    value: lowerValue(node, lower),
  });
}

/** A `var` exists, undefined, from the start of its function, unless a parameter has its name. */
function hoistVariables(node: SyntaxNode, pattern: Pattern, lower: Lowering): void {
  for (const target of listBoundNames(pattern)) {
    if (lower.facts.bindings[target.binding]?.kind === 'parameter') continue;
    lower.hoisted.push({ kind: 'declare', ...at(node), target });
  }
}

function lowerVariables(node: SyntaxNode, lower: Lowering): Statement[] {
  return node.namedChildren.flatMap((declarator): Statement[] => {
    if (declarator.type !== 'variable_declarator') return lower.statements(declarator);
    const target = lower.pattern(declarator.childForFieldName('name'));
    const type = lower.optionalType(declarator.childForFieldName('type'));
    const value = lower.optional(declarator.childForFieldName('value'));
    if (node.type === 'variable_declaration') {
      hoistVariables(declarator, target, lower);
      if (!value) return [];
    }
    const isConstant = node.childOfType('const') !== null;
    return [{ kind: 'declare', ...at(declarator), target, type, value, isConstant }];
  });
}

function lowerFor(node: SyntaxNode, lower: Lowering): Statement[] {
  const condition = node.childForFieldName('condition');
  const first = lower.statements(node.childForFieldName('initializer'));
  const loop = lower.withTarget<Statement>('loop', labelOf(node), (label) => ({
    kind: 'loop',
    ...at(node),
    label,
    test: condition?.type === 'empty_statement' ? undefined : lower.optional(condition),
    body: lower.statements(node.childForFieldName('body')),
    update: lower.statements(node.childForFieldName('increment')),
  }));
  return [...first, loop];
}

function lowerEach(node: SyntaxNode, lower: Lowering): Statement {
  const target = lower.pattern(node.childForFieldName('left'));
  if (node.childOfType('var')) hoistVariables(node, target, lower);
  return lower.withTarget('loop', labelOf(node), (label) => ({
    kind: 'each',
    ...at(node),
    label,
    iterable: lower.field(node, 'right'),
    over: node.childOfType('in') ? 'keys' : 'values',
    target,
    body: lower.statements(node.childForFieldName('body')),
    isAsync: node.childOfType('await') !== null,
    isConstant: node.childOfType('const') !== null,
  }));
}

function lowerCase(node: SyntaxNode, lower: Lowering): Case {
  const value = lower.optional(node.childForFieldName('value'));
  return {
    ...at(node),
    pattern: value && { kind: 'equals', ...at(node), value },
    body: lower.block(node.childrenForFieldName('body')),
    fallsThrough: true,
  };
}

function lowerTry(node: SyntaxNode, lower: Lowering): Statement {
  const finalizer = node.childForFieldName('finalizer');
  return {
    kind: 'try',
    ...at(node),
    body: lower.block(node.childForFieldName('body')),
    handlers: node.childrenForFieldName('handler').map((handler) => {
      const parameter = handler.childForFieldName('parameter');
      const target = parameter ? lower.pattern(parameter) : undefined;
      return { ...at(handler), types: [], target, body: lower.block(handler.childForFieldName('body')) };
    }),
    finalizer: finalizer ? lower.block(finalizer.childForFieldName('body')) : undefined,
  };
}

function lowerExport(node: SyntaxNode, lower: Lowering): Statement | Statement[] {
  const declaration = node.childForFieldName('declaration');
  if (declaration) return lower.statements(declaration);
  const value = node.childOfType('=') ? node.lastNamedChild : node.childForFieldName('value');
  if (value) return { kind: 'export', ...at(node), value: lower.expression(value) };
  return node.childForFieldName('source') ? lowerImport(node) : [];
}

function lowerNamespace(node: SyntaxNode, lower: Lowering): Statement[] {
  const name = node.childForFieldName('name')?.text ?? '';
  return lower.inNamespace(name, () => lower.block(node.childForFieldName('body')));
}

function lowerTypeAlias(node: SyntaxNode, lower: Lowering): Statement[] {
  const name = node.childForFieldName('name');
  if (name)
    lower.module.aliases.push({ name: lower.name(name), type: lower.type(node.childForFieldName('value')) });
  return [];
}

export const JAVASCRIPT: Dialect = {
  expressions: {
    ...EXPRESSIONS,
    function_expression: lowerFunction,
    generator_function: lowerFunction,
    arrow_function: lowerFunction,
    method_definition: lowerFunction,
    class: lowerClassExpression,
  },
  patterns: PATTERNS,
  types: TYPES,
  isHoisted: (node) => (node.childForFieldName('declaration') ?? node).type.endsWith('function_declaration'),
  statements: {
    statement_block: lowerBlock,
    else_clause: lowerBlock,
    expression_statement: (node, lower) =>
      node.firstNamedChild?.type === 'internal_module'
        ? lowerNamespace(node.firstNamedChild, lower)
        : evaluate(lower.expression(node.firstNamedChild)),
    lexical_declaration: lowerVariables,
    variable_declaration: lowerVariables,
    using_declaration: lowerVariables,
    function_declaration: declareAs(lowerFunction),
    generator_function_declaration: declareAs(lowerFunction),
    class_declaration: declareAs(lowerClass),
    abstract_class_declaration: declareAs(lowerClass),
    interface_declaration: declareAs(lowerClass),
    enum_declaration: declareAs(lowerEnum),
    internal_module: lowerNamespace,
    module: lowerNamespace,
    type_alias_declaration: lowerTypeAlias,
    if_statement: lowerIf,
    for_statement: lowerFor,
    for_in_statement: lowerEach,
    while_statement: lowerWhile,
    do_statement: lowerWhile,
    labeled_statement: lowerLabeled,
    switch_statement: (node, lower) =>
      lower.withTarget('switch', labelOf(node), (label) => ({
        kind: 'switch',
        ...at(node),
        label,
        subject: lower.field(node, 'value'),
        cases: (node.childForFieldName('body')?.namedChildren ?? []).map((child) => lowerCase(child, lower)),
      })),
    try_statement: lowerTry,
    return_statement: lowerReturn,
    throw_statement: lowerThrow,
    break_statement: lowerBreak,
    continue_statement: lowerContinue,
    import_statement: lowerImport,
    import_alias: lowerImport,
    export_statement: lowerExport,
    empty_statement: lowerNothing,
    debugger_statement: lowerNothing,
    hash_bang_line: lowerNothing,
    function_signature: lowerNothing,
    ambient_declaration: lowerNothing,
  },
};
