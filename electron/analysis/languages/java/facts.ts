import {
  each,
  ignore,
  readBlock,
  readWrapped,
  type FactsBuilder,
  type Handler,
  type Handlers,
} from '../facts-builder.ts';
import {
  BUILTIN,
  derive,
  either,
  NONE,
  Space,
  UNKNOWN,
  type Binding,
  type Definition,
  type Value,
} from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import {
  findParameterName,
  findParameterType,
  METHOD_DECLARATIONS,
  parametersOf,
  TYPE_DECLARATIONS,
} from './shape.ts';

const COLLECTIONS = /(List|Set|Map|Queue|Deque|Collection|Iterable|Iterator|Stream|Optional)$/;
const TAKES_ELEMENT = /^(get|getOrDefault|next|peek|poll|pop|remove|orElse|orElseThrow)$/;
const KEEPS_ELEMENTS = /^(values|iterator|stream|filter|sorted|findFirst)$/;
const KINDS: Record<string, Definition['kind']> = {
  interface_declaration: 'interface',
  annotation_type_declaration: 'interface',
  enum_declaration: 'enum',
};
const VALUE_OR_TYPE = Space.value | Space.type;

/** What is being switched on, by the body of the `switch`. */
const subjects = new WeakMap<SyntaxNode, Value>();

function listSegments(node: SyntaxNode): SyntaxNode[] {
  return node.type.startsWith('scoped_') ? node.namedChildren.flatMap(listSegments) : [node];
}

/** The grammar does not say where a package's name ends; by convention it is at the first capital. */
function countPackageSegments(segments: SyntaxNode[]): number {
  const firstType = segments.findIndex(({ text }) => /^[A-Z]/.test(text));
  return firstType < 0 ? segments.length : firstType;
}

const joinSegments = (segments: SyntaxNode[]): string => segments.map(({ text }) => text).join('.');

function readQualified(segments: SyntaxNode[], packageLength: number, builder: FactsBuilder): Value {
  const [first, ...rest] = segments;
  if (!first) return UNKNOWN;
  const member = (value: Value, segment: SyntaxNode): Value =>
    segment.type.endsWith('identifier')
      ? builder.member(segment, value, 'read', Space.type)
      : builder.visit(segment);
  if (packageLength > 0) {
    const module = joinSegments(segments.slice(0, packageLength));
    return segments.slice(packageLength).reduce(member, { kind: 'module', module });
  }
  return rest.reduce(
    member,
    first.children.length > 0 ? builder.visit(first) : builder.refer(first, 'read', Space.type),
  );
}

function readTypeName(node: SyntaxNode, builder: FactsBuilder): Value {
  const segments = listSegments(node);
  return readQualified(segments, Math.min(countPackageSegments(segments), segments.length - 1), builder);
}

const readImport: Handler = (node, builder) => {
  const written = node.firstNamedChild;
  if (!written) return;
  const segments = listSegments(written);
  const local = node.childOfType('asterisk') ? undefined : segments.pop();
  const from = readQualified(segments, countPackageSegments(segments), builder);
  const module = { text: joinSegments(segments), startIndex: written.startIndex };
  const space = node.childOfType('static') ? Space.any : Space.type;
  builder.addImport(node, module, { name: local?.text ?? '*', from }, local, { space, shorthand: 'import' });
};

function describe(
  node: SyntaxNode,
  name: SyntaxNode,
): Pick<Definition, 'name' | 'nameOffset' | 'exported' | 'decorators'> {
  const modifiers = node.childOfType('modifiers');
  const decorators = modifiers?.namedChildren.map(({ text }) => text.slice(1));
  return {
    name: name.text,
    nameOffset: name.startIndex,
    exported:
      Boolean(modifiers?.childOfType('public') ?? modifiers?.childOfType('protected')) ||
      node.parent?.type === 'interface_body',
    ...(decorators?.length && { decorators }),
  };
}

