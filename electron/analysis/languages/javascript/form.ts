import {
  findAncestor,
  findBracketed,
  holds,
  isNearMisreading,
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
const OPERATORS = rankOperators(
  3,
  '?? ||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
);
const RANKS: Record<string, number> = {
  sequence_expression: 0,
  ...each('assignment_expression augmented_assignment_expression arrow_function yield_expression', 1),
  ternary_expression: 2,
  ...each('as_expression satisfies_expression', 9),
  ...each('unary_expression await_expression type_assertion', 14),
  update_expression: 15,
};
const OPERAND_RANKS: Record<string, number> = {
  ...each(
    `expression_statement return_statement throw_statement template_substitution if_statement while_statement
     do_statement switch_statement for_statement jsx_expression switch_case`,
    0,
  ),
  ...each(
    `arguments array pair variable_declarator assignment_expression augmented_assignment_expression arrow_function
     spread_element yield_expression assignment_pattern object_assignment_pattern field_definition sequence_expression
     public_field_definition required_parameter optional_parameter for_in_statement computed_property_name
     export_statement`,
    1,
  ),
  ...each('unary_expression await_expression', 14),
  ...each('as_expression satisfies_expression', 9),
};
const TYPE_RANKS: Record<string, number> = {
  ...each('function_type constructor_type conditional_type infer_type', 0),
  union_type: 1,
  intersection_type: 2,
  ...each('index_type_query readonly_type type_query', 3),
};
const TYPE_PLACES = words(
  'type_annotation type_arguments type_alias_declaration tuple_type default_type constraint function_type',
);
const SEPARATED = words('class_body object_type interface_body');
const ESCAPES: Record<string, string> = { '\n': '', "'": "'", '"': '"' };
const DIRECTIVE =
  /^\/[/*][\s*]*(@ts-|eslint|oxlint|biome-|tslint:|jshint|prettier-ignore|deno-|(istanbul|[cv]8|node:coverage) |globals? |\$Flow|@ngInject)|@(license|preserve|internal|openapi|swagger)\b|^\/\*!|^\/[/*]+\s*#(v-)?(if|el|endif)|\bdevelblock:/;
const FILE_DIRECTIVE =
  /^\/\/\/\s*<|^\/\/[#@] source|@(jsx\w*|flow|noflow|ts-nocheck|ts-check|(jest|vitest)-environment\S*|refresh)\b/;

const operatorOf = (node: SyntaxNode): string => node.childForFieldName('operator')?.type ?? '';

function rank(node: SyntaxNode): number {
  return node.type === 'binary_expression'
    ? (OPERATORS.get(operatorOf(node)) ?? -1)
    : (RANKS[node.type] ?? ATOM);
}

/** Whether anything on the way to the start of a chain of calls and members passes `accept`. */
function chainHas(node: SyntaxNode | null, accept: (link: SyntaxNode) => boolean): boolean {
  if (!node || !/^(member|call|subscript|non_null)_expression$/.test(node.type)) return false;
  return accept(node) || chainHas(node.firstNamedChild, accept);
}

function requiredByOperator(outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode): number {
  const operators = [operatorOf(parent), operatorOf(inside)];
  if (operators.includes('??') && operators.some((operator) => operator === '||' || operator === '&&'))
    return ATOM;
  if (operators[0] === '**') return outer.field === 'left' ? 15 : rank(parent);
  return rank(parent) + (outer.field === 'left' ? 0 : 1);
}

/** Some brackets are needed for what the expression holds or opens with, however tightly it binds. */
function isGuarded(outer: SyntaxNode, inside: SyntaxNode): boolean {
  const statement = findAncestor(outer, ({ type }) => type.endsWith('_statement'));
  if (statement?.type === 'for_statement') return holds(inside, ({ type }) => type === 'in');
  return (
    statement?.type === 'export_statement' &&
    statement.childForFieldName('value')?.startIndex === outer.startIndex &&
    /^(async\s+)?(function|class)\b/.test(inside.text)
  );
}

function required(outer: SyntaxNode, parent: SyntaxNode, inside: SyntaxNode): number {
  if (parent.type === 'binary_expression') return requiredByOperator(outer, parent, inside);
  if (parent.type === 'ternary_expression') return outer.field === 'condition' ? 3 : 1;
  if (outer.field === 'index') return 0;
  // In brackets, a string is no directive and a function no declaration.
  if (
    parent.type === 'expression_statement' &&
    /^(string|function_expression|class|object)$/.test(inside.type)
  )
    return Infinity;
  if (outer.field === 'left' && parent.type.endsWith('assignment_expression'))
    return inside.type === 'identifier' ? Infinity : ATOM;
  const place = OPERAND_RANKS[parent.type];
  if (place !== undefined) return place;
  const endsChain = chainHas(inside, (link) =>
    Boolean(link.childOfType('optional_chain') ?? link.childOfType('?.')),
  );
  const hidesCall =
    outer.field !== 'function' &&
    parent.type === 'new_expression' &&
    chainHas(inside, ({ type }) => type === 'call_expression');
  return endsChain || hidesCall || inside.type === 'number' ? Infinity : ATOM;
}

const isOperation = (node: SyntaxNode): boolean =>
  (rank(node) > 1 && rank(node) < ATOM) ||
  /^(member|call|subscript|non_null|new)_expression$/.test(node.type);

/** The TypeScript grammar lets `!` take in the whole operation before it. */
const isMisread = (node: SyntaxNode): boolean =>
  node.type === 'non_null_expression' && rank(node.firstNamedChild ?? node) < ATOM;

function requiredOfType(outer: SyntaxNode, parent: SyntaxNode): number {
  if (TYPE_PLACES.has(parent.type)) return 0;
  if (parent.type === 'conditional_type')
    return outer.field === 'consequence' || outer.field === 'alternative' ? 0 : 1;
  if (/^(as|satisfies)_expression$/.test(parent.type)) return 0;
  return TYPE_RANKS[parent.type] ?? ATOM;
}

const decode = (raw: string): string =>
  raw.replace(/\\([^])/g, (whole, code: string) => ESCAPES[code] ?? whole);

function readNumber(text: string): string {
  const plain = text.toLowerCase().replaceAll('_', '');
  if (/^0\d/.test(plain)) return plain;
  return plain.endsWith('n') ? `${BigInt(plain.slice(0, -1))}n` : String(Number(plain));
}

function readKey(key: SyntaxNode, builder: ShapeBuilder): Shape | null {
  const text = key.type === 'string' ? key.text.slice(1, -1) : key.text;
  if (key.type === 'string' && /^(0|[1-9]\d{0,14})$/.test(text)) return builder.token(text, key);
  if (key.type !== 'string' || !/^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text))
    return builder.build(key);
  return builder.name(key, key.startIndex + 1) ?? builder.token(text, key);
}

/** `{id}` is `{id: id}`. */
function expandShorthand(name: SyntaxNode, builder: ShapeBuilder): Shape[] | undefined {
  const variable = builder.name(name);
  const key = builder.name(name, name.startIndex, 1);
  if (!variable || name.text === '__proto__') return undefined;
  return [key ?? builder.token(name.text, name), builder.token(':', name), variable];
}

const readShorthand: Rewrite = (node, builder) => {
  const parts = expandShorthand(node, builder);
  return parts && builder.inner(node.type.endsWith('pattern') ? 'pair_pattern' : 'pair', node, parts);
};

const readDefaultedShorthand: Rewrite = (node, builder) => {
  const left = node.childForFieldName('left');
  const [key, colon, variable] = (left?.type.startsWith('shorthand') && expandShorthand(left, builder)) || [];
  if (!key || !colon || !variable) return undefined;
  const rest = builder.children(node, (child) => child === left);
  return builder.inner('pair_pattern', node, [
    key,
    colon,
    builder.inner('assignment_pattern', node, [variable, ...rest]),
  ]);
};

const readTemplate: Rewrite = (node, builder) => {
  const parts: (Shape | null)[] = [];
  let from = node.startIndex;
  for (const field of node.children.filter(
    ({ type }) => type === 'template_substitution' || type === 'template_type',
  )) {
    parts.push(builder.token(builder.text.slice(from, field.startIndex), node), builder.build(field));
    from = field.endIndex;
  }
  return builder.inner(node.type, node, [
    ...parts,
    builder.token(builder.text.slice(from, node.endIndex), node),
  ]);
};

/** JSX drops the white space around each line break, and joins what is left with one space. */
function cleanJsxText(raw: string): string {
  const lines = raw.split('\n');
  return lines
    .map((line, at) => (at > 0 ? line.replace(/^[ \t]+/, '') : line))
    .map((line, at) => (at < lines.length - 1 ? line.replace(/[ \t]+$/, '') : line))
    .filter(Boolean)
    .join(' ');
}

const readJsxElement: Rewrite = (node, builder) => {
  const parts: (Shape | null)[] = [];
  let text = '';
  let from = node.startIndex;
  for (const child of node.children) {
    if (child.type === 'jsx_text' || child.type === 'html_character_reference' || child.isComment) continue;
    text += cleanJsxText(builder.text.slice(from, child.startIndex));
    from = child.endIndex;
    if (/^\{(["']) \1\}$/.test(child.text)) text += ' ';
    else {
      parts.push(text ? builder.token(`"${text}`, child) : null, builder.build(child));
      text = '';
    }
  }
  return builder.inner(node.type, node, parts);
};

/** `x => …` is `(x) => …`. */
const readArrow: Rewrite = (node, builder) => {
  const parts = builder.children(node).map((part) => {
    if (part.node.field === 'parameter') return builder.inner('formal_parameters', part.node, [part]);
    return part;
  });
  return builder.inner(node.type, node, parts);
};

/** A line break after one of these words ends the statement. */
const readRestricted: Rewrite = (node, builder) => {
  const keyword = node.children[0];
  const operand = keyword && nextToken(keyword);
  if (!keyword || !operand?.isNamed || operand.line === keyword.line) return undefined;
  return builder.inner(`broken ${node.type}`, node, builder.children(node));
};

/** The grammar can take a block for an object, where only brackets would make it one. */
const readObject: Rewrite = (node, builder) => {
  for (let at = node; at.parent && at.startIndex === node.startIndex; at = at.parent) {
    if (
      at.parent.type === 'expression_statement' ||
      (at.field === 'body' && at.parent.type === 'arrow_function')
    )
      return builder.inner('bare object', node, builder.children(node));
  }
  return undefined;
};

/** Joins a run of one associative operator, whatever its brackets. */
function flatten(type: string, node: SyntaxNode, builder: ShapeBuilder): Shape | null {
  const operands = builder
    .children(node, (child) => !child.isNamed)
    .flatMap((part) => (part.text === type && part.role === 'inner' ? part.children : part));
  return operands.length === 1 ? (operands[0] ?? null) : builder.inner(type, node, operands);
}

/** A string is a directive, such as `'use strict'`, only while nothing but other strings comes before it. */
export function isDirective(statement: SyntaxNode): boolean {
  const isString = (node: SyntaxNode): boolean =>
    node.type === 'expression_statement' && node.firstNamedChild?.type === 'string';
  const siblings = isString(statement) ? (statement.parent?.namedChildren ?? []) : undefined;
  return Boolean(
    siblings
      ?.slice(0, siblings.indexOf(statement))
      .every((node) => node.type === 'hash_bang_line' || isString(node)),
  );
}

/** With no semicolon after it, `get`, `set` or `static` belongs to the next member. The grammar makes it a field. */
const readField: Rewrite = (node, builder) =>
  /(^|\s)(get|set|static)$/.test(node.text) && !node.childOfType('=') && nextToken(node)?.type !== ';'
    ? builder.inner('modifier', node, builder.children(node))
    : undefined;

const withoutPunctuation: Rewrite = (node, builder) =>
  builder.inner(
    node.type,
    node,
    builder.children(node, (child) => !child.isNamed),
  );

export const form: FormRules = {
  lists: words('program statement_block class_body switch_body'),
  prefixes: words('decorator'),
  chains: words('member_expression nested_type_identifier nested_identifier'),
  isOptional(token, parent) {
    if (token.type === ';') return parent.type !== 'for_statement';
    if (token.type !== ',') return false;
    if (SEPARATED.has(parent.type)) return true;
    // After another comma, or alone, it leaves a hole in an array.
    return isTrailingComma(token, parent) && previousToken(token)?.isNamed === true;
  },
  readDirective({ text }) {
    if (FILE_DIRECTIVE.test(text)) return 'file';
    if (/[#@]__[A-Z_]+__|webpack[A-Z]\w+:|@vite-ignore|^\/\*\s*:/.test(text)) return 'place';
    return DIRECTIVE.test(text) ? 'statement' : undefined;
  },
  rewrites: {
    empty_statement: (node) =>
      /^(program|statement_block|switch_(case|default))$/.test(node.parent?.type ?? '') ? null : undefined,
    string(node, builder) {
      if (node.field === 'key' || (node.field === 'name' && node.parent?.type.includes('signature'))) {
        if (/^["']([\p{ID_Start}$_][\p{ID_Continue}$]*|0|[1-9]\d{0,14})["']$/u.test(node.text))
          return readKey(node, builder);
      }
      const raw = node.text.slice(1, -1);
      const isRaw = node.parent?.type === 'jsx_attribute' || node.parent?.type === 'expression_statement';
      if (node.parent && isDirective(node.parent)) return builder.token(`directive ${raw}`, node);
      return builder.module(node) ?? builder.token(`"${isRaw ? raw : decode(raw)}`, node);
    },
    number: (node, builder) => (node.isNamed ? builder.token(readNumber(node.text), node) : undefined),
    regex(node, builder) {
      const end = node.text.lastIndexOf('/') + 1;
      return builder.token(node.text.slice(0, end) + node.text.slice(end).split('').sort().join(''), node);
    },
    ...each('template_string template_literal_type', readTemplate),
    ...each('shorthand_property_identifier shorthand_property_identifier_pattern', readShorthand),
    object_assignment_pattern: readDefaultedShorthand,
    ...each('object object_pattern', readObject),
    ...each('field_definition public_field_definition', readField),
    jsx_element: readJsxElement,
    arrow_function: readArrow,
    formal_parameters: withoutPunctuation,
    required_parameter: (node, builder) =>
      node.children.length === 1 && node.firstNamedChild ? builder.build(node.firstNamedChild) : undefined,
    ...each(
      'return_statement throw_statement yield_expression break_statement continue_statement',
      readRestricted,
    ),
    arguments: (node) =>
      node.parent?.type === 'new_expression' && node.children.length === 2 ? null : undefined,
    ...each<Rewrite>('union_type intersection_type sequence_expression', (node, builder) =>
      flatten(node.type, node, builder),
    ),
    binary_expression: (node, builder) =>
      /^(&&|\|\||\?\?)$/.test(operatorOf(node))
        ? flatten(`logical ${operatorOf(node)}`, node, builder)
        : undefined,
    parenthesized_expression(node, builder) {
      const isSameRun = (inside: SyntaxNode, parent: SyntaxNode): boolean =>
        /^(&&|\|\||\?\?)$/.test(operatorOf(inside)) &&
        parent.type === inside.type &&
        operatorOf(inside) === operatorOf(parent);
      const inside = findBracketed(node, rank, (outer, parent, part) =>
        isGuarded(outer, part) ? Infinity : isSameRun(part, parent) ? 0 : required(outer, parent, part),
      );
      return inside && !isNearMisreading(node, isOperation, isMisread)
        ? builder.unwrap(node, inside)
        : undefined;
    },
    parenthesized_type(node, builder) {
      const inside = findBracketed(node, ({ type }) => TYPE_RANKS[type] ?? ATOM, requiredOfType);
      return inside && builder.unwrap(node, inside);
    },
    export_statement(node, builder) {
      const declaration = node.childForFieldName('declaration');
      const isPlain = node.parent?.type === 'program' && node.namedChildren.length === 1;
      return declaration && isPlain ? builder.unwrap(node, declaration) : undefined;
    },
  },
};
