import { sliceToken, type FactsBuilder, type Handlers, type Token } from '../facts-builder.ts';
import { derive, Space, UNKNOWN, type Reference, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';

const ITEM = Space.value | Space.type;
const FORMAT_MACROS =
  /(format|format_args|print|println|write|writeln|panic|unreachable|todo|assert|assert_eq|assert_ne|bail|anyhow|error|warn|info|debug|trace)$/;

const describeModule = (scope: number): Value =>
  scope === 0 ? { kind: 'module', module: '' } : { kind: 'members', scope };

function findModuleScope(builder: FactsBuilder, from = builder.scope): number {
  return builder.findScope(({ kind }) => kind === 'namespace', from);
}

function findParentModule(module: Value, builder: FactsBuilder): Value {
  if (module.kind === 'module')
    return { kind: 'module', module: module.module ? `${module.module}::super` : 'super' };
  const parent = module.kind === 'members' ? builder.facts.scopes[module.scope]?.parent : undefined;
  return parent === undefined ? UNKNOWN : describeModule(findModuleScope(builder, parent));
}

/** One step of a path. `prefix` is what the steps before it name, if there are any. */
function readSegment(token: Token, prefix: Value | undefined, space: number, builder: FactsBuilder): Value {
  switch (token.text) {
    case 'crate':
    case '$crate':
      return { kind: 'module', module: 'crate' };
    case 'self':
      return prefix ?? describeModule(findModuleScope(builder));
    case 'super':
      return findParentModule(prefix ?? describeModule(findModuleScope(builder)), builder);
    case 'Self':
      return builder.self;
    default:
      // After `::` comes a method or an associated item, and never a field.
      return prefix
        ? builder.member(token, prefix, 'read', space === Space.value ? space | Space.method : space)
        : builder.refer(token, 'read', space);
  }
}

export function readPath(
  node: SyntaxNode | null,
  space: number,
  builder: FactsBuilder,
  prefix?: Value,
): Value {
  if (!node) return prefix ?? UNKNOWN;
  if (node.children.length === 0) return readSegment(node, prefix, space, builder);
  if (node.type.startsWith('generic_type')) {
    builder.visitField(node, 'type_arguments');
    return readPath(node.childForFieldName('type'), space, builder);
  }
  if (!node.type.startsWith('scoped_')) return builder.visit(node);
  const before = node.childForFieldName('path');
  return readPath(
    node.childForFieldName('name'),
    space,
    builder,
    before ? readPath(before, Space.type, builder, prefix) : prefix,
  );
}

interface UsePrefix {
  spelling: Token;
  value?: Value;
}

function extend(prefix: UsePrefix, path: SyntaxNode | null, builder: FactsBuilder): UsePrefix {
  if (!path) return prefix;
  const { spelling } = prefix;
  return {
    spelling: spelling.text
      ? { ...spelling, text: `${spelling.text}::${path.text}` }
      : { text: path.text, startIndex: path.startIndex },
    value: readPath(path, Space.type, builder, prefix.value),
  };
}

function readUsedName(
  node: SyntaxNode,
  outer: UsePrefix,
  statement: SyntaxNode,
  builder: FactsBuilder,
): void {
  const alias = node.childForFieldName('alias');
  const path = alias ? (node.childForFieldName('path') ?? node) : node;
  const name = path.childForFieldName('name') ?? path;
  const { spelling, value: from } =
    name === path ? outer : extend(outer, path.childForFieldName('path'), builder);
  const local = alias?.text === '_' ? undefined : (alias ?? name);
  if (!from) {
    // `use serde;` names a crate, and `use Thing as Other;` something in scope.
    if (alias) builder.addImport(statement, name, { from: readPath(name, ITEM, builder) }, local);
    else builder.addImport(statement, name, {}, local, { shorthand: 'import' });
  } else if (name.text === 'self') {
    builder.addImport(statement, spelling, { from }, alias ?? spelling.text.split('::').at(-1), {
      space: Space.type,
      visibleFrom: statement.endIndex,
    });
  } else {
    const options = { shadows: true, shorthand: alias ? undefined : 'import' } as const;
    const value = builder.addImport(statement, spelling, { name: name.text, from }, local, options);
    if (alias) builder.imported(name, value);
  }
}

function readUse(
  node: SyntaxNode | null,
  prefix: UsePrefix,
  statement: SyntaxNode,
  builder: FactsBuilder,
): void {
  if (!node) return;
  if (node.type === 'use_list')
    for (const item of node.namedChildren) readUse(item, prefix, statement, builder);
  else if (node.type === 'scoped_use_list') {
    readUse(
      node.childForFieldName('list'),
      extend(prefix, node.childForFieldName('path'), builder),
      statement,
      builder,
    );
  } else if (node.type === 'use_wildcard') {
    const { spelling, value: from } = extend(prefix, node.firstNamedChild, builder);
    builder.addImport(statement, spelling, { name: '*', from });
  } else readUsedName(node, prefix, statement, builder);
}

/** `"{name}"` and `"{:width$}"` capture variables. */
function readFormatString(literal: SyntaxNode, builder: FactsBuilder): void {
  for (const placeholder of literal.text.matchAll(/\{\{|(?<!\\u)\{[^{}]*\}/g)) {
    for (const { 0: name, index } of placeholder[0].matchAll(
      /(?<=^\{)[A-Za-z_]\w*(?=[:}])|[A-Za-z_]\w*(?=\$)/g,
    )) {
      builder.refer(sliceToken(literal, placeholder.index + index, name.length));
    }
  }
}

function readMacroName(
  tokens: readonly SyntaxNode[],
  index: number,
  previous: Value,
  builder: FactsBuilder,
): Value {
  const token = tokens[index] as SyntaxNode;
  const before = tokens[index - 1]?.type;
  const after = tokens[index + 1];
  const use: Reference['use'] = after?.children[0]?.type === '(' ? 'call' : 'read';
  if (before === "'") return UNKNOWN;
  if (before === '.')
    return builder.member(token, previous, use, use === 'call' ? Space.method : Space.value);
  if (token.type === 'self' && after?.type !== '::') return derive('instance', builder.self);
  let space: number = after?.type === '::' ? Space.type : ITEM;
  if (after?.type === '!') space = Space.macro;
  const value = readSegment(
    token,
    before === '::' ? previous : undefined,
    before === '::' && space === ITEM ? Space.any : space,
    builder,
  );
  return token.text === 'Self' ? value : builder.mark(value, { use });
}

/** A macro's arguments are only tokens. They are read as the expressions that they nearly always are. */
function readTokens(tree: SyntaxNode, macro: string, builder: FactsBuilder): void {
  let previous = UNKNOWN;
  tree.children.forEach((token, index, tokens) => {
    if (/^(identifier|self|super|crate)$/.test(token.type))
      previous = readMacroName(tokens, index, previous, builder);
    else if (token.type === 'token_tree' || token.type === 'token_repetition') {
      readTokens(token, tokens[index - 1]?.type === '!' ? (tokens[index - 2]?.text ?? '') : '', builder);
      previous = token.children[0]?.type === '(' ? derive('call', previous) : UNKNOWN;
    } else if (token.type !== '.' && token.type !== '::') {
      if (token.type.endsWith('string_literal') && FORMAT_MACROS.test(macro))
        readFormatString(token, builder);
      previous = UNKNOWN;
    }
  });
}

export const pathHandlers: Handlers = {
  use_declaration: (node, builder) =>
    readUse(
      node.childForFieldName('argument'),
      { spelling: { text: '', startIndex: node.startIndex } },
      node,
      builder,
    ),
  extern_crate_declaration(node, builder) {
    const name = node.childForFieldName('name');
    if (name)
      builder.addImport(node, name, {}, node.childForFieldName('alias') ?? name, { space: Space.type });
  },
  macro_invocation(node, builder) {
    const name = node.childForFieldName('macro');
    builder.mark(readPath(name, Space.macro, builder), { use: 'call' });
    const tree = node.childOfType('token_tree');
    if (tree) readTokens(tree, name?.text ?? '', builder);
  },
  macro_definition(node, builder) {
    const name = node.childForFieldName('name');
    if (!name) return;
    const binding = builder.declare(name, 'function', { space: Space.macro });
    builder.define({ name: name.text, kind: 'function', whole: node, binding, exported: false });
    for (const rule of node.namedChildren) {
      const body = rule.childForFieldName('right');
      if (body) readTokens(body, '', builder);
    }
  },
};
