import {
  each,
  readBlock,
  readWrapped,
  type FactsBuilder,
  type Handler,
  type Handlers,
} from '../facts-builder.ts';
import { BUILTIN, derive, either, NONE, Space, UNKNOWN, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import {
  definitionHandlers,
  describeStatement,
  expect,
  findDefinedKind,
  readDefinedValue,
  readMember,
  readReturned,
} from './definitions.ts';
import { addExport, findLoadedModule, importHandlers, readRequire } from './imports.ts';
import { assigning, bindPattern, declaring } from './patterns.ts';
import { findKeyName } from './shape.ts';
import { typeHandlers } from './types.ts';

const THIS_MODULE: Value = { kind: 'module', module: '' };
const TAKES_ELEMENT = /^(at|find|findLast|get|pop|shift)$/;
const KEEPS_ELEMENTS = /^(filter|slice|sort|toSorted|reverse|toReversed|concat|values)$/;
const VISITS_ELEMENTS = /^(forEach|map|flatMap|filter|find|findLast|findIndex|some|every|sort|toSorted)$/;

const isModuleExports = (node: SyntaxNode | null): boolean =>
  node?.type === 'member_expression' &&
  node.endIndex - node.startIndex === 14 &&
  node.text === 'module.exports';
const isExportsObject = (node: SyntaxNode | null): boolean =>
  isModuleExports(node) || (node?.type === 'identifier' && node.text === 'exports');

/** `var` belongs to the function; `let` and `const` to the block. */
function findDeclarationScope(isVar: boolean, builder: FactsBuilder): number {
  return isVar ? builder.findScope(({ kind }) => kind !== 'block') : builder.scope;
}

const readDeclarator: Handler = (node, builder) => {
  const scope = findDeclarationScope(node.parent?.type === 'variable_declaration', builder);
  const statement = describeStatement(node);
  if (readRequire(node, statement.whole, scope, builder)) return;
  const target = node.childForFieldName('name');
  const written = node.childForFieldName('value');
  const annotation = node.childForFieldName('type');
  const type = builder.visit(annotation);
  const definedKind = findDefinedKind(written);
  if (written && definedKind && target?.type === 'identifier') {
    readDefinedValue(written, builder, builder.declare(target, definedKind, { scope }));
    return;
  }
  const value = expect(builder.visit(written), type, builder);
  const isListed =
    builder.facts.scopes[scope]?.kind === 'module' || builder.facts.scopes[scope]?.kind === 'namespace';
  bindPattern(target, type.kind === 'unknown' ? value : type, builder, (name, part) => {
    const known = name === target && annotation ? { type, value } : { value: written ? part : undefined };
    const binding = builder.declare(name, 'variable', { scope, ...known });
    const declared = annotation?.firstNamedChild?.text;
    if (isListed) {
      builder.define({
        ...statement,
        name: name.text,
        kind: 'variable',
        binding,
        ...(declared && { type: declared }),
      });
    }
    return builder.lastName;
  });
};

/** `module.exports = {a, b: c}` passes those names on, as `export {a, c as b}` would. */
function readExportedName(property: SyntaxNode, builder: FactsBuilder): boolean {
  const key = findKeyName(property.childForFieldName('key') ?? property);
  const local = property.childForFieldName('value') ?? property;
  if (!key || !local.type.endsWith('identifier')) return false;
  const value = builder.refer(local);
  if (key === local) builder.mark(value, { shorthand: 'export' });
  else builder.imported(key, value);
  addExport(key.text, value, key, builder);
  return true;
}

const readObject: Handler = (node, builder) => {
  const scope = builder.addScope('class', node);
  const self: Value = { kind: 'members', scope };
  const isExported =
    node.field === 'right' && isModuleExports(node.parent?.childForFieldName('left') ?? null);
  for (const property of node.namedChildren) {
    if (isExported && readExportedName(property, builder)) continue;
    if (property.type === 'shorthand_property_identifier') {
      const value = builder.mark(builder.refer(property), { shorthand: 'property' });
      builder.declare(property, 'field', {
        scope,
        receiver: self,
        value,
        memberOnly: true,
        shorthand: 'property',
      });
    } else if (property.type === 'spread_element')
      expect(self, builder.visit(property.firstNamedChild), builder);
    else {
      const hasOwnThis =
        property.type === 'method_definition' || property.lastNamedChild?.type === 'function_expression';
      builder.within(builder.scope, () => {
        if (hasOwnThis) Object.assign(builder, { self, fieldScope: scope });
        readMember(property, scope, builder);
      });
    }
  }
  return self;
};

/** `object.name = function () {}` and `exports.name = value` add a member from outside. */
function readAddedMember(node: SyntaxNode, name: SyntaxNode, owner: Value, builder: FactsBuilder): Value {
  const written = node.childForFieldName('right');
  const scope = builder.addScope('class', node, { owner });
  const kind = findDefinedKind(written);
  const binding = builder.declare(name, kind ?? 'variable', { scope, receiver: owner, memberOnly: true });
  if (owner === THIS_MODULE) addExport(name.text, builder.lastName, name, builder);
  if (written && kind) {
    return builder.within(builder.scope, () => {
      if (written.type !== 'arrow_function') Object.assign(builder, { self: owner, fieldScope: NONE });
      return readDefinedValue(written, builder, binding);
    });
  }
  const value = builder.visit(written);
  builder.bind(name.text, name.startIndex, 'variable', { scope, value, memberOnly: true });
  builder.define({ ...describeStatement(node), name: name.text, kind: 'variable', binding, exported: true });
  return value;
}

function readModuleExports(node: SyntaxNode, written: SyntaxNode, builder: FactsBuilder): Value {
  const kind = findDefinedKind(written);
  const isUnnamed = kind && !written.childForFieldName('name');
  const binding = isUnnamed ? builder.bind('default', node.startIndex, kind, { memberOnly: true }) : NONE;
  const value = kind ? readDefinedValue(written, builder, binding) : builder.visit(written);
  addExport('=', value, node, builder);
  return value;
}

function readMemberAssignment(
  node: SyntaxNode,
  left: SyntaxNode,
  right: SyntaxNode,
  builder: FactsBuilder,
): Value {
  const object = left.childForFieldName('object');
  const name = left.childForFieldName('property');
  const owner = builder.visit(object);
  if (!name) return builder.visit(right);
  if (isExportsObject(object)) {
    if (right.type !== 'identifier') return readAddedMember(node, name, THIS_MODULE, builder);
    const value = builder.imported(name, builder.refer(right));
    addExport(name.text, value, name, builder);
    return value;
  }
  const scope = builder.fieldScope;
  if (object?.type === 'this' && scope !== NONE) {
    const options = { scope, receiver: owner, memberOnly: true, assigns: true } as const;
    const binding = builder.declare(name, 'field', options);
    const value = findDefinedKind(right) ? readDefinedValue(right, builder, binding) : builder.visit(right);
    builder.bind(name.text, name.startIndex, 'field', { ...options, value });
    return value;
  }
  const isTopLevel = builder.findScope(({ kind }) => kind === 'function') === 0;
  const addsMember = isTopLevel || object?.text.endsWith('.prototype');
  if (findDefinedKind(right) && addsMember) return readAddedMember(node, name, owner, builder);
  const value = expect(builder.visit(right), builder.member(name, owner, 'write'), builder);
  if (name.text === 'prototype') builder.addScope('class', node, { owner, bases: [value] });
  return value;
}

const readAssignment: Handler = (node, builder) => {
  const left = node.childForFieldName('left');
  const right = node.childForFieldName('right');
  if (right && isModuleExports(left)) return readModuleExports(node, right, builder);
  if (right && left?.type === 'member_expression') return readMemberAssignment(node, left, right, builder);
  const value = builder.visit(right);
  bindPattern(left, value, builder, assigning(builder));
  return value;
};

/** Gives the first parameter of a callback, if it has no type, the value that it will be called with. */
function passToCallback(
  callback: Value | undefined,
  value: Value,
  firstBinding: number,
  builder: FactsBuilder,
): void {
  if (callback?.kind !== 'members' || value.kind === 'unknown') return;
  const [first] =
    builder.facts.definitions[builder.facts.scopes[callback.scope]?.definition ?? NONE]?.parameters ?? [];
  const index = first ? builder.findBinding(first.name, callback.scope) : NONE;
  const binding = index >= firstBinding ? builder.facts.bindings[index] : undefined;
  if (binding) binding.values ??= [value];
}

const readCall: Handler = (node, builder) => {
  const module = findLoadedModule(node);
  if (module) return builder.addImport(node, module, node.childOfType('import') ? { deferred: true } : {});
  const target = node.childForFieldName('function') ?? node.childForFieldName('constructor');
  const callee = builder.mark(builder.visit(target), { use: 'call' });
  builder.visitField(node, 'type_arguments');
  const firstBinding = builder.facts.bindings.length;
  const list = node.childForFieldName('arguments');
  const values = (list?.type === 'arguments' ? list.namedChildren : [list]).map((argument, position) =>
    expect(builder.visit(argument), { kind: 'argument', of: callee, position }, builder),
  );
  if (node.type === 'new_expression') return derive('instance', callee);
  const result = derive('call', callee);
  const { receiver, name = '' } =
    (callee.kind === 'reference' && builder.facts.references[callee.reference]) || {};
  if (!receiver) return result;
  if (VISITS_ELEMENTS.test(name))
    passToCallback(values[0], derive('element', receiver), firstBinding, builder);
  if (KEEPS_ELEMENTS.test(name)) return either([result, derive('collection', derive('element', receiver))]);
  return TAKES_ELEMENT.test(name) ? either([result, derive('element', receiver)]) : result;
};

const readJsxTag: Handler = (node, builder) => {
  const name = node.childForFieldName('name');
  const isHtml = name?.type !== 'member_expression' && !/^[A-Z_$]/.test(name?.text ?? '');
  const isClosing = node.type === 'jsx_closing_element';
  const component = isHtml
    ? BUILTIN
    : builder.mark(builder.visit(name), { use: isClosing ? 'read' : 'call' });
  for (const part of node.namedChildren.filter((child) => child !== name)) {
    const key = part.type === 'jsx_attribute' ? findKeyName(part.firstNamedChild) : null;
    if (key && !isHtml) builder.member(key, { kind: 'argument', of: component, position: 0 });
    builder.visit(part);
  }
};

export const handlers: Handlers = {
  ...importHandlers,
  ...typeHandlers,
  ...definitionHandlers,
  identifier(node, builder) {
    const value = builder.refer(node);
    return isExportsObject(node) ? either([value, THIS_MODULE]) : value;
  },
  this: (_node, builder) => derive('instance', builder.self),
  super: (_node, { self }) => (self.kind === 'members' ? { kind: 'super', scope: self.scope } : UNKNOWN),
  member_expression(node, builder) {
    if (isModuleExports(node)) return THIS_MODULE;
    const object = builder.visitField(node, 'object');
    const property = node.childForFieldName('property');
    const value = builder.member(property, object);
    return property?.text === 'prototype' ? derive('instance', object) : value;
  },
  // Met alone only in `#name in object`.
  private_property_identifier: (node, builder) => builder.member(node, builder.self),
  subscript_expression(node, builder) {
    const object = builder.visitField(node, 'object');
    builder.visitField(node, 'index');
    return derive('element', object);
  },
  ...each('call_expression new_expression', readCall),
  variable_declarator: readDeclarator,
  assignment_expression: readAssignment,
  augmented_assignment_expression(node, builder) {
    builder.assign(builder.visitField(node, 'left'), builder.visitField(node, 'right'));
  },
  update_expression: (node, builder) => builder.assign(builder.visitField(node, 'argument'), BUILTIN),
  object: readObject,
  array: (node, builder) =>
    derive('collection', either(node.namedChildren.map((item) => builder.visit(item)).slice(0, 3))),
  ...each('statement_block for_statement switch_body class_static_block', readBlock),
  for_in_statement(node, builder) {
    const source = builder.visitField(node, 'right');
    const value = node.childForFieldName('operator')?.text === 'of' ? derive('element', source) : BUILTIN;
    builder.inBlock(node, () => {
      const kind = node.childForFieldName('kind');
      const scope = findDeclarationScope(kind?.text === 'var', builder);
      const bind = kind ? declaring(builder, 'variable', { scope }) : assigning(builder);
      bindPattern(node.childForFieldName('left'), value, builder, bind);
      builder.visitChildren(node, 'left', 'right');
    });
  },
  catch_clause(node, builder) {
    builder.inBlock(node, () => {
      bindPattern(node.childForFieldName('parameter'), UNKNOWN, builder, declaring(builder, 'variable'));
      builder.visitChildren(node, 'parameter');
    });
  },
  return_statement: (node, builder) => readReturned(node.firstNamedChild, builder),
  ...each('parenthesized_expression await_expression', readWrapped),
  ...each<Handler>('as_expression satisfies_expression', (node, builder) => {
    const [value = UNKNOWN, type = UNKNOWN] = node.namedChildren.map((part) => builder.visit(part));
    expect(value, type, builder);
    return node.type === 'as_expression' && type.kind !== 'unknown' ? type : value;
  }),
  ternary_expression: (node, builder) =>
    either(node.namedChildren.map((part) => builder.visit(part)).slice(1)),
  binary_expression(node, builder) {
    const values = [builder.visitField(node, 'left'), builder.visitField(node, 'right')];
    const operator = node.childForFieldName('operator')?.type;
    if (operator === '&&') return values[1];
    return operator === '||' || operator === '??' ? either(values) : BUILTIN;
  },
  ...each<Handler>('string template_string number regex', (node, builder) => {
    builder.visitChildren(node);
    return BUILTIN;
  }),
  ...each('jsx_opening_element jsx_closing_element jsx_self_closing_element', readJsxTag),
  jsx_namespace_name() {},
  type_predicate(node, builder) {
    builder.mark(builder.visitField(node, 'name'), { space: Space.value });
    builder.visitField(node, 'type');
    return BUILTIN;
  },
};
