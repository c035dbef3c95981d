import {
  each,
  type DefinitionDetails,
  type FactsBuilder,
  type Handler,
  type Handlers,
} from '../facts-builder.ts';
import { Space, type Definition, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { bindPattern } from './patterns.ts';
import { findTypeName, isMethod, parametersOf } from './shape.ts';

/** Attributes are siblings of their item in this grammar. */
function listAttributes(node: SyntaxNode): SyntaxNode[] {
  const siblings = node.parent?.children ?? [];
  const found: SyntaxNode[] = [];
  for (let at = siblings.indexOf(node) - 1; at >= 0; at--) {
    const sibling = siblings[at] as SyntaxNode;
    if (sibling.type === 'attribute_item') found.unshift(sibling);
    else if (!sibling.isComment) break;
  }
  return found;
}

/** Declares an item, and describes it. The items of an `impl`, trait, struct or enum are reached by path only. */
function declareItem(
  node: SyntaxNode,
  kind: Definition['kind'],
  space: number,
  builder: FactsBuilder,
  type?: Value,
): DefinitionDetails {
  const name = node.childForFieldName('name') ?? node;
  const member = builder.scopeKind === 'class' ? ({ memberOnly: true, receiver: builder.self } as const) : {};
  const binding = builder.declare(name, kind, { space, type, ...member });
  const attributes = listAttributes(node);
  return {
    name: name.text,
    nameOffset: name.startIndex,
    kind,
    whole: node,
    binding,
    exported: node.childOfType('visibility_modifier') !== null,
    ...(attributes[0] && {
      start: attributes[0].startIndex,
      decorators: attributes.map(({ text }) => text.slice(2, -1)),
    }),
  };
}

function readGenerics(node: SyntaxNode, builder: FactsBuilder): void {
  for (const parameter of node.childForFieldName('type_parameters')?.namedChildren ?? []) {
    const name = parameter.childForFieldName('name') ?? parameter.childForFieldName('left') ?? parameter;
    const bounds = builder.visitField(parameter, 'bounds');
    builder.visitChildren(parameter, 'name', 'left', 'bounds');
    if (name.type === 'identifier') builder.declare(name, 'variable', { space: Space.value | Space.type });
    if (name.type === 'type_identifier') builder.declare(name, 'type', { space: Space.type, type: bounds });
  }
  builder.visit(node.childOfType('where_clause'));
}

const readFunction: Handler = (node, builder) => {
  const details = isMethod(node)
    ? declareItem(node, 'method', Space.method, builder)
    : declareItem(node, 'function', Space.value, builder);
  const isAsync = node.childOfType('function_modifiers')?.childOfType('async');
  builder.defineWithScope(
    { ...details, parameters: parametersOf(node), ...(isAsync && { async: true }) },
    'function',
    node,
    (definition) => {
      readGenerics(node, builder);
      for (const parameter of node.childForFieldName('parameters')?.namedChildren ?? []) {
        const type = builder.visitField(parameter, 'type');
        bindPattern(
          parameter.childForFieldName('pattern'),
          type,
          { kind: 'parameter', visibleFrom: parameter.endIndex },
          builder,
        );
      }
      const returnType = node.childForFieldName('return_type');
      if (returnType)
        Object.assign(definition, { type: returnType.text, returns: [builder.visit(returnType)] });
      builder.visitField(node, 'body');
    },
  );
};

const KINDS: Record<string, Definition['kind']> = {
  enum_item: 'enum',
  trait_item: 'interface',
  enum_variant: 'field',
};

const readTypeItem: Handler = (node, builder) => {
  // A tuple or unit struct, and a variant, are also values: their constructors.
  const isValue =
    node.type === 'enum_variant' ||
    (node.type === 'struct_item' && !node.childOfType('field_declaration_list'));
  const details = declareItem(
    node,
    KINDS[node.type] ?? 'class',
    isValue ? Space.type | Space.value : Space.type,
    builder,
  );
  const outer = builder.self;
  builder.defineWithScope(details, 'class', node, (_definition, scope) => {
    if (node.type === 'enum_variant') scope.bases = [outer];
    else builder.self = { kind: 'members', scope: builder.scope };
    readGenerics(node, builder);
    if (node.type === 'trait_item') scope.bases = [builder.visitField(node, 'bounds')];
    builder.visitField(node, 'value');
    builder.visitChildren(node.childForFieldName('body'));
  });
};

const readImpl: Handler = (node, builder) => {
  builder.inBlock(node, () => {
    readGenerics(node, builder);
    const owner = builder.visitField(node, 'type');
    const bases = node.childForFieldName('trait') ? [builder.visitField(node, 'trait')] : [];
    builder.within(builder.addScope('class', node, { owner, bases }), () => {
      builder.self = { kind: 'members', scope: builder.scope };
      builder.container = {
        ...builder.container,
        prefix: `${builder.container.prefix}${findTypeName(node)}.`,
      };
      builder.visitChildren(node.childForFieldName('body'));
    });
  });
};

const readModule: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const body = node.childForFieldName('body');
  if (body) {
    builder.defineWithScope(declareItem(node, 'namespace', Space.type, builder), 'namespace', node, () =>
      builder.visitChildren(body),
    );
  } else if (name) {
    const attribute = listAttributes(node).find(({ text }) => text.startsWith('#[path'));
    const chosen = attribute?.firstNamedChild?.childForFieldName('value')?.text.slice(1, -1);
    const module = chosen ?? `./${builder.container.prefix.replaceAll('.', '/')}${name.text}`;
    builder.addImport(node, name, { module }, name, { space: Space.type, shorthand: 'import' });
  }
};

/** A field, a constant or a static. */
const readTyped: Handler = (node, builder) => {
  const written = node.childForFieldName('type');
  const kind = builder.scopeKind === 'class' ? 'field' : 'variable';
  const details = declareItem(node, kind, Space.value, builder, builder.visit(written));
  builder.define({ ...details, type: written?.text });
  builder.visitField(node, 'value');
};

export const itemHandlers: Handlers = {
  ...each('function_item function_signature_item', readFunction),
  ...each('struct_item union_item enum_item enum_variant trait_item', readTypeItem),
  ...each('field_declaration const_item static_item', readTyped),
  ...each<Handler>('type_item associated_type', (node, builder) => {
    const type = builder.inBlock(node, () => {
      readGenerics(node, builder);
      return builder.visit(node.childForFieldName('type') ?? node.childForFieldName('bounds'));
    });
    builder.define(declareItem(node, 'type', Space.type, builder, type));
  }),
  impl_item: readImpl,
  mod_item: readModule,
};
