import { findBracketed, isTrailingComma, rankOperators, words } from '../equivalence-rules.ts';
import { each } from '../facts-builder.ts';
import type { FormRules, Rewrite } from '../shapes.ts';
import type { SyntaxNode } from '../syntax.ts';

const ATOM = 20;
const OPERATORS = rankOperators(
  3,
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== !=',
  '< > <= >=',
  '<< >> >>>',
  '+ -',
  '* / %',
);
const RANKS: Record<string, number> = {
  ...each('assignment_expression lambda_expression', 1),
  ternary_expression: 2,
  instanceof_expression: 9,
  ...each(
    'unary_expression cast_expression switch_expression update_expression array_creation_expression',
    13,
  ),
};
const DELIMITED = words(
  `return_statement throw_statement argument_list variable_declarator assignment_expression array_initializer
   if_statement while_statement do_statement for_statement switch_expression synchronized_statement assert_statement`,
);
const LISTS = words('program block class_body interface_body constructor_body enum_body_declarations');

function rank(node: SyntaxNode): number {
  if (node.type !== 'binary_expression') return RANKS[node.type] ?? ATOM;
  return OPERATORS.get(node.childForFieldName('operator')?.type ?? '') ?? -1;
}

function required(outer: SyntaxNode, parent: SyntaxNode): number {
  if (parent.type === 'binary_expression') return rank(parent) + (outer.field === 'left' ? 0 : 1);
  if (parent.type === 'ternary_expression') return outer.field === 'condition' ? 3 : 2;
  // A lambda whose body is in brackets cannot be a statement, which can choose another overload.
  if (parent.type === 'lambda_expression') return Infinity;
  return DELIMITED.has(parent.type) || outer.field === 'index' ? 0 : ATOM;
}

/** A text block loses the indentation that all its lines share, and the spaces at their ends. */
function readTextBlock(text: string): string {
  const lines = text.slice(0, -3).split('\n').slice(1);
  const counted = lines.filter((line, at) => /[^ \t\f]/.test(line) || at === lines.length - 1);
  const margin = counted.reduce((least, line) => Math.min(least, line.search(/[^ \t\f]|$/)), Infinity);
  return lines.map((line) => line.slice(margin).replace(/[ \t\f]+$/, '')).join('\n');
}

/** The parts of a package's name are no references, and yet belong to the path of the class that follows them. */
const readQualified: Rewrite = (node, builder) => {
  const parts = builder.children(node);
  const [head] = parts;
  const isPackage =
    head &&
    head.role !== 'path' &&
    parts.at(-1)?.role === 'path' &&
    /^(?!.*\b(this|super)\b)[\w.]+$/.test(head.node.text);
  const segments = isPackage
    ? head.node.text.split('.').map((segment) => builder.token(segment, head.node))
    : [];
  const joined = isPackage ? [builder.make('path', 'path', head.node, segments), ...parts.slice(1)] : parts;
  return builder.chain(node, joined) ?? builder.make('inner', node.type, node, parts);
};

export const form: FormRules = {
  lists: LISTS,
  chains: words('scoped_identifier'),
  isOptional: (token, parent) =>
    (token.type === ';' && LISTS.has(parent.type)) || isTrailingComma(token, parent),
  readDirective({ text }) {
    // Unicode escapes are read before comments are, so one can end the comment.
    if (/\\u+00(0[ad]|2[af])/i.test(text)) return 'place';
    return /@deprecated\b|NOSONAR|NOPMD|CHECKSTYLE|noinspection|@formatter:|spotless:|\$NON-NLS|^\/\/(DEPS|JAVA|\/usr)/.test(
      text,
    )
      ? 'statement'
      : undefined;
  },
  rewrites: {
    ...each('field_access scoped_type_identifier', readQualified),
    string_literal: (node, builder) =>
      builder.token(node.text.startsWith('"""') ? `"""${readTextBlock(node.text)}` : node.text, node),
    ...each<Rewrite>(
      'decimal_integer_literal hex_integer_literal binary_integer_literal decimal_floating_point_literal',
      (node, builder) => builder.token(node.text.toLowerCase().replaceAll('_', ''), node),
    ),
    modifiers(node, builder) {
      const isTopLevel = node.parent?.parent?.type === 'program';
      const parts = builder.children(node, (child) => isTopLevel && child.type === 'public');
      const keywords = parts
        .filter(({ role }) => role === 'token')
        .sort((a, b) => a.text.localeCompare(b.text));
      const annotations = parts.filter(({ role }) => role !== 'token');
      return parts.length > 0 ? builder.inner(node.type, node, [...annotations, ...keywords]) : null;
    },
    inferred_parameters: (node, builder) =>
      node.namedChildren.length === 1 && node.firstNamedChild
        ? builder.unwrap(node, node.firstNamedChild)
        : undefined,
    parenthesized_expression(node, builder) {
      const inside = findBracketed(node, rank, required);
      return inside && builder.unwrap(node, inside);
    },
  },
};