function declareParameters(list: SyntaxNode | null, kind: Binding['kind'], builder: FactsBuilder): void {
  for (const parameter of list?.type === 'identifier' ? [list] : (list?.namedChildren ?? [])) {
    const name = findParameterName(parameter);
    builder.visit(parameter.childOfType('modifiers'));
    const type = builder.visit(findParameterType(parameter));
    // A record's component is both a field and the method that reads it.
    const space = kind === 'field' ? Space.value | Space.method : Space.value;
    if (name)
      builder.declare(name, kind, {
        space,
        type: parameter.type === 'spread_parameter' ? derive('collection', type) : type,
      });
  }
}

const readTypeDeclaration: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  builder.visit(node.childOfType('modifiers'));
  const kind = KINDS[node.type] ?? 'class';
  const binding = builder.declare(name, kind, { space: Space.type });
  builder.inBlock(node, () => {
    builder.visitField(node, 'type_parameters');
    builder.visit(node.childOfType('permits'));
    const written = ['superclass', 'super_interfaces', 'extends_interfaces']
      .flatMap((type) => node.childOfType(type)?.namedChildren ?? [])
      .flatMap((child) => (child.type === 'type_list' ? child.namedChildren : child));
    const bases = written.map((base) => builder.visit(base));
    builder.defineWithScope(
      { ...describe(node, name), kind, whole: node, binding },
      'class',
      node,
      (definition, scope) => {
        definition.bases = written.map(({ text }) => text);
        scope.bases = bases;
        builder.self = { kind: 'members', scope: builder.scope };
        declareParameters(node.childForFieldName('parameters'), 'field', builder);
        builder.visitChildren(node.childForFieldName('body'));
      },
    );
  });
};

function readAnonymousClass(body: SyntaxNode, base: Value, builder: FactsBuilder): Value {
  const scope = builder.addScope('class', body, { bases: [base] });
  builder.within(scope, () => {
    builder.self = { kind: 'members', scope };
    builder.visitChildren(body);
  });
  return derive('instance', { kind: 'members', scope });
}

const readMethod: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  builder.visit(node.childOfType('modifiers'));
  // A constructor has no name of its own: it spells its class's.
  const isConstructor = node.type.includes('constructor');
  if (isConstructor) builder.refer(name, 'read', Space.type);
  const binding = isConstructor ? NONE : builder.declare(name, 'method', { space: Space.method });
  const details = { ...describe(node, name), whole: node, binding, parameters: parametersOf(node) };
  builder.defineWithScope({ ...details, kind: 'method' }, 'function', node, (definition) => {
    builder.visitField(node, 'type_parameters');
    const type = node.childForFieldName('type');
    if (type) Object.assign(definition, { type: type.text, returns: [builder.visit(type)] });
    declareParameters(node.childForFieldName('parameters'), 'parameter', builder);
    builder.visit(node.childOfType('throws'));
    builder.visitField(node, 'value');
    builder.visitChildren(node.childForFieldName('body'));
  });
};

const readVariables: Handler = (node, builder) => {
  builder.visit(node.childOfType('modifiers'));
  const written = node.childForFieldName('type');
  const type = builder.visit(written);
  const isField = node.type !== 'local_variable_declaration';
  for (const declarator of node.childrenForFieldName('declarator')) {
    const name = declarator.childForFieldName('name');
    const value = builder.visitField(declarator, 'value');
    if (!name) continue;
    const known = {
      type: declarator.childForFieldName('dimensions') ? derive('collection', type) : type,
      value,
    };
    if (isField) {
      const binding = builder.declare(name, 'field', known);
      builder.define({ ...describe(node, name), kind: 'field', whole: node, binding, type: written?.text });
    } else builder.declare(name, 'variable', { ...known, visibleFrom: name.startIndex });
  }
};

function declareLocal(name: SyntaxNode | null, type: Value, builder: FactsBuilder, value?: Value): void {
  if (name) builder.declare(name, 'variable', { type, value, visibleFrom: name.startIndex, shadows: true });
}

