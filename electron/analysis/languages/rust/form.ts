import {
  findAncestor,
  findBracketed,
  isTrailingComma,
  nextToken,
  previousToken,
  rankOperators,
  words,
} from '../equivalence-rules.ts';
import { each } from '../facts-builder.ts';
import type { FormRules, Rewrite, Shape, ShapeBuilder } from '../shapes.ts';
import type { SyntaxNode } from '../syntax.ts';

const ATOM = 20;
const OPERATORS = rankOperators(3, '||', '&&', '== != < > <= >=', '|', '^', '&', '<< >>', '+ -', '* / %');
const PRIMARY =
  /literal$|^(identifier|scoped_identifier|self|macro_invocation|(call|field|index|try|await|tuple|array|unit)_expression)$/;
const DELIMITED = words(
  'arguments let_declaration array_expression tuple_expression return_expression field_initializer if_expression while_expression',
);
const JUMPS = words('return_expression break_expression continue_expression');
/** The library's macros, whose arguments are expressions and whose output does not depend on their spelling. */
export const PLAIN_MACROS =
  /^((std|core|alloc)::)?(vec|format|format_args|e?print(ln)?|write(ln)?|panic|todo|unreachable|unimplemented|(debug_)?assert(_eq|_ne)?|matches)$/;
/** Crates that turn documentation comments into what the program prints. */
const READS_DOCUMENTATION =
  /derive\([^)]*\b(Parser|Args|Subcommand|ValueEnum|StructOpt|FromArgs|Display|JsonSchema|ToSchema|Documented|Options|Bpaf)\b|pyo3|wasm_bindgen|graphql/;

function rank(node: SyntaxNode): number {
  if (node.type === 'binary_expression')
    return OPERATORS.get(node.childForFieldName('operator')?.type ?? '') ?? -1;
  if (node.type === 'unary_expression' || node.type === 'reference_expression') return 13;
  return PRIMARY.test(node.type) ? ATOM : -1;
}

function required(outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode): number {
  // `(a.f)()` calls a field, and a brace can be taken for the start of a block.
  if (outer.field === 'function' || inside.text.includes('{')) return Infinity;
  if (parent.type === 'binary_expression')
    return rank(parent) + (outer.field === 'left' && rank(parent) !== 5 ? 0 : 1);
  return DELIMITED.has(parent.type) || parent.type === 'block' || outer.field === 'right' ? 0 : ATOM;
}

/** The macro that is given this token, at any depth. An attribute's or a rule's tokens have none. */
export function findMacro(token: SyntaxNode): string | undefined {
  let name: string | undefined;
  for (let tree = token.parent; tree?.type.startsWith('token_'); tree = tree.parent) {
    const bang = previousToken(tree);
    if (bang?.type === '!' && previousToken(bang)?.type.endsWith('identifier'))
      name = previousToken(bang)?.text;
    if (name !== undefined && !PLAIN_MACROS.test(name)) return name;
  }
  return name;
}

function isOptionalInTokens(token: SyntaxNode, tree: SyntaxNode): boolean {
  const isPlain =
    PLAIN_MACROS.test(findMacro(token) ?? '') || findAncestor(token, ({ type }) => type === 'attribute');
  if (!isPlain) return false;
  const isCall =
    /^(identifier|!|>)$/.test(previousToken(tree)?.type ?? '') ||
    previousToken(tree)?.type.endsWith('identifier');
  // A comma after `<` or `|` may part type arguments or a closure's parameters, and not the items of a tuple.
  const first = tree.children.find(({ type }) => /^[,<|]$/.test(type));
  return tree.children[0]?.type !== '(' || isCall || (first?.type === ',' && first !== token);
}

function isOptional(token: SyntaxNode, parent: SyntaxNode): boolean {
  if (token.type === ';')
    return parent.type === 'expression_statement' && JUMPS.has(parent.firstNamedChild?.type ?? '');
  if (!isTrailingComma(token, parent)) return false;
  if (parent.type.startsWith('token_')) return isOptionalInTokens(token, parent);
  return parent.type !== 'tuple_pattern' || parent.namedChildren.length > 1;
}

const documentationReaders = new WeakMap<object, boolean>();

