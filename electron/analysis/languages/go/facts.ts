import {
  each,
  readBlock,
  readWrapped,
  sliceToken,
  type FactsBuilder,
  type Handler,
  type Handlers,
} from '../facts-builder.ts';
import { BUILTIN, derive, NONE, Space, UNKNOWN, type Definition, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findName, findReceiverType, findTypeName, listNames, parametersOf } from './shape.ts';

/** Go has one space of names; fields and methods are told apart by being members. */
const space = Space.any;
const COLLECTION_TYPES = 'slice_type array_type implicit_length_array_type map_type channel_type';

const isExported = (name: string): boolean => /^\p{Lu}/u.test(name);

/** By convention, the last part of the path less a major version or a `go-` prefix. */
function guessPackageName(importPath: string): string {
  const last =
    importPath
      .replace(/[./]v\d+$/, '')
      .split('/')
      .at(-1) ?? '';
  return last.replace(/^go-|[-.]go$/g, '').replaceAll('-', '');
}

const readImport: Handler = (node, builder) => {
  const quoted = node.childForFieldName('path');
  if (!quoted) return;
  const module = sliceToken(quoted, 1, quoted.text.length - 2);
  const alias = node.childForFieldName('name');
  if (alias?.type === 'dot') builder.addImport(node, module, { name: '*' });
  else
    builder.addImport(
      node,
      module,
      {},
      alias?.text === '_' ? undefined : (alias ?? guessPackageName(module.text)),
    );
};

/** Returns the type of each parameter. A signature's names come into view only in the body. */
function declareParameters(list: SyntaxNode | null, builder: FactsBuilder, visibleFrom?: number): Value[] {
  if (list && !list.type.endsWith('parameter_list')) return [builder.visit(list)];
  return (list?.namedChildren ?? []).flatMap((parameter) => {
    const written = builder.visitField(parameter, 'type');
    const type = parameter.type.startsWith('variadic') ? derive('collection', written) : written;
    const kind = list?.type === 'type_parameter_list' ? 'type' : 'parameter';
    const names = listNames(parameter);
    for (const name of names)
      if (name.text !== '_') builder.declare(name, kind, { space, type, visibleFrom });
    return names.length > 0 ? names.map(() => type) : [type];
  });
}

function readSignature(node: SyntaxNode, builder: FactsBuilder): Value[] {
  const visibleFrom = node.childForFieldName('body')?.startIndex ?? node.endIndex;
  declareParameters(node.childForFieldName('type_parameters'), builder);
  declareParameters(node.childForFieldName('parameters'), builder, visibleFrom);
  return declareParameters(node.childForFieldName('result'), builder, visibleFrom);
}

function readFunction(
  node: SyntaxNode,
  builder: FactsBuilder,
  binding = NONE,
  readReceiver?: () => void,
): Value {
  const name = findName(node);
  const details = {
    name: name?.text ?? `<anonymous:${node.line}>`,
    nameOffset: (name ?? node).startIndex,
    kind: node.type.startsWith('method') ? ('method' as const) : ('function' as const),
    exported: isExported(name?.text ?? ''),
    parameters: parametersOf(node),
  };
  return builder.defineWithScope({ ...details, whole: node, binding }, 'function', node, (definition) => {
    readReceiver?.();
    const type = node.childForFieldName('result')?.text;
    const results = readSignature(node, builder);
    if (type)
      Object.assign(definition, {
        type,
        returns: [results.length > 1 ? { kind: 'tuple', items: results } : results[0]],
      });
    builder.visitChildren(node.childForFieldName('body'));
  });
}

const readMethod: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const receiver = node.childForFieldName('receiver')?.firstNamedChild;
  const typeName = findTypeName(findReceiverType(node));
  if (!name || !receiver || !typeName) return builder.visitField(node, 'body');
  const owner = builder.refer(typeName, 'read', space);
  return builder.within(builder.addScope('class', node, { owner }), () => {
    builder.container = { definition: NONE, prefix: `${typeName.text}.` };
    const binding = builder.declare(name, 'method', { space, receiver: owner, memberOnly: true });
    return readFunction(node, builder, binding, () => {
      // In `func (l *List[T])` the arguments declare the type's parameters anew.
      typeName.parent?.childForFieldName('type_arguments')?.walk((part) => {
        if (part.type === 'type_identifier') builder.declare(part, 'type', { space });
      });
      const options = {
        space,
        type: derive('instance', owner),
        visibleFrom: node.childForFieldName('body')?.startIndex,
      };
      for (const self of listNames(receiver)) builder.declare(self, 'parameter', options);
    });
  });
};

