/** TypeScript's types. The value of a type node is that of something which has the type. */
import { each, readWrapped, type FactsBuilder, type Handler, type Handlers } from '../facts-builder.ts';
import { BUILTIN, derive, either, Space, UNKNOWN, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { describeStatement } from './definitions.ts';
import { findKeyName } from './shape.ts';

const SAME_AS_ARGUMENT = /^(Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit)$/;
const COLLECTIONS = /^((Readonly)?(Array|Set|Map)|WeakMap|Record|(Async)?Iterable(Iterator)?)$/;
const NAMED_TYPE = Space.type | Space.value;

/** `a.b.C` in a type, where `a` may be a namespace or an import. */
function readQualifiedName(node: SyntaxNode | null, builder: FactsBuilder): Value {
  if (!node) return UNKNOWN;
  if (node.children.length === 0) return builder.refer(node, 'read', Space.type);
  return builder.member(node.lastNamedChild, readQualifiedName(node.firstNamedChild, builder));
}

const readGeneric: Handler = (node, builder) => {
  const name = node.childForFieldName('name')?.text ?? '';
  const generic = builder.visitField(node, 'name');
  const values =
    node.childForFieldName('type_arguments')?.namedChildren.map((part) => builder.visit(part)) ?? [];
  if (SAME_AS_ARGUMENT.test(name)) return values[0];
  if (name === 'ReturnType') return derive('call', values[0] ?? UNKNOWN);
  return COLLECTIONS.test(name) ? derive('collection', values.at(-1) ?? UNKNOWN) : generic;
};

const declareTypeName: Handler = (node, builder) => {
  const name = node.firstNamedChild?.type === 'type_identifier' ? node.firstNamedChild : null;
  const values = node.namedChildren.filter((child) => child !== name).map((child) => builder.visit(child));
  if (name)
    builder.declare(name, 'type', {
      space: Space.type,
      type: node.type === 'type_parameter' ? values[0] : undefined,
    });
};

const readInterface: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  const binding = builder.declare(name, 'interface', { space: Space.type });
  const details = { ...describeStatement(node), name: name.text, nameOffset: name.startIndex, binding };
  builder.defineWithScope({ ...details, kind: 'interface' }, 'class', node, (definition, scope) => {
    builder.self = { kind: 'members', scope: builder.scope };
    builder.visitField(node, 'type_parameters');
    const bases = node.childOfType('extends_type_clause')?.namedChildren ?? [];
    definition.bases = bases.map((base) => base.text);
    scope.bases = bases.map((base) => builder.visit(base));
    builder.visitChildren(node.childForFieldName('body'));
  });
};

const readEnum: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  const binding = builder.declare(name, 'enum', { space: NAMED_TYPE });
  const details = { ...describeStatement(node), name: name.text, binding };
  builder.defineWithScope({ ...details, kind: 'enum' }, 'class', node, () => {
    for (const item of node.childForFieldName('body')?.namedChildren ?? []) {
      const key = findKeyName(item.childForFieldName('name') ?? item);
      builder.visitField(item, 'value');
      if (!key) continue;
      const member = builder.declare(key, 'field', { space: NAMED_TYPE });
      builder.define({ name: key.text, kind: 'field', whole: item, binding: member, exported: true });
    }
  });
};

const readNamespace: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (name?.type !== 'identifier') {
    builder.visitField(node, 'body');
    return;
  }
  const binding = builder.declare(name, 'namespace', { space: NAMED_TYPE });
  const details = { ...describeStatement(node), name: name.text, nameOffset: name.startIndex, binding };
  builder.defineWithScope({ ...details, kind: 'namespace' }, 'namespace', node, () =>
    builder.visitChildren(node.childForFieldName('body')),
  );
};

export const typeHandlers: Handlers = {
  ...each<Handler>('type_identifier nested_type_identifier', (node, builder) =>
    derive('instance', readQualifiedName(node, builder)),
  ),
  nested_identifier: readQualifiedName,
  predefined_type: (node) => (/^(any|unknown|object|void|never)$/.test(node.text) ? UNKNOWN : BUILTIN),
  this_type: (_node, builder) => derive('instance', builder.self),
  generic_type: readGeneric,
  array_type: (node, builder) => derive('collection', builder.visit(node.firstNamedChild)),
  ...each<Handler>('union_type intersection_type', (node, builder) =>
    either(node.namedChildren.map((part) => builder.visit(part))),
  ),
  ...each(
    'type_annotation parenthesized_type readonly_type constraint type_query non_null_expression',
    readWrapped,
  ),
  object_type(node, builder) {
    const scope = builder.addScope('class', node);
    builder.within(scope, () => builder.visitChildren(node));
    return { kind: 'members', scope };
  },
  ...each('type_parameter infer_type mapped_type_clause', declareTypeName),
  ...each<Handler>('conditional_type', (node, builder) =>
    builder.inBlock(node, () => builder.visitChildren(node)),
  ),
  index_signature(node, builder) {
    builder.inBlock(node, () => {
      const name = node.childForFieldName('name');
      if (name) builder.declare(name, 'parameter');
      builder.visitChildren(node, 'name');
    });
  },
  // Outside a parameter list these are the labels of a tuple type's elements.
  ...each<Handler>('required_parameter optional_parameter', (node, builder) =>
    builder.visitField(node, 'type'),
  ),
  type_alias_declaration(node, builder) {
    const name = node.childForFieldName('name');
    if (!name) return;
    const binding = builder.declare(name, 'type', { space: Space.type });
    const details = { ...describeStatement(node), name: name.text, binding, kind: 'type' as const };
    const definition = builder.define(details);
    const type = builder.inBlock(node, () => {
      builder.container = { definition, prefix: `${builder.container.prefix}${name.text}.` };
      builder.visitField(node, 'type_parameters');
      return builder.visitField(node, 'value');
    });
    builder.bind(name.text, name.startIndex, 'type', { space: Space.type, type });
  },
  import_alias(node, builder) {
    const value = readQualifiedName(node.lastNamedChild, builder);
    if (node.firstNamedChild) builder.declare(node.firstNamedChild, 'variable', { space: NAMED_TYPE, value });
  },
  interface_declaration: readInterface,
  enum_declaration: readEnum,
  ...each('internal_module module', readNamespace),
};
