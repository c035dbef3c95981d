import { each, readWrapped, type FactsBuilder, type Handler, type Handlers } from '../facts-builder.ts';
import { BUILTIN, derive, either, NONE, UNKNOWN, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findBindingScope, importHandlers } from './imports.ts';
import { findParameterName, isMethod, parametersOf, TARGET_LISTS } from './shape.ts';
import { findTypingName, readType } from './types.ts';

interface Assigned {
  value?: Value;
  type?: Value;
  /** The assignment, if the target should be listed as a definition. */
  statement?: SyntaxNode;
  scope?: number;
}

/** What the walk of one file has to remember besides its facts. */
interface State {
  /** `scope name` for each `nonlocal`. */
  nonlocals: Set<string>;
  /** The first parameter of each method, by the scope of its class's members. */
  receivers: Map<number, string>;
}

const states = new WeakMap<FactsBuilder, State>();

function stateOf(builder: FactsBuilder): State {
  const state = states.get(builder) ?? { nonlocals: new Set(), receivers: new Map() };
  states.set(builder, state);
  return state;
}

const isPublic = (name: string): boolean => !name.startsWith('_') || name.endsWith('__');

function defineVariable(
  name: SyntaxNode,
  binding: number,
  statement: SyntaxNode,
  builder: FactsBuilder,
): void {
  const bound = builder.facts.bindings[binding];
  if (bound?.offset !== name.startIndex) return;
  const owner = builder.facts.scopes[bound.scope];
  if (owner?.kind !== 'class' && owner?.kind !== 'module') return;
  const parent = builder.facts.definitions[owner.definition];
  const type = statement.childForFieldName('type')?.text;
  builder.define({
    name: name.text,
    qualifiedName: parent ? `${parent.qualifiedName}.${name.text}` : name.text,
    kind: parent ? 'field' : 'variable',
    parent: owner.definition,
    whole: statement,
    binding,
    exported: isPublic(name.text),
    ...(type && { type }),
  });
}

function bindName(name: SyntaxNode, builder: FactsBuilder, assigned: Assigned): void {
  const { value = UNKNOWN, type, statement, scope: wanted = builder.scope } = assigned;
  if (stateOf(builder).nonlocals.has(`${wanted} ${name.text}`))
    return builder.assign(builder.refer(name), value);
  const scope = findBindingScope(name.text, builder, wanted);
  // In a class body, a name that is not yet assigned falls back on the module's: `x = x`.
  const inClass = builder.facts.scopes[scope]?.kind === 'class';
  const visibleFrom = inClass ? (statement ?? name).endIndex : undefined;
  const binding = builder.declare(name, inClass ? 'field' : 'variable', {
    scope,
    value,
    type,
    visibleFrom,
    assigns: true,
  });
  if (statement && scope === builder.scope) defineVariable(name, binding, statement, builder);
}

function bindAttribute(node: SyntaxNode, builder: FactsBuilder, assigned: Assigned): void {
  const object = node.childForFieldName('object');
  const name = node.childForFieldName('attribute');
  const receiver = builder.visit(object);
  const scope = builder.fieldScope;
  if (!name || scope === NONE || object?.text !== stateOf(builder).receivers.get(scope)) {
    builder.member(name, receiver, 'write');
    return;
  }
  const { value = UNKNOWN, type, statement } = assigned;
  const binding = builder.declare(name, 'field', {
    scope,
    receiver,
    value,
    type,
    memberOnly: true,
    assigns: true,
  });
  if (statement) defineVariable(name, binding, statement, builder);
}

function bindTarget(node: SyntaxNode | null, builder: FactsBuilder, assigned: Assigned = {}): void {
  if (!node) return;
  if (node.type === 'identifier') bindName(node, builder, assigned);
  else if (node.type === 'attribute') bindAttribute(node, builder, assigned);
  else if (node.type === 'as_pattern_target') bindTarget(node.firstNamedChild, builder, assigned);
  else if (!TARGET_LISTS.has(node.type)) builder.visit(node);
  else for (const part of node.namedChildren) bindTarget(part, builder, { statement: assigned.statement });
}