/** Reads a struct's fields or an interface's methods into the current scope, and returns what it embeds. */
function readMembers(node: SyntaxNode, builder: FactsBuilder): Value[] {
  const options = { space, receiver: { kind: 'members', scope: builder.scope }, memberOnly: true } as const;
  const isListed = builder.facts.scopes[builder.scope]?.definition !== NONE;
  return (node.childOfType('field_declaration_list') ?? node).namedChildren.flatMap((member) => {
    const names = listNames(member);
    if (member.type === 'method_elem' && names[0]) {
      readFunction(member, builder, builder.declare(names[0], 'method', options));
      return [];
    }
    const written = member.childForFieldName('type') ?? member;
    const type = builder.visit(written);
    for (const name of names) {
      const binding = builder.declare(name, 'field', { ...options, type });
      const exported = isExported(name.text);
      if (isListed)
        builder.define({
          name: name.text,
          kind: 'field',
          whole: member,
          binding,
          exported,
          type: written.text,
        });
    }
    if (names.length > 0) return [];
    // An embedded type is also a field of the same name, so one token is both.
    const embedded = member.type === 'field_declaration' ? findTypeName(written) : null;
    if (embedded)
      builder.bind(embedded.text, embedded.startIndex, 'import', {
        ...options,
        value: type.kind === 'instance' ? type.of : type,
      });
    return [type];
  });
}

/** A declaration of one name is the whole statement; one of a group is its own lines. */
const findWhole = (spec: SyntaxNode): SyntaxNode =>
  spec.parent && !spec.parent.childOfType('(') ? spec.parent : spec;

const readTypeSpec: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const written = node.childForFieldName('type');
  if (!name || !written) return;
  const kinds: Record<string, Definition['kind']> = { struct_type: 'class', interface_type: 'interface' };
  const kind = kinds[written.type] ?? 'type';
  const binding = builder.declare(name, kind, { space });
  const details = { name: name.text, kind, whole: findWhole(node), binding, exported: isExported(name.text) };
  builder.defineWithScope(details, 'class', node, (_definition, scope) => {
    declareParameters(node.childForFieldName('type_parameters'), builder);
    scope.bases = kind === 'type' ? [builder.visit(written)] : readMembers(written, builder);
  });
};

/** The value for each of `count` names: one each, or the results of one call. */
function readValues(list: SyntaxNode | null, count: number, builder: FactsBuilder): Value[] {
  const nodes = list?.type === 'expression_list' ? list.namedChildren : [list];
  const values = nodes.map((node) => builder.visit(node));
  const [only] = values;
  if (!only || values.length >= count || nodes[0]?.type !== 'call_expression') return values;
  return Array.from({ length: count }, (_, position) => ({ kind: 'item', of: only, position }));
}

const readVariables: Handler = (node, builder) => {
  const names = listNames(node);
  const written = node.childForFieldName('type');
  const type = builder.visit(written);
  const values = readValues(node.childForFieldName('value'), names.length, builder);
  const isTopLevel = builder.scope === 0;
  names.forEach((name, index) => {
    if (name.text === '_') return;
    const visibleFrom = isTopLevel ? undefined : node.endIndex;
    const binding = builder.declare(name, 'variable', { space, type, value: values[index], visibleFrom });
    const details = {
      name: name.text,
      whole: findWhole(node),
      binding,
      exported: isExported(name.text),
      type: written?.text,
    };
    if (isTopLevel) builder.define({ ...details, kind: 'variable' });
  });
};

/** Both `=` and `:=`, in a statement, a `range` clause or a `select` case. */
const readAssignment: Handler = (node, builder) => {
  const targets = node.childForFieldName('left')?.namedChildren ?? [];
  const right = node.childForFieldName('right');
  const values =
    node.type === 'range_clause'
      ? [UNKNOWN, derive('element', builder.visit(right))]
      : readValues(right, targets.length, builder);
  targets.forEach((target, index) => {
    const value = values[index] ?? UNKNOWN;
    if (!node.childOfType(':=')) builder.mark(builder.visit(target), { use: 'write' });
    else if (target.text === '_') return;
    else {
      // A variable keeps the type of its first value.
      const isNew = builder.findBinding(target.text) === NONE;
      builder.declare(target, 'variable', {
        space,
        visibleFrom: node.endIndex,
        assigns: true,
        ...(isNew && { value }),
      });
    }
  });
};

