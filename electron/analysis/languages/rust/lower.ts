import { at, evaluate, unknownAt } from '../../ir/build.ts';
import type { Dialect, Lowering } from '../../ir/lowering.ts';
import type { Case, Expression, Statement } from '../../ir/nodes.ts';
import { lowerBlock, lowerIf, lowerImport, lowerInner, lowerNothing, lowerReturn } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerClosure, lowerFunction, lowerTypeItem } from './lower-definitions.ts';
import { EXPRESSIONS, PATTERNS, TYPES } from './lower-expressions.ts';

const labelOf = (node: SyntaxNode): string | undefined => node.childOfType('label')?.text;

/** The last expression of a block is its value, unless a semicolon follows it. */
function findTail(node: SyntaxNode): SyntaxNode | undefined {
  const last = node.lastNamedChild;
  if (last?.type === 'expression_statement') return last.childOfType(';') ? undefined : last;
  return last && !/_(item|declaration|statement|definition)$|^label$/.test(last.type) ? last : undefined;
}

function lowerBlockValue(node: SyntaxNode, lower: Lowering): Expression {
  const tail = findTail(node);
  const build = (label?: number): Expression => ({
    kind: 'sequence',
    ...at(node),
    body: lower.block(node.namedChildren.filter((child) => child !== tail)),
    value: lower.optional(tail?.type === 'expression_statement' ? tail.firstNamedChild : tail),
    label,
  });
  const name = labelOf(node);
  return name ? lower.withTarget('sequence', name, build) : build();
}

function lowerLoop(node: SyntaxNode, lower: Lowering): Statement {
  return lower.withTarget('loop', labelOf(node), (label): Statement => {
    const common = { ...at(node), label, body: lower.block(node.childForFieldName('body')) };
    if (node.type !== 'for_expression') {
      return {
        kind: 'loop',
        ...common,
        test: lower.optional(node.childForFieldName('condition')),
        update: [],
      };
    }
    const target = lower.pattern(node.childForFieldName('pattern'));
    return { kind: 'each', ...common, iterable: lower.field(node, 'value'), over: 'values', target };
  });
}

/** A `break` with a value leaves the sequence around its loop, which takes that value. */
function lowerBreak(node: SyntaxNode, lower: Lowering): Statement {
  const name = labelOf(node);
  const value = lower.optional(node.namedChildren.find((child) => child.type !== 'label'));
  const target = lower.findTarget(value ? ['sequence'] : ['loop', 'sequence'], name);
  if (target === undefined) return evaluate(unknownAt(node, 'stray break', value ? [value] : []));
  return { kind: 'break', ...at(node), target, value };
}

function lowerMatch(node: SyntaxNode, lower: Lowering, result?: number): Statement {
  const arms = node.childForFieldName('body')?.namedChildren.filter((arm) => arm.type === 'match_arm') ?? [];
  const subject = lower.field(node, 'value');
  const cases = arms.map((arm): Case => {
    const pattern = arm.childForFieldName('pattern');
    const value = arm.childForFieldName('value');
    return {
      ...at(arm),
      pattern: lower.pattern(pattern?.children[0]),
      guard: lower.optional(pattern?.childForFieldName('condition')),
      body:
        result === undefined
          ? lower.statements(value)
          : [{ kind: 'break', ...at(arm), target: result, value: lower.expression(value) }],
      fallsThrough: false,
    };
  });
  return { kind: 'switch', ...at(node), label: lower.newLabel(), subject, cases };
}

function lowerLet(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name');
  const target = name ? lower.name(name) : lower.pattern(node.childForFieldName('pattern'));
  const value = lower.optional(node.childForFieldName('value'));
  const alternative = node.childForFieldName('alternative');
  if (!alternative || !value) {
    return {
      kind: 'declare',
      ...at(node),
      target,
      type: lower.optionalType(node.childForFieldName('type')),
      value,
    };
  }
  const test: Expression = { kind: 'matches', ...at(node), value, pattern: target };
  return { kind: 'if', ...at(node), test, consequent: [], alternate: lower.block(alternative) };
}

function lowerTypeAlias(node: SyntaxNode, lower: Lowering): Statement[] {
  const name = lower.name(node.childForFieldName('name') ?? node);
  lower.module.aliases.push({ name, type: lower.type(node.childForFieldName('type')) });
  return [];
}

const lowerAsSequence = (node: SyntaxNode, lower: Lowering): Expression => ({
  kind: 'sequence',
  ...at(node),
  body: lower.statements(node),
});

export const RUST: Dialect = {
  expressions: {
    ...EXPRESSIONS,
    closure_expression: lowerClosure,
    block: lowerBlockValue,
    unsafe_block: lowerInner,
    async_block: lowerInner,
    const_block: lowerInner,
    else_clause: lowerInner,
    if_expression: (node, lower) =>
      node.childForFieldName('alternative')
        ? {
            kind: 'conditional',
            ...at(node),
            test: lower.field(node, 'condition'),
            consequent: lower.field(node, 'consequence'),
            alternate: lower.field(node, 'alternative'),
          }
        : lowerAsSequence(node, lower),
    match_expression: (node, lower) => {
      const label = lower.newLabel();
      return { kind: 'sequence', ...at(node), label, body: [lowerMatch(node, lower, label)] };
    },
    loop_expression: (node, lower) =>
      lower.withTarget('sequence', labelOf(node), (label) => ({
        kind: 'sequence',
        ...at(node),
        label,
        body: [lowerLoop(node, lower)],
      })),
    while_expression: lowerAsSequence,
    for_expression: lowerAsSequence,
    return_expression: lowerAsSequence,
    break_expression: lowerAsSequence,
    continue_expression: lowerAsSequence,
  },
  patterns: PATTERNS,
  types: TYPES,
  isHoisted: (node) => node.type.endsWith('_item'),
  statements: {
    block: (node, lower) => (labelOf(node) ? evaluate(lowerBlockValue(node, lower)) : lower.block(node)),
    expression_statement: lowerBlock,
    else_clause: lowerBlock,
    let_declaration: lowerLet,
    const_item: lowerLet,
    static_item: lowerLet,
    function_item: lowerFunction,
    struct_item: lowerTypeItem,
    union_item: lowerTypeItem,
    enum_item: lowerTypeItem,
    trait_item: lowerTypeItem,
    impl_item: lowerTypeItem,
    type_item: lowerTypeAlias,
    mod_item: (node, lower) =>
      lower.inNamespace(node.childForFieldName('name')?.text ?? '', () =>
        lower.block(node.childForFieldName('body')),
      ),
    if_expression: lowerIf,
    match_expression: (node, lower) => lowerMatch(node, lower),
    while_expression: lowerLoop,
    for_expression: lowerLoop,
    return_expression: lowerReturn,
    break_expression: lowerBreak,
    continue_expression: (node, lower) => lower.jump(node, 'continue', labelOf(node)),
    use_declaration: lowerImport,
    extern_crate_declaration: lowerImport,
    foreign_mod_item: lowerNothing,
    attribute_item: lowerNothing,
    inner_attribute_item: lowerNothing,
    macro_definition: lowerNothing,
    empty_statement: lowerNothing,
    label: lowerNothing,
  },
};
