import { at, evaluate, tupleAt } from '../../ir/build.ts';
import type { Dialect, Lowering } from '../../ir/lowering.ts';
import type { Case, Handler, Statement } from '../../ir/nodes.ts';
import {
  lowerAssert,
  lowerBlock,
  lowerBreak,
  lowerContinue,
  lowerImport,
  lowerInner,
  lowerItems,
  lowerNothing,
  lowerReturn,
} from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerClass, lowerFunction, lowerLambda, TYPES } from './lower-definitions.ts';
import { EXPRESSIONS } from './lower-expressions.ts';
import { PATTERNS } from './lower-patterns.ts';

function lowerClause(node: SyntaxNode, type: string, lower: Lowering): Statement[] | undefined {
  const clause = node.childOfType(type);
  return clause ? lower.block(clause.childOfType('block')) : undefined;
}

/** Of the plain assignments that name a type, only one of `Annotated[…]` can be told by its form. */
function isAnnotated(assignment: SyntaxNode): boolean {
  const value = assignment.childForFieldName('right');
  return value?.type === 'subscript' && /\bAnnotated$/.test(value.firstNamedChild?.text ?? '');
}

function lowerExpressionStatement(node: SyntaxNode, lower: Lowering): Statement {
  if (node.childOfType(',')) return evaluate(tupleAt(node, lower.expressions(node)));
  const inner = node.firstNamedChild;
  const annotation = inner?.type === 'assignment' ? inner.childForFieldName('type') : null;
  if (inner?.type === 'assignment' && lower.function.role === 'module' && isAnnotated(inner))
    lowerTypeAlias(inner, lower);
  if (!inner || !annotation) return evaluate(lower.expression(inner));
  return {
    kind: 'declare',
    ...at(node),
    target: lower.pattern(inner.childForFieldName('left')),
    type: lower.type(annotation),
    value: lower.optional(inner.childForFieldName('right')),
  };
}

function lowerIf(node: SyntaxNode, lower: Lowering): Statement[] {
  const branches = [node, ...node.children.filter((child) => child.type === 'elif_clause')].map((branch) => ({
    ...at(branch),
    test: lower.field(branch, 'condition'),
    consequent: lower.block(branch.childForFieldName('consequence')),
  }));
  return branches.reduceRight<Statement[]>(
    (alternate, branch) => [{ kind: 'if', ...branch, alternate }],
    lowerClause(node, 'else_clause', lower) ?? [],
  );
}

function lowerLoop(node: SyntaxNode, lower: Lowering): Statement {
  const loop = lower.withTarget('loop', undefined, (label) => ({
    label,
    body: lower.block(node.childForFieldName('body')),
  }));
  const common = { ...at(node), ...loop, otherwise: lowerClause(node, 'else_clause', lower) };
  if (node.type === 'while_statement') {
    return { kind: 'loop', ...common, test: lower.field(node, 'condition'), update: [] };
  }
  return {
    kind: 'each',
    ...common,
    iterable: lower.field(node, 'right'),
    over: 'values',
    target: lower.pattern(node.childForFieldName('left')),
    isAsync: node.childOfType('async') !== null,
  };
}

function splitAlias(node: SyntaxNode | null | undefined): {
  value?: SyntaxNode | null;
  alias?: SyntaxNode | null;
} {
  const inner = node?.type === 'parenthesized_expression' ? node.firstNamedChild : node;
  return inner?.type === 'as_pattern'
    ? { value: inner.firstNamedChild, alias: inner.childForFieldName('alias') }
    : { value: inner };
}

function lowerHandler(node: SyntaxNode, lower: Lowering): Handler {
  const { value, alias } = splitAlias(node.childForFieldName('value'));
  const types = value?.type === 'tuple' ? lower.types(value) : value ? [lower.type(value)] : [];
  return {
    ...at(node),
    // `except*` splits a group of exceptions, which no type describes.
    types: node.childOfType('*') ? [{ kind: 'other', text: `*${value?.text ?? ''}` }] : types,
    target: alias ? lower.pattern(alias) : undefined,
    body: lower.block(node.childOfType('block')),
  };
}