function readLiteralValue(body: SyntaxNode | null, type: Value, builder: FactsBuilder): void {
  const readElement = (element: SyntaxNode | null, expected: Value): Value => {
    const inner = element?.type === 'literal_element' ? element.firstNamedChild : element;
    if (inner?.type !== 'literal_value') return builder.visit(inner);
    readLiteralValue(inner, expected, builder);
    return UNKNOWN;
  };
  for (const element of body?.namedChildren ?? []) {
    if (element.type !== 'keyed_element') {
      readElement(element, derive('element', type));
      continue;
    }
    const key = element.firstNamedChild?.firstNamedChild ?? null;
    if (key?.type !== 'identifier' || type.kind === 'collection')
      readElement(element.firstNamedChild, UNKNOWN);
    else builder.member(key, type, 'write');
    readElement(element.lastNamedChild, derive('element', type));
  }
}

const readTypeSwitch: Handler = (node, builder) => {
  builder.inBlock(node, () => {
    builder.visitField(node, 'initializer');
    builder.visitField(node, 'value');
    const alias = node.childForFieldName('alias')?.firstNamedChild;
    const visibleFrom = node.childForFieldName('value')?.endIndex;
    // The name has another type in each case, so none is recorded.
    if (alias) builder.declare(alias, 'variable', { space, visibleFrom });
    builder.visitChildren(node, 'initializer', 'value', 'alias');
  });
};

const readCall: Handler = (node, builder) => {
  const target = node.childForFieldName('function');
  const callee = builder.mark(builder.visit(target), { use: 'call' });
  builder.visitField(node, 'type_arguments');
  const [first = UNKNOWN] =
    node.childForFieldName('arguments')?.namedChildren.map((part) => builder.visit(part)) ?? [];
  if (target?.type === 'identifier' && /^(new|make|append)$/.test(target.text))
    return derive('instance', first);
  return derive('call', callee);
};

export const handlers: Handlers = {
  package_clause(node, builder) {
    builder.facts.package = node.firstNamedChild?.text;
  },
  import_spec: readImport,
  ...each<Handler>('identifier package_identifier', (node, builder) =>
    node.text === '_' ? UNKNOWN : builder.refer(node, 'read', space),
  ),
  type_identifier: (node, builder) => derive('instance', builder.refer(node, 'read', space)),
  qualified_type: (node, builder) =>
    derive('instance', builder.member(node.childForFieldName('name'), builder.visitField(node, 'package'))),
  ...each<Handler>(COLLECTION_TYPES, (node, builder) =>
    derive('collection', node.namedChildren.map((part) => builder.visit(part)).at(-1) ?? UNKNOWN),
  ),
  ...each(
    `pointer_type parenthesized_type generic_type type_elem type_constraint parenthesized_expression
     slice_expression type_conversion_expression type_instantiation_expression`,
    readWrapped,
  ),
  ...each<Handler>('struct_type interface_type', (node, builder) => {
    const bases: Value[] = [];
    const scope = builder.addScope('class', node, { bases });
    bases.push(...builder.within(scope, () => readMembers(node, builder)));
    return node.text === 'interface{}' ? UNKNOWN : derive('instance', { kind: 'members', scope });
  }),
  function_type: (node, builder) => void builder.inBlock(node, () => readSignature(node, builder)),
  ...each('type_spec type_alias', readTypeSpec),
  function_declaration(node, builder) {
    const name = node.childForFieldName('name');
    // A package can have any number of `init` functions, and none can be referred to.
    const options = name?.text === 'init' ? ({ space, shadows: true, memberOnly: true } as const) : { space };
    readFunction(node, builder, name ? builder.declare(name, 'function', options) : NONE);
  },
  method_declaration: readMethod,
  func_literal: (node, builder) => readFunction(node, builder),
  ...each('var_spec const_spec', readVariables),
  ...each('short_var_declaration assignment_statement range_clause receive_statement', readAssignment),
  ...each(
    `block if_statement for_statement expression_switch_statement select_statement
     expression_case type_case communication_case default_case`,
    readBlock,
  ),
  type_switch_statement: readTypeSwitch,
  selector_expression: (node, builder) =>
    builder.member(node.childForFieldName('field'), builder.visitField(node, 'operand')),
  call_expression: readCall,
  composite_literal(node, builder) {
    const type = builder.visitField(node, 'type');
    readLiteralValue(node.childForFieldName('body'), type, builder);
    return type;
  },
  index_expression(node, builder) {
    builder.visitField(node, 'index');
    return derive('element', builder.visitField(node, 'operand'));
  },
  type_assertion_expression(node, builder) {
    builder.visitField(node, 'operand');
    return builder.visitField(node, 'type');
  },
  unary_expression(node, builder) {
    const value = builder.visitField(node, 'operand');
    return node.childOfType('<-') ? derive('element', value) : value;
  },
  ...each<Handler>('interpreted_string_literal raw_string_literal int_literal', () => BUILTIN),
};