/** The strings of `__all__` name things of this module. */
function readAllList(list: SyntaxNode | null, builder: FactsBuilder): void {
  for (const item of list?.namedChildren ?? []) {
    const name = item.type === 'string' ? item.childOfType('string_content') : null;
    if (name)
      builder.facts.exports.push({ name: name.text, value: builder.refer(name), offset: name.startIndex });
  }
}

const readAssignment: Handler = (node, builder) => {
  const left = node.childForFieldName('left');
  const right = node.childForFieldName('right');
  const type = readType(node.childForFieldName('type'), builder);
  const value = builder.visit(right);
  if (builder.scope === 0 && left?.text === '__all__') readAllList(right, builder);
  bindTarget(left, builder, node.type === 'assignment' ? { value, type, statement: node } : {});
  return value;
};

/** Runs `read` where the type parameters of `def f[T]`, `class C[T]` or `type A[T]` are in scope. */
function withTypeParameters(
  list: SyntaxNode | null,
  whole: SyntaxNode,
  builder: FactsBuilder,
  read: () => void,
): void {
  if (!list) return read();
  builder.inBlock(whole, () => {
    for (const parameter of list.namedChildren) {
      const name = findParameterName(parameter);
      if (name) builder.declare(name, 'type');
      const bounded = parameter.firstNamedChild;
      if (bounded?.type === 'constrained_type') builder.visit(bounded.lastNamedChild);
    }
    read();
  });
}

/** Defaults and annotations belong to the scope outside, so this reads them and returns what declares the names. */
function readParameters(node: SyntaxNode, builder: FactsBuilder, receiver?: Value): () => void {
  const parameters = (node.childForFieldName('parameters')?.namedChildren ?? []).map(
    (parameter, position) => {
      const name = findParameterName(parameter);
      const declared = readType(parameter.childForFieldName('type'), builder);
      builder.visitField(parameter, 'value');
      if (name?.parent?.type.endsWith('splat_pattern')) return { name, type: derive('collection', declared) };
      return { name, type: position === 0 && receiver ? receiver : declared };
    },
  );
  return () => {
    builder.names.blindToClasses.add(builder.scope);
    for (const { name, type } of parameters) if (name) builder.declare(name, 'parameter', { type });
  };
}

function describeDecorated(node: SyntaxNode): { whole: SyntaxNode; decorators?: string[] } {
  if (node.parent?.type !== 'decorated_definition') return { whole: node };
  const decorators = node.parent.children.filter((child) => child.type === 'decorator');
  return { whole: node.parent, decorators: decorators.map((child) => child.firstNamedChild?.text ?? '') };
}

function declareDefinition(
  name: SyntaxNode,
  kind: 'function' | 'method' | 'class',
  builder: FactsBuilder,
): number {
  const visibleFrom = builder.scopeKind === 'class' ? name.parent?.endIndex : undefined;
  return builder.declare(name, kind, { scope: findBindingScope(name.text, builder), visibleFrom });
}

const readFunction: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  const kind = isMethod(node) ? 'method' : 'function';
  const decorated = describeDecorated(node);
  const has = (pattern: RegExp): boolean => decorated.decorators?.some((text) => pattern.test(text)) ?? false;
  const hasReceiver = kind === 'method' && !has(/^staticmethod$/);
  const receiver =
    has(/^classmethod$/) || name.text === '__new__' ? builder.self : derive('instance', builder.self);
  const binding = declareDefinition(name, kind, builder);
  const classScope = builder.scope;
  withTypeParameters(node.childForFieldName('type_parameters'), node, builder, () => {
    const declareParameters = readParameters(node, builder, hasReceiver ? receiver : undefined);
    const returnType = node.childForFieldName('return_type');
    const details = {
      ...decorated,
      ...(returnType && { type: returnType.text, returns: [readType(returnType, builder)] }),
      ...(node.childOfType('async') && { async: true as const }),
      ...(has(/(property|\.setter)$/) && { accessor: true as const }),
      name: name.text,
      nameOffset: name.startIndex,
      binding,
      exported: isPublic(name.text),
      parameters: parametersOf(node),
    };
    builder.defineWithScope({ ...details, kind }, 'function', node, () => {
      declareParameters();
      const first = findParameterName(node.childForFieldName('parameters')?.firstNamedChild ?? null);
      if (kind === 'method') builder.fieldScope = hasReceiver && first ? classScope : NONE;
      if (hasReceiver && first) stateOf(builder).receivers.set(classScope, first.text);
      builder.visitField(node, 'body');
    });
  });
};

