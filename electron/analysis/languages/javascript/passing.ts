import {
  describeArgument,
  describeStore,
  readSum,
  tabulateUses,
  type Argument,
  type Call,
  type PassingRules,
  type Use,
} from '../passing.ts';
import type { SyntaxNode } from '../syntax.ts';

const ONLY_NAMES =
  /^(expression_statement|class_heritage|extends_clause|jsx_closing_element|type_query|nested_type_identifier)$/;

function readName(expression: SyntaxNode): ReturnType<PassingRules['readName']> {
  if (expression.type.endsWith('identifier') || expression.type.endsWith('identifier_pattern'))
    return { name: expression };
  const name = expression.type === 'member_expression' && expression.childForFieldName('property');
  return name ? { name, of: expression.childForFieldName('object') ?? undefined } : undefined;
}

const readArgument = (node: SyntaxNode): Argument =>
  node.type === 'spread_element' ? { value: node.firstNamedChild ?? node, spread: 'list' } : { value: node };

function readCall(node: SyntaxNode): Call | undefined {
  const callee = /^(call|new)_expression$/.test(node.type) ? node.firstNamedChild : null;
  if (!callee) return undefined;
  const list = node.childForFieldName('arguments');
  const { name, of: receiver } = readName(callee) ?? {};
  const values = list?.type === 'arguments' ? list.namedChildren : [];
  return { node, spelling: callee.text, name, receiver, arguments: values.map(readArgument) };
}

function readOperand(node: SyntaxNode, by: SyntaxNode): Use {
  const operator = by.childForFieldName('operator')?.type ?? '';
  if (operator === 'in' && node.field === 'left') return { kind: 'key', of: by.lastNamedChild ?? by };
  if (operator === '&&' && node.field === 'left') return { kind: 'tested' };
  if (/^(&&|\|\||\?\?)$/.test(operator)) return { kind: 'passed', by };
  return operator === '+' ? { kind: 'spelt', by } : { kind: 'tested' };
}

/** The methods of an object can reach all that it holds through `this`, and a key can pass for a collection's. */
function holdIn(object: SyntaxNode, key = ''): Use {
  const patterns = [/^(length|size)$/, ...Object.values(passing.collection)];
  const isLost = /\bthis\b/.test(object.text) || patterns.some((pattern) => pattern.test(key));
  return isLost ? { kind: 'lost' } : { kind: 'held', by: object };
}

const USES = tabulateUses({
  'call_expression new_expression': (by, node) => {
    const call = node.field === 'arguments' ? undefined : readCall(by);
    return call ? { kind: 'called', call } : { kind: 'lost' };
  },
  arguments: (by, node) => describeArgument(by.parent ? readCall(by.parent) : undefined, node),
  spread_element: (by, node) => {
    if (by.parent?.type === 'array') return { kind: 'mixed', by: by.parent };
    return describeArgument(by.parent?.parent ? readCall(by.parent.parent) : undefined, node);
  },
  member_expression: (by) => {
    const name = by.childForFieldName('property')?.text ?? '';
    // To add a method to a prototype hands nothing out.
    if (name === 'prototype' && by.field === 'object' && by.parent?.field === 'left')
      return { kind: 'dropped' };
    return name === 'constructor' ? { kind: 'classified', by } : { kind: 'member', by, name };
  },
  subscript_expression: (by, node) =>
    node.field === 'index' ? { kind: 'key', of: by.firstNamedChild ?? by } : { kind: 'indexed', by },
  assignment_expression: (by) => describeStore('stored', by.childForFieldName('left'), by),
  'variable_declarator public_field_definition': (by) =>
    describeStore('stored', by.childForFieldName('name')),
  field_definition: (by) => describeStore('stored', by.childForFieldName('property')),
  'assignment_pattern object_assignment_pattern': (by) =>
    describeStore('stored', by.childForFieldName('left')),
  required_parameter: (by) => describeStore('stored', by.childForFieldName('pattern')),
  for_in_statement: (by) =>
    by.childOfType('of') ? describeStore('iterated', by.childForFieldName('left')) : { kind: 'lost' },
  'return_statement arrow_function': () => ({ kind: 'returned' }),
  'parenthesized_expression ternary_expression await_expression as_expression satisfies_expression non_null_expression':
    (by) => ({ kind: 'passed', by }),
  array: (by) => ({ kind: 'held', by }),
  object: (by, node) => holdIn(by, node.text),
  pair: (by, node) =>
    node.field === 'value' && by.parent ? holdIn(by.parent, by.firstNamedChild?.text) : { kind: 'lost' },
  template_substitution: (by) => ({ kind: 'spelt', by: by.parent ?? by }),
  binary_expression: (by, node) => readOperand(node, by),
  throw_statement: () => ({ kind: 'raised' }),
  literal_type: (by) => {
    // Only as the argument of another type can it name a member, as in `Pick<Cart, 'total'>`.
    return { kind: /^(type_arguments|lookup_type)$/.test(findTypeHolder(by)) ? 'lost' : 'dropped' };
  },
  'unary_expression switch_case switch_statement jsx_opening_element jsx_self_closing_element': () => ({
    kind: 'tested',
  }),
});