/** The `x` of `x.name` can be a variable or a class. */
function readReceiver(node: SyntaxNode | null, builder: FactsBuilder): Value {
  return node?.type === 'identifier' ? builder.refer(node, 'read', VALUE_OR_TYPE) : builder.visit(node);
}

const readInvocation: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const object = node.childForFieldName('object');
  const receiver = readReceiver(object, builder);
  const callee =
    object || !name
      ? builder.member(name, receiver, 'call', Space.method)
      : builder.refer(name, 'call', Space.method);
  builder.visitChildren(node, 'object', 'name');
  const result = derive('call', callee);
  if (KEEPS_ELEMENTS.test(name?.text ?? ''))
    return either([result, derive('collection', derive('element', receiver))]);
  return TAKES_ELEMENT.test(name?.text ?? '') ? either([result, derive('element', receiver)]) : result;
};

const readFieldAccess: Handler = (node, builder) => {
  const object = node.childForFieldName('object');
  const field = node.childForFieldName('field');
  const receiver = readReceiver(object, builder);
  if (field?.type === 'this') return derive('instance', receiver);
  const couldBePackage = /^[A-Z][a-z]/.test(field?.text ?? '') && /^[a-z][\w.]*$/.test(object?.text ?? '');
  const options: Value[] = couldBePackage
    ? [receiver, { kind: 'module', module: object?.text ?? '' }]
    : [receiver];
  return builder.member(field, either(options), 'read', VALUE_OR_TYPE);
};

const readAnnotation: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const type = name ? readTypeName(name, builder) : UNKNOWN;
  for (const argument of node.childForFieldName('arguments')?.namedChildren ?? []) {
    if (argument.type === 'element_value_pair') builder.member(argument.childForFieldName('key'), type);
    builder.visit(argument.type === 'element_value_pair' ? argument.childForFieldName('value') : argument);
  }
};