const readClass: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  if (!name) return;
  const binding = declareDefinition(name, 'class', builder);
  withTypeParameters(node.childForFieldName('type_parameters'), node, builder, () => {
    const written = node.childForFieldName('superclasses')?.namedChildren ?? [];
    const bases = written.flatMap((base) => {
      const value = base.type === 'subscript' ? readType(base, builder) : builder.visit(base);
      return base.type === 'keyword_argument' || base.text === 'object' ? [] : [{ value, text: base.text }];
    });
    const details = { ...describeDecorated(node), name: name.text, nameOffset: name.startIndex, binding };
    const exported = isPublic(name.text);
    builder.defineWithScope({ ...details, kind: 'class', exported }, 'class', node, (definition, scope) => {
      definition.bases = bases.map(({ text }) => text);
      scope.bases = bases.map(({ value }) => value);
      builder.self = { kind: 'members', scope: builder.scope };
      builder.names.blindToClasses.add(builder.scope);
      builder.visitField(node, 'body');
    });
  });
};

const readComprehension: Handler = (node, builder) => {
  const clauses = node.namedChildren.filter((child) => child.field !== 'body');
  const readSource = (clause: SyntaxNode): Value =>
    either(clause.childrenForFieldName('right').map((part) => builder.visit(part)));
  // Only the first iterable is evaluated in the scope outside.
  const firstSource = clauses[0] ? readSource(clauses[0]) : UNKNOWN;
  return builder.inBlock(node, () => {
    builder.names.blindToClasses.add(builder.scope);
    for (const clause of clauses) {
      if (clause.type === 'for_in_clause') {
        const value = derive('element', clause === clauses[0] ? firstSource : readSource(clause));
        bindTarget(clause.childForFieldName('left'), builder, { value });
      } else builder.visit(clause);
    }
    return derive('collection', builder.visitField(node, 'body'));
  });
};

const readCall: Handler = (node, builder) => {
  const target = node.childForFieldName('function');
  const callee = builder.mark(builder.visit(target), { use: 'call' });
  const list = node.childForFieldName('arguments');
  const typing = findTypingName(target, builder);
  for (const argument of list?.type === 'argument_list' ? list.children : [list]) {
    const name = argument?.type === 'keyword_argument' && argument.childForFieldName('name');
    if (name) builder.keyword(name, callee);
    const value = name ? argument.childForFieldName('value') : argument;
    const isType =
      (typing === 'cast' && value === list?.firstNamedChild) ||
      (typing === 'TypeVar' && value !== list?.firstNamedChild);
    if (isType && value?.type === 'string') readType(value, builder);
    else builder.visit(value);
  }
  const isSuper = target?.type === 'identifier' && target.text === 'super';
  return isSuper && builder.self.kind === 'members'
    ? { kind: 'super', scope: builder.self.scope }
    : derive('call', callee);
};

function readDottedName(node: SyntaxNode | null, builder: FactsBuilder): Value {
  const [first, ...rest] = node?.namedChildren ?? [];
  return first ? rest.reduce((value, part) => builder.member(part, value), builder.refer(first)) : UNKNOWN;
}

/** In a `case`, a bare name captures and a dotted one compares. */
function readPattern(node: SyntaxNode, builder: FactsBuilder, matchedClass: Value = UNKNOWN): void {
  const [first, ...rest] = node.namedChildren;
  if (node.type === 'identifier') bindName(node, builder, {});
  else if (node.type === 'dotted_name' && rest.length > 0) readDottedName(node, builder);
  else if (node.type === 'class_pattern') {
    const value = readDottedName(first ?? null, builder);
    for (const part of rest) readPattern(part, builder, value);
  } else if (node.type === 'keyword_pattern') {
    builder.member(first ?? null, matchedClass);
    for (const part of rest) readPattern(part, builder);
  } else for (const part of node.namedChildren) readPattern(part, builder, matchedClass);
}

const readBuiltin: Handler = (node, builder) => {
  builder.visitChildren(node);
  return BUILTIN;
};

