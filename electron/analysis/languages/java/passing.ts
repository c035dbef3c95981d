import {
  describeArgument,
  describeStore,
  readSum,
  tabulateUses,
  type Call,
  type PassingRules,
  type Use,
} from '../passing.ts';
import type { SyntaxNode } from '../syntax.ts';

const COLLECTION = /^(\w*(List|Map|Set|Deque)|StringBuilder)$/;

function readName(expression: SyntaxNode): ReturnType<PassingRules['readName']> {
  if (/^(type_)?identifier$/.test(expression.type)) return { name: expression };
  if (expression.type === 'generic_type') return readName(expression.firstNamedChild ?? expression);
  const parts = /^(field_access|scoped_type_identifier)$/.test(expression.type)
    ? expression.namedChildren
    : [];
  const name = parts.at(-1);
  return name && { name, of: parts[0] };
}

function readCall(node: SyntaxNode): Call | undefined {
  const list = node.childForFieldName('arguments');
  if (list?.type !== 'argument_list') return undefined;
  const type = node.childForFieldName('type');
  const name = type ? readName(type)?.name : (node.childForFieldName('name') ?? undefined);
  const receiver = node.childForFieldName('object') ?? undefined;
  return {
    node,
    spelling: (receiver ? `${receiver.text}.` : '') + (name?.text ?? ''),
    name: node.type === 'enum_constant' ? undefined : name,
    receiver,
    arguments: list.namedChildren.map((value) => ({ value })),
  };
}

/** A type is named for its own sake, unless it is made or taken as a value. */
function readUseOfType(by: SyntaxNode): Use {
  if (by.type === 'class_literal') return { kind: 'passed', by };
  if (by.type === 'method_reference') return { kind: 'lost' };
  const call = by.type === 'object_creation_expression' && readCall(by);
  return call ? { kind: 'called', call } : { kind: 'dropped' };
}

const USES = tabulateUses({
  method_invocation: (by, node) => {
    const call = readCall(by);
    if (node.field === 'name' && call) return { kind: 'called', call };
    const name = call?.name?.text ?? '';
    return name === 'getClass' ? { kind: 'classified', by } : { kind: 'member', by, name };
  },
  field_access: (by) => ({ kind: 'member', by, name: by.lastNamedChild?.text ?? '' }),
  method_reference: (by) =>
    by.childOfType('new') ? { kind: 'lost' } : { kind: 'member', by, name: by.lastNamedChild?.text ?? '' },
  argument_list: (by, node) => describeArgument(by.parent ? readCall(by.parent) : undefined, node),
  array_access: (by, node) => (node.field === 'array' ? { kind: 'indexed', by } : { kind: 'tested' }),
  'variable_declarator resource': (by) => describeStore('stored', by.childForFieldName('name')),
  assignment_expression: (by, node) => {
    if (node.field === 'right' && by.childOfType('+=')) return { kind: 'lost' };
    return node.field === 'left'
      ? { kind: 'dropped' }
      : describeStore('stored', by.childForFieldName('left'), by);
  },
  enhanced_for_statement: (by) => describeStore('iterated', by.childForFieldName('name')),
  instanceof_expression: (by) => {
    if (by.childForFieldName('pattern')) return { kind: 'lost' };
    return by.childForFieldName('name')
      ? describeStore('stored', by.childForFieldName('name'))
      : { kind: 'tested' };
  },
  'return_statement lambda_expression': () => ({ kind: 'returned' }),
  'parenthesized_expression cast_expression ternary_expression': (by) => ({ kind: 'passed', by }),
  array_initializer: (by) => ({
    kind: 'held',
    by: by.parent?.type === 'array_creation_expression' ? by.parent : by,
  }),
  binary_expression: (by) => (by.childOfType('+') ? { kind: 'spelt', by } : { kind: 'tested' }),
  throw_statement: () => ({ kind: 'raised' }),
  'switch_label unary_expression': () => ({ kind: 'tested' }),
  'expression_statement constructor_declaration compact_constructor_declaration scoped_identifier annotation marker_annotation':
    () => ({ kind: 'dropped' }),
});

function readUse(node: SyntaxNode): Use {
  const { parent: by, field } = node;
  if (!by) return { kind: 'lost' };
  if (/type(_identifier)?$/.test(node.type)) return readUseOfType(by);
  if (field === 'condition') return { kind: 'tested' };
  return USES.get(by.type)?.(by, node) ?? { kind: 'lost' };
}

function findExpression(name: SyntaxNode): SyntaxNode {
  const { parent } = name;
  const isEnd =
    parent?.type === 'generic_type' ||
    (/^(field_access|scoped_type_identifier|method_reference)$/.test(parent?.type ?? '') &&
      parent?.firstNamedChild !== name);
  return parent && isEnd ? findExpression(parent) : name;
}

export const passing: PassingRules = {
  readUse,
  readCall,
  readName,
  findExpression,
  readItem(expression) {
    const [of, key] = ['array', 'index'].map((field) => expression.childForFieldName(field));
    return of && key ? { of, key } : undefined;
  },
  readText: (expression) =>
    expression.type === 'string_literal'
      ? expression.namedChildren.map((part) => (part.type === 'string_fragment' ? part.text : part))
      : readSum(expression),
  isFunction: ({ type }) => /^(method_declaration|constructor_declaration|lambda_expression)$/.test(type),
  isFresh: (node) =>
    /^(array_\w+(er|on_expression)|(string|null)_literal)$/.test(node.type) ||
    (node.type === 'object_creation_expression' && COLLECTION.test(readCall(node)?.spelling ?? '')),
  nameMembers: /^(get(Simple|Canonical|Type)?Name|to(Generic)?String)$/,
  openMembers:
    /^(clone|newInstance|cast|asSubclass|get(Declared)?(Constructor|Method|Field)s?|getEnumConstants)$/,
  library: {
    tests:
      /\.(equals|hashCode|hash|isAssignableFrom|isInstance|contains(Key|Value)?|isEqualTo|is(Not)?(InstanceOf|SameInstanceAs))$|^assert(Equals|Same|True|False|Throws|(Not)?Null)$/,
    shows:
      /^(System\.(out|err)\.\w+|String\.(valueOf|format)|Objects\.toString|log(ger)?\.\w+)$|\.formatted$/i,
    relays:
      /^((List|Set|Map|Optional|Stream)\.(of\w*|copyOf)|Arrays\.asList|(Objects\.)?requireNonNull|Collections\.unmodifiable\w+)$/,
    collects: /\.(add(All|First|Last)?|put(IfAbsent)?|push|offer|append)$/,
    readsText:
      /^\w*(Exception|Error)$|\.((start|end)sWith|equalsIgnoreCase|(lastI|i)ndexOf|replace|split|write)$/,
  },
  collection: {
    picks: /^(get|getFirst|getLast|pop|poll|orElseThrow)$/,
    keeps: /^(stream|filter|sorted|toList|values|findFirst|findAny|subList)$/,
    maps: /^map$/,
    measures: /^(forEach|ifPresent|(any|all|none)Match|size|isEmpty|isPresent|contains\w*|clear|count|add)$/,
  },
};