function isInCodeFence(comment: SyntaxNode): boolean {
  const { source } = comment;
  let fences = 0;
  for (let line = comment.line - 1; line > 0 && /^\s*\/\/[/!]/.test(source.lines(line)); line--) {
    if (/```|~~~/.test(source.lines(line))) fences++;
  }
  return fences % 2 === 1 || /```|~~~|^\/\/[/!] {5}/.test(comment.text);
}

/** Documentation is an attribute: its examples are run as tests, and macros can read it. */
function readDirective(comment: SyntaxNode): 'place' | 'statement' | undefined {
  if (!/^\/(\/[/!]|\*[*!])(?![/*])/.test(comment.text)) return undefined;
  const { source, parent } = comment;
  if (!documentationReaders.has(source))
    documentationReaders.set(source, READS_DOCUMENTATION.test(source.text));
  const isRead = documentationReaders.get(source) || parent?.type.startsWith('token_');
  if (!isRead && !isInCodeFence(comment)) return undefined;
  return /^(source_file|declaration_list|block)$/.test(parent?.type ?? '') ? 'statement' : 'place';
}

/** Formatters add and remove the braces around a lone expression in an arm or a closure. */
function readBody(body: Shape): Shape {
  const [only, second] = body.role === 'list' ? body.children : [];
  if (
    !only ||
    second ||
    only.node.type.endsWith('_item') ||
    /^(let_declaration|label|prefixed)$/.test(only.text)
  )
    return body;
  if (only.text !== 'expression_statement') return readBody(only);
  return only.children.length === 1 && only.children[0] ? only.children[0] : body;
}

const readWithBody: Rewrite = (node, builder) => {
  const parts = builder.children(node, ({ type }) => type === ',' && node.type === 'match_arm');
  const unbraced = parts.map((part) => {
    const inside = readBody(part);
    return inside === part ? part : { ...inside, start: part.start, end: part.end };
  });
  return builder.inner(node.type, node, unbraced);
};

function joinPaths(tokens: Shape[], builder: ShapeBuilder): Shape[] {
  const joined: Shape[] = [];
  for (const token of tokens) {
    const [head, separator] = joined.slice(-2);
    const path = head && separator?.text === '::' && builder.chain(head.node, [head, separator, token]);
    if (path) joined.splice(-2, 2, { ...path, start: head.start, end: token.end });
    else joined.push(token);
  }
  return joined;
}

/** In a macro's arguments, punctuation that touches is one operator. */
function readTokens(node: SyntaxNode, builder: ShapeBuilder): Shape {
  const parts = joinPaths(builder.children(node), builder);
  const macro = node.children[0] && findMacro(node.children[0]);
  const spaced = parts.flatMap((part, at) => {
    const next = parts[at + 1];
    const joins =
      next?.start === part.end &&
      part.role === 'token' &&
      /^(&&|\|\||<<|>>|[-+*/%^&|<>=!]=|->|=>|\.\.|::)/.test(part.text.slice(-1) + next.text);
    return joins && part.text + next.text !== '>>' ? [part, builder.token('joined', node)] : part;
  });
  // `stringify!` keeps the spaces between tokens.
  if (macro?.endsWith('stringify')) spaced.push(builder.token(node.text, node));
  return builder.inner(node.type, node, spaced);
}

const readString: Rewrite = (node, builder) => {
  const join = (raw: string): string =>
    node.type === 'string_literal'
      ? raw.replace(/\\(\n\s*|[^])/g, (whole) => (whole[1] === '\n' ? '' : whole))
      : raw;
  return builder.inner('string', node, builder.literal(node, node.startIndex, node.endIndex, join));
};

export const form: FormRules = {
  lists: words('source_file block declaration_list'),
  prefixes: words('attribute_item'),
  chains: words('scoped_identifier scoped_type_identifier'),
  isOptional,
  readDirective,
  rewrites: {
    ...each('string_literal raw_string_literal', readString),
    ...each('match_arm closure_expression', readWithBody),
    token_tree: readTokens,
    empty_statement: (node) =>
      previousToken(node)?.type === 'expression_statement' && nextToken(node)?.type === '}'
        ? undefined
        : null,
    visibility_modifier: (node) =>
      node.parent?.parent?.type === 'source_file' && !/\bin\b/.test(node.text) ? null : undefined,
    extern_modifier: (node, builder) => builder.token(`extern ${node.firstNamedChild?.text ?? '"C"'}`, node),
    expression_statement(node, builder) {
      const jump = node.firstNamedChild;
      return jump && JUMPS.has(jump.type) ? builder.unwrap(node, jump) : undefined;
    },
    ...each<Rewrite>('crate super self', (node, builder) =>
      node.parent?.type.startsWith('scoped_') ||
      (node.parent?.type === 'token_tree' && node.source.text.startsWith('::', node.endIndex))
        ? builder.make('path', 'path', node, [builder.token(node.type, node)])
        : undefined,
    ),
    or_pattern: (node, builder) =>
      node.namedChildren.length === 1 && node.firstNamedChild
        ? builder.unwrap(node, node.firstNamedChild)
        : undefined,
    shorthand_field_initializer(node, builder) {
      const [variable, field] = [0, 1].map((nth) => builder.name(node, node.startIndex, nth));
      return (
        variable &&
        field &&
        builder.inner('field_initializer', node, [field, builder.token(':', node), variable])
      );
    },
    field_pattern(node, builder) {
      const [variable, field] = [0, 1].map((nth) => builder.name(node, node.startIndex, nth));
      return variable && field && builder.inner(node.type, node, [field, builder.token(':', node), variable]);
    },
    use_list(node, builder) {
      const items = builder.children(node, (child) => !child.isNamed);
      return builder.inner(
        node.type,
        node,
        items.sort((a, b) => a.node.text.localeCompare(b.node.text)),
      );
    },
    parenthesized_expression(node, builder) {
      const inside = findBracketed(node, rank, required);
      return inside && builder.unwrap(node, inside);
    },
  },
};