export const handlers: Handlers = {
  ...importHandlers,
  identifier: (node, builder) => builder.refer(node),
  attribute: (node, builder) =>
    builder.member(node.childForFieldName('attribute'), builder.visitField(node, 'object')),
  member_type: (node, builder) => builder.member(node.lastNamedChild, builder.visit(node.firstNamedChild)),
  type: (node, builder) => readType(node, builder),
  call: readCall,
  keyword_argument(node, builder) {
    const name = node.childForFieldName('name');
    if (name) builder.keyword(name, UNKNOWN);
    builder.visitField(node, 'value');
  },
  subscript(node, builder) {
    const value = builder.visitField(node, 'value');
    if (
      /^(Union|Optional|List|Type|Sequence|Iterable)$/.test(
        findTypingName(node.firstNamedChild, builder) ?? '',
      )
    )
      for (const part of node.namedChildren.slice(1)) readType(part, builder);
    else builder.visitChildren(node, 'value');
    return node.childOfType('slice') ? value : derive('element', value);
  },
  ...each('assignment augmented_assignment', readAssignment),
  named_expression(node, builder) {
    const value = builder.visitField(node, 'value');
    const scope = builder.findScope(({ kind }) => kind !== 'block');
    bindTarget(node.childForFieldName('name'), builder, { value, scope });
    return value;
  },
  for_statement(node, builder) {
    const value = derive('element', builder.visitField(node, 'right'));
    bindTarget(node.childForFieldName('left'), builder, { value });
    builder.visitChildren(node, 'left', 'right');
  },
  as_pattern(node, builder) {
    const value = builder.visit(node.firstNamedChild);
    const caught = node.parent?.type.startsWith('except');
    bindTarget(node.childForFieldName('alias'), builder, {
      value: caught ? derive('instance', value) : value,
    });
  },
  delete_statement(node, builder) {
    const targets = node.namedChildren.flatMap((child) =>
      child.type === 'expression_list' ? child.namedChildren : child,
    );
    for (const target of targets) builder.mark(builder.visit(target), { use: 'write' });
  },
  case_pattern: (node, builder) => readPattern(node, builder),
  global_statement(node, builder) {
    const names = builder.names.globals.get(builder.scope) ?? new Set();
    for (const name of node.namedChildren) names.add(name.text);
    builder.names.globals.set(builder.scope, names);
    builder.visitChildren(node);
  },
  nonlocal_statement(node, builder) {
    for (const name of node.namedChildren) stateOf(builder).nonlocals.add(`${builder.scope} ${name.text}`);
    builder.visitChildren(node);
  },
  function_definition: readFunction,
  class_definition: readClass,
  lambda(node, builder) {
    const declareParameters = readParameters(node, builder);
    builder.within(builder.addScope('function', node), () => {
      declareParameters();
      builder.visitField(node, 'body');
    });
  },
  type_alias_statement(node, builder) {
    const left = node.firstNamedChild?.firstNamedChild ?? null;
    const name = left?.type === 'generic_type' ? left.firstNamedChild : left;
    // The grammar also takes `type(x).name = value` for an alias.
    if (name?.type !== 'identifier') return builder.visitChildren(node);
    let type = UNKNOWN;
    withTypeParameters(left?.childOfType('type_parameter') ?? null, node, builder, () => {
      type = readType(node.lastNamedChild, builder);
    });
    const binding = builder.declare(name, 'type', { type });
    builder.define({ name: name.text, kind: 'type', whole: node, binding, exported: isPublic(name.text) });
  },
  ...each(
    'list_comprehension set_comprehension dictionary_comprehension generator_expression',
    readComprehension,
  ),
  return_statement: (node, builder) => builder.addReturn(builder.visit(node.firstNamedChild)),
  ...each('parenthesized_expression await', readWrapped),
  boolean_operator: (node, builder) => either(node.namedChildren.map((part) => builder.visit(part))),
  conditional_expression(node, builder) {
    const [chosen = UNKNOWN, , other = UNKNOWN] = node.namedChildren.map((part) => builder.visit(part));
    return either([chosen, other]);
  },
  ...each<Handler>('list set tuple', (node, builder) =>
    derive('collection', node.namedChildren.map((item) => builder.visit(item))[0] ?? UNKNOWN),
  ),
  ...each('string concatenated_string dictionary integer float', readBuiltin),
};