export const handlers: Handlers = {
  package_declaration(node, builder) {
    builder.facts.package = node.lastNamedChild?.text;
  },
  import_declaration: readImport,
  ...each('module_declaration break_statement continue_statement', ignore),
  labeled_statement: (node, builder) => builder.visit(node.lastNamedChild),
  identifier: (node, builder) => builder.refer(node),
  ...each<Handler>('type_identifier scoped_type_identifier', (node, builder) =>
    node.text === 'var' ? UNKNOWN : derive('instance', readTypeName(node, builder)),
  ),
  generic_type(node, builder) {
    const generic = builder.visit(node.firstNamedChild);
    const values = node.childOfType('type_arguments')?.namedChildren.map((part) => builder.visit(part)) ?? [];
    const isCollection = COLLECTIONS.test(node.firstNamedChild?.text ?? '');
    return isCollection ? either([generic, derive('collection', values.at(-1) ?? UNKNOWN)]) : generic;
  },
  array_type: (node, builder) => derive('collection', builder.visitField(node, 'element')),
  ...each<Handler>('wildcard type_bound catch_type annotated_type', (node, builder) =>
    either(node.namedChildren.map((part) => builder.visit(part))),
  ),
  type_parameter(node, builder) {
    const name = node.childOfType('type_identifier');
    if (name)
      builder.declare(name, 'type', {
        space: Space.type,
        type: builder.visit(node.childOfType('type_bound')),
      });
  },
  ...each('annotation marker_annotation', readAnnotation),
  ...each(TYPE_DECLARATIONS, readTypeDeclaration),
  ...each(`${METHOD_DECLARATIONS} annotation_type_element_declaration`, readMethod),
  ...each('field_declaration constant_declaration local_variable_declaration', readVariables),
  enum_constant(node, builder) {
    const name = node.childForFieldName('name');
    const body = node.childForFieldName('body');
    builder.visitChildren(node, 'name', 'body');
    if (!name) return;
    const binding = builder.declare(name, 'field', { type: derive('instance', builder.self) });
    builder.define({ name: name.text, kind: 'field', whole: node, binding, exported: true });
    if (body) readAnonymousClass(body, builder.self, builder);
  },
  ...each(
    'block for_statement switch_block switch_rule catch_clause try_with_resources_statement',
    readBlock,
  ),
  switch_label(node, builder) {
    // A bare name here may be a constant of the enum being switched on, which no scope holds.
    for (const child of node.namedChildren) {
      const value = builder.visit(child);
      if (child.type === 'identifier')
        builder.mark(value, { receiver: subjects.get(node.parent?.parent ?? node) });
    }
  },
  switch_expression(node, builder) {
    const body = node.childForFieldName('body');
    subjects.set(body ?? node, builder.visitField(node, 'condition'));
    builder.visit(body);
  },
  enhanced_for_statement(node, builder) {
    const source = builder.visitField(node, 'value');
    builder.inBlock(node, () => {
      declareLocal(
        node.childForFieldName('name'),
        builder.visitField(node, 'type'),
        builder,
        derive('element', source),
      );
      builder.visitChildren(node, 'name', 'type', 'value');
    });
  },
  catch_formal_parameter: (node, builder) =>
    declareLocal(node.childForFieldName('name'), builder.visit(node.childOfType('catch_type')), builder),
  resource(node, builder) {
    const name = node.childForFieldName('name');
    if (!name) return builder.visitChildren(node);
    return declareLocal(name, builder.visitField(node, 'type'), builder, builder.visitField(node, 'value'));
  },
  instanceof_expression(node, builder) {
    builder.visitChildren(node, 'name', 'right');
    declareLocal(node.childForFieldName('name'), builder.visitField(node, 'right'), builder);
  },
  ...each<Handler>('type_pattern record_pattern_component', (node, builder) =>
    declareLocal(node.childOfType('identifier'), builder.visit(node.firstNamedChild), builder),
  ),
  record_pattern(node, builder) {
    if (node.firstNamedChild) readTypeName(node.firstNamedChild, builder);
    builder.visit(node.lastNamedChild);
  },
  lambda_expression(node, builder) {
    builder.within(builder.addScope('function', node), () => {
      declareParameters(node.childForFieldName('parameters'), 'parameter', builder);
      builder.visitField(node, 'body');
    });
  },
  method_invocation: readInvocation,
  method_reference(node, builder) {
    const receiver = readReceiver(node.firstNamedChild, builder);
    const name = node.children.at(-1);
    if (name?.type === 'identifier') builder.member(name, receiver, 'read', Space.method);
  },
  field_access: readFieldAccess,
  object_creation_expression(node, builder) {
    const type = builder.visitField(node, 'type');
    if (type.kind === 'instance') builder.mark(type.of, { use: 'call' });
    const body = node.childOfType('class_body');
    for (const child of node.children) if (child !== body && child.field !== 'type') builder.visit(child);
    return body ? readAnonymousClass(body, type, builder) : type;
  },
  assignment_expression: (node, builder) =>
    builder.assign(builder.visitField(node, 'left'), builder.visitField(node, 'right')),
  cast_expression(node, builder) {
    builder.visitField(node, 'value');
    return either(node.childrenForFieldName('type').map((type) => builder.visit(type)));
  },
  array_access(node, builder) {
    builder.visitField(node, 'index');
    return derive('element', builder.visitField(node, 'array'));
  },
  ternary_expression: (node, builder) =>
    either(node.namedChildren.map((part) => builder.visit(part)).slice(1)),
  parenthesized_expression: readWrapped,
  this: (_node, builder) => derive('instance', builder.self),
  super: (_node, { self }) => (self.kind === 'members' ? { kind: 'super', scope: self.scope } : UNKNOWN),
  ...each<Handler>('string_literal class_literal', (node, builder) => {
    builder.visitChildren(node);
    return BUILTIN;
  }),
};