function readUse(node: SyntaxNode): Use {
  const { parent: by, field } = node;
  if (!by) return { kind: 'lost' };
  if (field === 'condition') return { kind: 'tested' };
  if (ONLY_NAMES.test(by.type) || (field === 'left' && by.type === 'assignment_expression'))
    return { kind: 'dropped' };
  return USES.get(by.type)?.(by, node) ?? { kind: 'lost' };
}

const findTypeHolder = ({ parent }: SyntaxNode): string =>
  parent?.type === 'union_type' ? findTypeHolder(parent) : (parent?.type ?? '');

function readText(expression: SyntaxNode): (string | SyntaxNode)[] | undefined {
  // Neither can be taken for a name.
  if (expression.type === 'number' || /^Symbol(\.for)?$/.test(readCall(expression)?.spelling ?? ''))
    return ['0'];
  if (!/^(template_)?string$/.test(expression.type)) return readSum(expression);
  return expression.namedChildren.map((part) =>
    part.type === 'string_fragment' ? part.text : (part.firstNamedChild ?? part),
  );
}

export const passing: PassingRules = {
  readUse,
  readCall,
  readName,
  readText,
  findExpression: (name) =>
    name.field === 'property' && name.parent?.type === 'member_expression' ? name.parent : name,
  readItem(expression) {
    const [of, key] = ['object', 'index'].map((field) => expression.childForFieldName(field));
    return of && key ? { of, key } : undefined;
  },
  isFunction: ({ type, isNamed }) =>
    isNamed && /function(_expression|_declaration)?$|^method_definition$/.test(type),
  isFresh: (node) =>
    /^(array|object|string|template_string|number|null|undefined|true|false|regex)$/.test(node.type) ||
    /^(Map|Set|WeakMap|WeakSet|Array)$/.test(readCall(node)?.spelling ?? '') ||
    node.text === 'Object.create(null)',
  nameMembers: /^(name|toString)$/,
  openMembers: /^(prototype|__proto__|bind|call|apply)$/,
  library: {
    tests:
      /^(Boolean|Array\.isArray|assert(\.(ok|\w*[eE]qual|throws))?)$|\.(toBe|toEqual|toStrictEqual|toBeInstanceOf|toThrow\w*)$/,
    shows: /^(console\.\w+|String|(util\.)?(inspect|format))$/,
    relays: /^(Object\.freeze|Promise\.(resolve|all)|Array\.from|Map|Set)$/,
    collects: /\.(push|unshift|add|set)$/,
    readsText:
      /^(\w*Error|RegExp|URL|Request|Response|fetch|Symbol(\.for)?|JSON\.stringify|(describe|it|test|suite)(\.\w+)?|path\.\w+)$|\.((start|end)sWith|includes|(lastI|i)ndexOf|replace(All)?|split|join|test|write|toContain|toMatch|(add|remove)EventListener|on|once|off|emit)$/,
  },
  collection: {
    picks: /^(get|at|pop|shift|find|findLast)$/,
    keeps: /^(filter|slice|splice|sort|toSorted|reverse|toReversed|values)$/,
    maps: /^(map|then)$/,
    measures:
      /^(forEach|some|every|findIndex|findLastIndex|indexOf|includes|has|delete|clear|push|unshift|reduce)$/,
  },
};
