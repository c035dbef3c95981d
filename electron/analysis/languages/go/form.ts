import {
  findAncestor,
  findAtLineBreak,
  findBracketed,
  holds,
  isTrailingComma,
  nextToken,
  rankOperators,
  words,
} from '../equivalence-rules.ts';
import { each } from '../facts-builder.ts';
import type { FormRules, Rewrite } from '../shapes.ts';
import type { SyntaxNode } from '../syntax.ts';

const ATOM = 20;
const OPERATORS = rankOperators(1, '||', '&&', '== != < <= > >=', '+ - | ^', '* / % << >> & &^');
const DELIMITED = words(
  `expression_list argument_list if_statement for_statement for_clause expression_switch_statement literal_element
   range_clause send_statement expression_statement`,
);
const TERMINATED = words(
  `source_file block statement_list field_declaration_list interface_type import_spec_list const_declaration
   var_declaration var_spec_list type_declaration expression_case type_case communication_case default_case`,
);
const ENDS_STATEMENT =
  /identifier$|literal$|^(true|false|nil|iota|break|continue|fallthrough|return|\+\+|--|[)\]}])$/;

function rank(node: SyntaxNode): number {
  if (node.type === 'binary_expression')
    return OPERATORS.get(node.childForFieldName('operator')?.type ?? '') ?? -1;
  return node.type === 'unary_expression' ? 6 : ATOM;
}

function required(outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode): number {
  // A literal's brace would be taken for the statement's.
  if (holds(inside, ({ type }) => type === 'composite_literal') && parent.type !== 'argument_list')
    return Infinity;
  if (parent.type === 'binary_expression') return rank(parent) + (outer.field === 'left' ? 0 : 1);
  if (parent.type === 'go_statement' || parent.type === 'defer_statement') return Infinity;
  return DELIMITED.has(parent.type) || outer.field === 'index' ? 0 : ATOM;
}

/** Go ends a statement at such a line break, where the grammar would read on. */
function endsTooSoon(previous: SyntaxNode, next: SyntaxNode): boolean {
  if (!ENDS_STATEMENT.test(previous.type)) return false;
  const common = findAncestor(previous, (ancestor) => ancestor.endIndex > next.startIndex);
  const closesCases = /(switch|select)_statement$/.test(common?.type ?? '') && next.type !== '{';
  return !closesCases && !TERMINATED.has(common?.type ?? 'source_file');
}

function isCgoPreamble(comment: SyntaxNode): boolean {
  const next = nextToken(comment);
  return next !== undefined && next.type.startsWith('import') && /^(import\s*\(?\s*)?"C"/.test(next.text);
}

/** `go test` compares what an example prints with its last comment. */
function isExampleOutput(comment: SyntaxNode): boolean {
  const owner = findAncestor(comment, ({ type }) => type === 'function_declaration');
  if (!owner?.childForFieldName('name')?.text.startsWith('Example')) return false;
  return /\/[/*]\s*(unordered )?output:/i.test(comment.source.text.slice(owner.startIndex, comment.endIndex));
}

const readNumber: Rewrite = (node, builder) =>
  builder.token(node.text.toLowerCase().replace(/^[0_]+(?=\d[\d_]*i$)/, ''), node);

export const form: FormRules = {
  lists: words('source_file statement_list'),
  chains: words('selector_expression qualified_type'),
  isOptional: (token, parent) =>
    (/^[;\n\0]$/.test(token.type) && TERMINATED.has(parent.type)) || isTrailingComma(token, parent),
  readDirective(comment) {
    const { text, parent, startIndex } = comment;
    if (/^\/\/(go:build|\s*\+build|go:debug)\s/.test(text)) {
      return startIndex < (parent?.firstNamedChild?.startIndex ?? 0) ? 'file' : 'statement';
    }
    if (/^\/[/*]line /.test(text) || isCgoPreamble(comment) || isExampleOutput(comment)) return 'place';
    return /^\/\/([a-z0-9]+:[a-z0-9]|export |extern |sys\w*\s|\s*(nolint|#nosec|\+\w))/.test(text)
      ? 'statement'
      : undefined;
  },
  findHiddenError: ({ rootNode }) =>
    findAtLineBreak(rootNode, ({ type }) => type.endsWith('string_literal'), endsTooSoon),
  rewrites: {
    empty_statement: () => null,
    ...each<Rewrite>('interpreted_string_literal raw_string_literal', (node, builder) =>
      builder.token(node.text, node),
    ),
    ...each('int_literal float_literal imaginary_literal', readNumber),
    block(node, builder) {
      const statements = node.childOfType('statement_list');
      // A blank line ends the comment that says what an example prints.
      const isParted =
        node.parent?.childForFieldName('name')?.text.startsWith('Example') &&
        /\/\/\s*(unordered )?output:[^]*\n\s*\n\s*\/[/*]/i.test(node.text);
      if (isParted) return builder.inner('parted example', node, builder.children(node));
      if (!statements) return builder.list(node);
      const parts = builder.children(node, (child) => !child.isNamed);
      return builder.make(
        'list',
        node.type,
        node,
        parts.flatMap((part) => (part.role === 'list' && part.node === statements ? part.children : part)),
      );
    },
    parameter_list(node, builder) {
      const [only, second] = node.namedChildren;
      const type = only?.childForFieldName('type');
      if (node.field !== 'result' || second) return undefined;
      if (!only) return null;
      return type && only.children.length === 1 ? builder.unwrap(node, type) : undefined;
    },
    parenthesized_expression(node, builder) {
      const inside = findBracketed(node, rank, required);
      return inside && builder.unwrap(node, inside);
    },
  },
};