function lowerWith(node: SyntaxNode, lower: Lowering): Statement[] {
  const isAsync = node.childOfType('async') !== null;
  return (node.childOfType('with_clause')?.namedChildren ?? []).reduceRight<Statement[]>(
    (body, item) => {
      const { value, alias } = splitAlias(item.childForFieldName('value'));
      const target = alias ? lower.pattern(alias) : undefined;
      return [{ kind: 'with', ...at(node), value: lower.expression(value), target, body, isAsync }];
    },
    lower.block(node.childForFieldName('body')),
  );
}

function lowerCase(node: SyntaxNode, lower: Lowering): Case {
  const patterns = node.children.filter((child) => child.type === 'case_pattern');
  const guard = node.childForFieldName('guard');
  return {
    ...at(node),
    pattern: node.childOfType(',')
      ? { kind: 'items', ...at(node), items: patterns.map((pattern) => lower.pattern(pattern)) }
      : lower.pattern(patterns[0]),
    guard: guard ? lowerInner(guard, lower) : undefined,
    body: lower.block(node.childForFieldName('consequence')),
    fallsThrough: false,
  };
}

function lowerMatch(node: SyntaxNode, lower: Lowering): Statement {
  const subjects = node.childrenForFieldName('subject').map((subject) => lower.expression(subject));
  const clauses = node.childForFieldName('body')?.childrenForFieldName('alternative') ?? [];
  return {
    kind: 'switch',
    ...at(node),
    label: lower.newLabel(),
    subject: subjects[0] && !node.childOfType(',') ? subjects[0] : tupleAt(node, subjects),
    cases: clauses.map((clause) => lowerCase(clause, lower)),
  };
}

function lowerDelete(node: SyntaxNode, lower: Lowering): Statement[] {
  const target = lowerInner(node, lower);
  return (target.kind === 'list' ? target.items : [target]).map((operand) =>
    evaluate({ kind: 'unary', ...at(node), operator: 'delete', operand }),
  );
}

function lowerTypeAlias(node: SyntaxNode, lower: Lowering): Statement[] {
  const left = lower.type(node.childForFieldName('left'));
  if (left.kind === 'named' && left.path.kind === 'name') {
    lower.module.aliases.push({ name: left.path, type: lower.type(node.childForFieldName('right')) });
  }
  return [];
}

export const PYTHON: Dialect = {
  expressions: { ...EXPRESSIONS, lambda: lowerLambda },
  patterns: { ...PATTERNS, expression_list: lowerItems },
  types: TYPES,
  statements: {
    block: lowerBlock,
    expression_statement: lowerExpressionStatement,
    function_definition: lowerFunction,
    class_definition: lowerClass,
    decorated_definition: (node, lower) => lower.statements(node.childForFieldName('definition')),
    if_statement: lowerIf,
    for_statement: lowerLoop,
    while_statement: lowerLoop,
    match_statement: lowerMatch,
    with_statement: lowerWith,
    try_statement: (node, lower) => ({
      kind: 'try',
      ...at(node),
      body: lower.block(node.childForFieldName('body')),
      handlers: node.children
        .filter((child) => child.type === 'except_clause')
        .map((child) => lowerHandler(child, lower)),
      otherwise: lowerClause(node, 'else_clause', lower),
      finalizer: lowerClause(node, 'finally_clause', lower),
    }),
    raise_statement: (node, lower) => ({
      kind: 'throw',
      ...at(node),
      value: lower.optional(node.firstNamedChild),
      cause: lower.optional(node.childForFieldName('cause')),
    }),
    return_statement: lowerReturn,
    break_statement: lowerBreak,
    continue_statement: lowerContinue,
    assert_statement: lowerAssert,
    delete_statement: lowerDelete,
    import_statement: lowerImport,
    import_from_statement: lowerImport,
    future_import_statement: lowerImport,
    type_alias_statement: lowerTypeAlias,
    pass_statement: lowerNothing,
    // Their effect is already in the bindings of the names.
    global_statement: lowerNothing,
    nonlocal_statement: lowerNothing,
  },
};
