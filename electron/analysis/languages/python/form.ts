import {
  findAncestor,
  findAtLineBreak,
  findBracketed,
  isNearMisreading,
  isTrailingComma,
  rankOperators,
  words,
} from '../equivalence-rules.ts';
import { each } from '../facts-builder.ts';
import type { FormRules, Rewrite, Shape, ShapeBuilder } from '../shapes.ts';
import type { SyntaxNode, SyntaxTree } from '../syntax.ts';

const ATOM = 20;
const OPERATORS = rankOperators(7, '|', '^', '&', '<< >>', '+ -', '* / // % @', 'unary', '**');
const RANKS: Record<string, number> = {
  ...each('yield list_splat as_pattern', -1),
  named_expression: 0,
  lambda: 1,
  conditional_expression: 2,
  not_operator: 5,
  comparison_operator: 6,
  unary_operator: 13,
  await: 15,
};
const OPERAND_RANKS: Record<string, number> = {
  ...each('assignment augmented_assignment expression_statement with_item', -1),
  ...each('if_statement elif_clause while_statement argument_list', 0),
  ...each(
    `return_statement assert_statement raise_statement delete_statement for_statement keyword_argument pair list set
     tuple expression_list default_parameter typed_default_parameter type yield lambda named_expression slice
     list_comprehension set_comprehension generator_expression except_clause match_statement decorator as_pattern`,
    1,
  ),
  ...each('conditional_expression for_in_clause if_clause', 3),
  ...each('comparison_operator list_splat dictionary_splat', 7),
  not_operator: 5,
  unary_operator: 13,
};
const ESCAPES: Record<string, string> = { '\n': '', "'": "'", '"': '"', n: '\n', t: '\t' };
const DIRECTIVE =
  /#\s*(type:|noqa|pragma|pylint:|mypy:|pyright:|pyre-|pytype:|ruff:|flake8:|fmt:|yapf:|isort:|nosec|nosemgrep|cython:|distutils:|doctest:|ty:|nuitka-|SBATCH\b|PBS -|MAGIC %|\/\/\/)/i;
const CLAUSES = words('elif_clause else_clause except_clause except_group_clause finally_clause');

const STATEMENT_HOLDERS = words('block module decorated_definition');

const operatorOf = (node: SyntaxNode): string => node.childForFieldName('operator')?.type ?? '';

function rank(node: SyntaxNode): number {
  if (node.type === 'boolean_operator') return operatorOf(node) === 'or' ? 3 : 4;
  if (node.type === 'binary_operator') return OPERATORS.get(operatorOf(node)) ?? -1;
  return RANKS[node.type] ?? ATOM;
}

function required(outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode): number {
  if (parent.type === 'binary_operator' || parent.type === 'boolean_operator') {
    if (operatorOf(parent) === '**') return outer.field === 'left' ? 15 : 13;
    return rank(parent) + (outer.field === 'left' ? 0 : 1);
  }
  if (parent.type === 'conditional_expression' && parent.lastNamedChild === outer) return 1;
  if (parent.type === 'expression_statement') return inside.type === 'named_expression' ? 1 : -1;
  if (parent.type.endsWith('assignment') && inside.type === 'named_expression') return 1;
  if (parent.type === 'attribute' && inside.type === 'integer') return Infinity;
  return outer.field === 'subscript' ? 1 : (OPERAND_RANKS[parent.type] ?? ATOM);
}

const isOperation = (node: SyntaxNode): boolean =>
  rank(node) < ATOM || /^(attribute|subscript|call)$/.test(node.type);

/** The grammar binds `^` tighter than `&`, and `:=` tighter than a conditional. */
const isMisread = (node: SyntaxNode): boolean =>
  node.children.some(
    (child) => child.isNamed && rank(child) < ATOM && rank(child) < required(child, node, child),
  );

const isPunctuation = (node: SyntaxNode): boolean => !node.isNamed;

/** Backslashes that stay are doubled, so that no two values share a spelling. */
function decode(raw: string, prefix: string): string {
  if (!raw.includes('\\')) return raw;
  if (prefix.includes('r')) return raw.replaceAll('\\', '\\\\');
  return raw.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[^}]*\}|[0-7]{1,3}|[^])/g,
    (whole, code: string) => {
      if (/^[0-7]/.test(code)) return `\\${code.padStart(3, '0')}`;
      if (code.length === 1) return ESCAPES[code] ?? (/[\\abfrv]/.test(code) ? whole : `\\${whole}`);
      if (prefix.includes('b') && !code.startsWith('x')) return `\\${whole}`;
      return `\\${code.charAt(0)}${code.slice(1).toLowerCase()}`;
    },
  );
}

