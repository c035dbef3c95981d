import {
  each,
  type DefinitionDetails,
  type FactsBuilder,
  type Handler,
  type Handlers,
} from '../facts-builder.ts';
import { derive, NONE, Space, UNKNOWN, type Definition, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { bindPattern, declaring } from './patterns.ts';
import {
  findHolder,
  findKeyName,
  findName,
  FUNCTION_EXPRESSIONS,
  isMethod,
  listParameterNodes,
  nameOf,
  parametersOf,
  unwrap,
} from './shape.ts';

const STATEMENT_WRAPPERS = new Set([
  'export_statement',
  'ambient_declaration',
  'expression_statement',
  'lexical_declaration',
  'variable_declaration',
]);
const DEFINING_EXPRESSIONS = new Set([...FUNCTION_EXPRESSIONS.split(' '), 'class']);

/** The statement that a declaration is all of, with its `export`. */
export function describeStatement(node: SyntaxNode): { whole: SyntaxNode; exported: boolean } {
  const { parent } = node;
  const isAlone = parent?.namedChildren.every((child) => child === node || child.type === 'decorator');
  if (parent && STATEMENT_WRAPPERS.has(parent.type) && isAlone) return describeStatement(parent);
  return {
    whole: node,
    exported:
      node.type === 'export_statement' ||
      (parent?.parent?.type === 'export_statement' && parent.field === 'declaration'),
  };
}

/** TypeScript's grammar puts a method's decorators before it, and JavaScript's inside it. */
function describeDecorators(
  node: SyntaxNode,
  whole: SyntaxNode,
): Pick<DefinitionDetails, 'decorators' | 'start'> {
  const found = [...new Set([whole, node])].flatMap((holder) =>
    holder.children.filter(({ type }) => type === 'decorator'),
  );
  const siblings = node.parent?.type === 'class_body' ? node.parent.children : [];
  for (let at = siblings.indexOf(node) - 1; siblings[at]?.type === 'decorator'; at--) {
    found.unshift(siblings[at] as SyntaxNode);
  }
  if (!found[0]) return {};
  return {
    decorators: found.map(({ text }) => text.slice(1)),
    start: Math.min(found[0].startIndex, whole.startIndex),
  };
}

function describe(node: SyntaxNode, binding: number): Omit<DefinitionDetails, 'kind'> {
  const holder = findHolder(node);
  const { whole, exported } = describeStatement(
    holder ?? (node.parent?.type === 'expression_statement' ? node.parent : node),
  );
  const name = nameOf(node);
  const isPrivate =
    name.startsWith('#') ||
    /private|protected/.test((holder ?? node).childOfType('accessibility_modifier')?.text ?? '');
  return {
    ...describeDecorators(node, whole),
    name,
    nameOffset: (findName(node) ?? node).startIndex,
    whole,
    binding,
    exported: exported || (isMethod(node) && !isPrivate),
  };
}

/** Returns its declared type. */
function declareParameter(node: SyntaxNode, builder: FactsBuilder): Value {
  const isTyped = node.type === 'required_parameter' || node.type === 'optional_parameter';
  const pattern = isTyped ? (node.childForFieldName('pattern') ?? node.childForFieldName('name')) : node;
  const type = isTyped ? builder.visitField(node, 'type') : UNKNOWN;
  if (isTyped) builder.visitChildren(node, 'pattern', 'name', 'type');
  bindPattern(pattern, type, builder, declaring(builder, 'parameter'));
  // `constructor(private name)` declares a field with the same token.
  if (
    pattern?.type === 'identifier' &&
    (node.childOfType('accessibility_modifier') ?? node.childOfType('readonly'))
  ) {
    const parameter = builder.mark(builder.lastName, { shorthand: 'property' });
    if (builder.fieldScope === NONE) return type;
    const options = { scope: builder.fieldScope, receiver: builder.self, value: parameter };
    builder.declare(pattern, 'field', { ...options, memberOnly: true, shorthand: 'property' });
  }
  return type;
}

function readSignature(node: SyntaxNode, builder: FactsBuilder, definition?: Definition): void {
  builder.visitField(node, 'type_parameters');
  const types = listParameterNodes(node)
    .map((parameter) => ({ parameter, type: declareParameter(parameter, builder) }))
    .filter(({ parameter }) => parameter.firstNamedChild?.type !== 'this')
    .map(({ type }) => type);
  if (definition && types.some(({ kind }) => kind !== 'unknown')) definition.parameterTypes = types;
  const returnType = node.childForFieldName('return_type') ?? node.childForFieldName('type');
  const returned = builder.visit(returnType);
  if (definition && returnType)
    Object.assign(definition, { type: returnType.text.replace(/^:\s*/, ''), returns: [returned] });
}

/** An object literal has the members of the type that its place expects. */
export function expect(value: Value, expected: Value | undefined, builder: FactsBuilder): Value {
  const scope = value.kind === 'members' ? builder.facts.scopes[value.scope] : undefined;
  if (scope?.kind === 'class' && scope.definition === NONE && expected && expected.kind !== 'unknown') {
    (scope.bases ??= []).push(expected);
  }
  if (value.kind === 'either') for (const option of value.options) expect(option, expected, builder);
  if (value.kind === 'collection' && expected) expect(value.of, derive('element', expected), builder);
  return value;
}

export function readReturned(node: SyntaxNode | null, builder: FactsBuilder): void {
  const definition = builder.facts.definitions[builder.container.definition];
  const declared = definition?.type === undefined ? undefined : definition.returns?.[0];
  builder.addReturn(expect(builder.visit(node), declared, builder));
}

/** A function that is called with `new` keeps what it assigns to `this` as its members. */
function setThis(node: SyntaxNode, builder: FactsBuilder): void {
  const holder = findHolder(node);
  const isMember = holder?.type === 'pair' || holder?.childForFieldName('left')?.type === 'member_expression';
  if (node.type === 'arrow_function' || isMethod(node) || isMember) return;
  const isConstructor = /^[A-Z]/.test(nameOf(node));
  builder.self = isConstructor ? { kind: 'members', scope: builder.scope } : UNKNOWN;
  builder.fieldScope = isConstructor ? builder.addScope('class', node, { owner: builder.self }) : NONE;
}

function readFunction(node: SyntaxNode, builder: FactsBuilder, binding = NONE): Value {
  const details: DefinitionDetails = {
    ...describe(node, binding),
    ...(node.childOfType('async') && { async: true }),
    ...((node.childOfType('get') ?? node.childOfType('set')) && { accessor: true }),
    kind: isMethod(node) ? 'method' : 'function',
    parameters: parametersOf(node),
  };
  for (const child of node.children) if (child.type === 'decorator') builder.visit(child);
  return builder.defineWithScope(details, 'function', node, (definition) => {
    setThis(node, builder);
    readSignature(node, builder, definition);
    const body = node.childForFieldName('body');
    if (body?.type === 'statement_block') builder.visitChildren(body);
    else if (body) readReturned(body, builder);
  });
}

function readClass(node: SyntaxNode, builder: FactsBuilder, binding = NONE): Value {
  for (const child of node.children) if (child.type === 'decorator') builder.visit(child);
  return builder.defineWithScope(
    { ...describe(node, binding), kind: 'class' },
    'class',
    node,
    (definition, scope) => {
      builder.visitField(node, 'type_parameters');
      const bases = (node.childOfType('class_heritage')?.namedChildren ?? [])
        .flatMap((clause) => (clause.type.endsWith('_clause') ? clause.namedChildren : clause))
        .map((base) => ({ base, value: builder.visit(base) }))
        .filter(({ base }) => base.type !== 'type_arguments');
      definition.bases = bases.map(({ base }) => base.text);
      scope.bases = bases.map(({ value }) => value);
      builder.self = { kind: 'members', scope: builder.scope };
      builder.fieldScope = builder.scope;
      builder.visitChildren(node.childForFieldName('body'));
    },
  );
}

/** The kind of thing that a name is, if `value` is a function or class written in place. */
export function findDefinedKind(value: SyntaxNode | null): 'function' | 'class' | undefined {
  const type = unwrap(value)?.type ?? '';
  if (!DEFINING_EXPRESSIONS.has(type)) return undefined;
  return type === 'class' ? 'class' : 'function';
}

/** Reads a function or class expression. Its own name, if it has one, is seen only inside it. */
export function readDefinedValue(value: SyntaxNode, builder: FactsBuilder, binding = NONE): Value {
  const node = unwrap(value) ?? value;
  for (let outer = node; outer !== value && outer.parent; outer = outer.parent) {
    for (const type of outer.parent.namedChildren.slice(1)) builder.visit(type);
  }
  const read = node.type === 'class' ? readClass : readFunction;
  const name = node.childForFieldName('name');
  if (!name) return read(node, builder, binding);
  return builder.inBlock(node, () => {
    const kind = node.type === 'class' ? 'class' : 'function';
    const own = builder.declare(name, kind, { space: Space.value | Space.type });
    const result = read(node, builder, binding === NONE ? own : binding);
    builder.bind(name.text, name.startIndex, kind, { value: result });
    return result;
  });
}

/** A method or field of the class, interface or object whose members are in `scope`. */
export function readMember(node: SyntaxNode, scope: number, builder: FactsBuilder): void {
  const key =
    node.childForFieldName('name') ?? node.childForFieldName('key') ?? node.childForFieldName('property');
  const name = findKeyName(key);
  const written = node.childForFieldName('value');
  const isFunction = node.type.includes('method');
  if (!name) builder.visit(key);
  const options = { scope, receiver: { kind: 'members', scope }, memberOnly: true } as const;
  const kind = isFunction || findDefinedKind(written) === 'function' ? 'method' : 'field';
  const binding = name ? builder.declare(name, kind, options) : NONE;
  if (isFunction) {
    readFunction(node, builder, binding);
    return;
  }
  for (const child of node.children) if (child.type === 'decorator') builder.visit(child);
  const annotation = node.childForFieldName('type');
  const type = builder.visit(annotation);
  if (written && findDefinedKind(written)) {
    readDefinedValue(written, builder, binding);
    return;
  }
  const value = written ? expect(builder.visit(written), type, builder) : undefined;
  if (!name) return;
  builder.bind(name.text, name.startIndex, kind, { ...options, type, value });
  if (node.type !== 'pair') defineField(node, name.text, binding, builder);
}

/** Only the fields of a named type are listed, and not those of a type written inside a function. */
function defineField(node: SyntaxNode, name: string, binding: number, builder: FactsBuilder): void {
  const container = builder.facts.definitions[builder.container.definition];
  if (!container || container.parameters) return;
  const type = node.childForFieldName('type')?.firstNamedChild?.text;
  builder.define({
    name,
    kind: 'field',
    whole: node,
    binding,
    exported: !name.startsWith('#'),
    ...(type && { type }),
  });
}

const readNamed: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!node.type.includes('class'))
    readFunction(node, builder, name ? builder.declare(name, 'function') : NONE);
  else
    readClass(
      node,
      builder,
      name ? builder.declare(name, 'class', { space: Space.value | Space.type }) : NONE,
    );
};

export const definitionHandlers: Handlers = {
  ...each(
    `function_declaration generator_function_declaration function_signature
     class_declaration abstract_class_declaration`,
    readNamed,
  ),
  ...each<Handler>(`${FUNCTION_EXPRESSIONS} class`, (node, builder) => {
    // `export default function () {}` needs a binding for its importers to resolve to.
    const isExported = node.parent?.type === 'export_statement';
    const kind = node.type === 'class' ? 'class' : 'function';
    const binding = isExported ? builder.bind('default', node.startIndex, kind, { memberOnly: true }) : NONE;
    return readDefinedValue(node, builder, binding);
  }),
  ...each<Handler>(
    `method_definition method_signature abstract_method_signature
     field_definition public_field_definition property_signature`,
    (node, builder) => readMember(node, builder.scope, builder),
  ),
  ...each<Handler>('function_type constructor_type call_signature construct_signature', (node, builder) =>
    builder.inBlock(node, () => readSignature(node, builder)),
  ),
};