export function isDocstring(node: SyntaxNode): boolean {
  const statement = node.parent;
  const body = statement?.parent;
  if (statement?.type !== 'expression_statement' || statement.children.length !== 1) return false;
  const isOwned = body?.type === 'module' || /^(function|class)_definition$/.test(body?.parent?.type ?? '');
  return isOwned && body?.firstNamedChild === statement;
}

/** As `inspect.cleandoc` does, and without the spaces at the ends of lines. */
function cleanDocstring(value: string): string {
  const [first = '', ...rest] = value
    .split('\n')
    .map((line) => line.replace(/^\s+/, (indent) => indent.replaceAll('\t', '        ')).trimEnd());
  const margin = rest.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

function readStringParts(node: SyntaxNode, builder: ShapeBuilder): Shape[] {
  const [open, close] = [node.children[0], node.children.at(-1)];
  const prefix = open?.text.toLowerCase() ?? '';
  const read = (raw: string): string =>
    decode(/[ft]/.test(prefix) ? raw.replace(/([{}])\1/g, '$1') : raw, prefix);
  const parts: Shape[] = [];
  let from = open?.endIndex ?? node.startIndex;
  for (const field of node.children.filter((child) => child.type === 'interpolation')) {
    parts.push(...builder.literal(node, from, field.startIndex, read));
    // `{x = }` prints its own text, and so does a template's `expression`.
    // The grammar takes the format in `{x:=5}` for an assignment.
    if (field.childOfType('=') ?? field.childOfType('named_expression') ?? prefix.includes('t'))
      parts.push(builder.token(field.text, field));
    if (prefix.includes('r') && field.text.includes('\\')) parts.push(builder.token('raw', field));
    parts.push(builder.inner(field.type, field, builder.children(field)));
    from = field.endIndex;
  }
  // The closing token of a raw string can take in the backslashes before it.
  const quotes = /['"]+$/.exec(prefix)?.[0].length ?? 0;
  return [...parts, ...builder.literal(node, from, (close ?? node).endIndex - quotes, read)];
}

const readString: Rewrite = (node, builder) => {
  // Most strings have no prefix, no escape and no neighbour.
  if (/^("[^"\\]*"|'[^'\\]*')$/.test(node.text) && node.type === 'string' && !isDocstring(node))
    return builder.inner(
      'string s',
      node,
      builder.literal(node, node.startIndex + 1, node.endIndex - 1, String),
    );
  const strings = node.type === 'string' ? [node] : node.namedChildren;
  const prefixes = strings.map((string) => string.children[0]?.text.toLowerCase() ?? '');
  const kind = [...new Set(prefixes.map((prefix) => /[bt]/.exec(prefix)?.[0] ?? 's'))].join('');
  const parts: Shape[] = [];
  for (const part of strings.flatMap((string) => readStringParts(string, builder))) {
    const last = parts.at(-1);
    if (last?.role === 'token' && part.role === 'token' && part.text.startsWith('"'))
      last.text += part.text.slice(1);
    else parts.push(part);
  }
  if (!isDocstring(node) || kind !== 's') return builder.inner(`string ${kind}`, node, parts);
  if (prefixes.some((prefix) => prefix.includes('f'))) return builder.inner('formatted', node, parts);
  const docstring = builder.token(
    `doc ${cleanDocstring(
      parts
        .map(({ text }) => text)
        .join('')
        .slice(1),
    )}`,
    node,
  );
  builder.docstrings.add(docstring);
  return docstring;
};

const readNumber: Rewrite = (node, builder) => {
  const text = node.text.toLowerCase();
  if (node.type === 'integer')
    return builder.token(/^0\d*[1-9]|__|_$/.test(text) ? text : text.replaceAll('_', ''), node);
  return builder.token(`${Number(text.replace(/[_j]/g, ''))}${text.endsWith('j') ? 'j' : 'f'}`, node);
};

/** A tuple is the same with brackets and without. */
const readTuple: Rewrite = (node, builder) => {
  const items = builder.children(node, isPunctuation);
  const only = node.firstNamedChild;
  // An annotated name in brackets is not recorded as one.
  const isAnnotated = node.field === 'left' && node.parent?.childForFieldName('type');
  if (only && items.length === 1 && !node.childOfType(',') && !isAnnotated) return builder.unwrap(node, only);
  return builder.inner('tuple', node, items);
};

const readWithClause: Rewrite = (node, builder) =>
  builder.inner(node.type, node, builder.children(node, isPunctuation));

function findLeading(node: SyntaxNode): string | undefined {
  const { text } = node.source;
  const leading = text.slice(text.lastIndexOf('\n', node.startIndex - 1) + 1, node.startIndex);
  return /^\s*$/.test(leading) ? leading.replace(/^.*\f/, '') : undefined;
}

/** Statements of one block, a clause and its statement, and a definition and its decorators, all line up. */
function findStray(node: SyntaxNode): SyntaxNode | undefined {
  const peers = CLAUSES.has(node.type)
    ? [node.parent ?? node, node]
    : node.namedChildren.filter(({ type }) => type !== 'line_continuation');
  const indents = peers.map(findLeading);
  const expected = node.type === 'module' ? '' : indents[0];
  const stray = peers.find((_peer, at) => indents[at] !== undefined && indents[at] !== expected);
  if (stray || node.type !== 'block') return stray;
  const outer = findLeading(node.parent ?? node);
  return peers.length === 0 ||
    (outer !== undefined && expected !== undefined && expected.length <= outer.length)
    ? node
    : undefined;
}

function findBadIndent(root: SyntaxNode): number | undefined {
  let found: number | undefined;
  root.walk((node) => {
    const isLinedUp = CLAUSES.has(node.type) || STATEMENT_HOLDERS.has(node.type);
    if (isLinedUp) found ??= findStray(node)?.startIndex;
    return isLinedUp || node.childOfType('block') !== null;
  });
  return found;
}

function startsLogicalLine(token: SyntaxNode): boolean {
  for (let node = token; node.parent && node.startIndex === token.startIndex; node = node.parent) {
    if (CLAUSES.has(node.type) || STATEMENT_HOLDERS.has(node.parent.type)) return true;
  }
  return false;
}

/** The grammar lets a line break stand anywhere, and any indentation pass. */
function findHiddenError({ rootNode, source }: SyntaxTree): number | undefined {
  const isLoose = (previous: SyntaxNode, next: SyntaxNode): boolean => {
    if (
      startsLogicalLine(next) ||
      /^[ \t]*(\\\n[ \t]*)+$/.test(source.text.slice(previous.endIndex, next.startIndex))
    )
      return false;
    const opensBefore = (child: SyntaxNode): boolean =>
      child.endIndex <= next.startIndex && /^[([{]$/.test(child.type);
    return !findAncestor(next, (ancestor) => ancestor.children.some(opensBefore));
  };
  return findBadIndent(rootNode) ?? findAtLineBreak(rootNode, (node) => node.type === 'string', isLoose);
}

/** Between `# /// script` and `# ///`, comments say what a script needs in order to run. */
function isScriptMetadata({ source, line }: SyntaxNode): boolean {
  for (let at = line - 1; at > 0 && source.text.charAt(source.offsetAt(at)) === '#'; at--)
    if (source.text.startsWith('# ///', source.offsetAt(at))) return /^# \/\/\/ \w/.test(source.lines(at));
  return false;
}

export const form: FormRules = {
  lists: words('module block'),
  chains: words('attribute dotted_name'),
  isOptional(token, parent) {
    if (token.type === ';') return true;
    if (!isTrailingComma(token, parent)) return false;
    // `a[1,]`, `x,` and `case y,` are tuples of one.
    const makesTuple =
      /^(subscript|type_parameter|expression_statement|case_clause|match_statement|for_in_clause|print_statement)$/.test(
        parent.type,
      );
    return !makesTuple || parent.children.filter((child) => child.type === ',').length > 1;
  },
  readDirective(comment) {
    const { text, startIndex, line } = comment;
    if (isScriptMetadata(comment)) return 'file';
    if ((startIndex === 0 && text.startsWith('#!')) || (line <= 2 && /coding[:=]/.test(text))) return 'file';
    return DIRECTIVE.test(text) ? 'statement' : undefined;
  },
  findHiddenError,
  rewrites: {
    line_continuation: () => null,
    ...each('string concatenated_string', readString),
    ...each('integer float', readNumber),
    ...each('tuple expression_list pattern_list tuple_pattern', readTuple),
    with_clause: readWithClause,
    format_specifier: (node, builder) =>
      builder.inner(
        node.type,
        node,
        builder.literal(node, node.startIndex, node.endIndex, (raw) => raw),
      ),
    parenthesized_expression(node, builder) {
      const inside = findBracketed(node, rank, required);
      return inside && !isNearMisreading(node, isOperation, isMisread)
        ? builder.unwrap(node, inside)
        : undefined;
    },
    argument_list: (node) => (node.field === 'superclasses' && !node.firstNamedChild ? null : undefined),
    delete_statement(node, builder) {
      const [target] = builder.children(node, isPunctuation);
      return builder.inner(node.type, node, target?.text === 'tuple' ? target.children : [target ?? null]);
    },
    import_from_statement: (node, builder) =>
      builder.inner(
        node.type,
        node,
        builder.children(node, (child) => /^[()]$/.test(child.type)),
      ),
  },
};
