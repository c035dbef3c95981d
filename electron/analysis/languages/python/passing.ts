import { findAncestor } from '../equivalence-rules.ts';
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

function readName(expression: SyntaxNode): ReturnType<PassingRules['readName']> {
  if (expression.type === 'identifier') return { name: expression };
  const [of, name] = expression.type === 'attribute' ? expression.namedChildren : [];
  return name && { name, of };
}

function readArgument(node: SyntaxNode): Argument {
  const value = node.lastNamedChild ?? node;
  if (node.type === 'keyword_argument') return { value, keyword: node.firstNamedChild?.text };
  if (node.type === 'list_splat') return { value, spread: 'list' };
  return node.type === 'dictionary_splat' ? { value, spread: 'mapping' } : { value: node };
}

function readCall(node: SyntaxNode): Call | undefined {
  const callee = /^(call|decorator)$/.test(node.type) ? node.firstNamedChild : null;
  if (!callee) return undefined;
  const list = node.childForFieldName('arguments');
  const { name, of: receiver } = readName(callee) ?? {};
  const decorated = node.parent?.childForFieldName('definition')?.childForFieldName('name');
  const values = list?.type === 'argument_list' ? list.namedChildren : [list ?? decorated ?? []].flat();
  return { node, spelling: callee.text, name, receiver, arguments: values.map(readArgument) };
}

function readUseInCall(node: SyntaxNode, list: SyntaxNode): Use {
  if (list.field === 'superclasses') return { kind: node.parent === list ? 'dropped' : 'lost' };
  const call = list.parent ? readCall(list.parent) : undefined;
  const isClassified = call?.spelling === 'type' && call.arguments.length === 1;
  return isClassified ? { kind: 'classified', by: call.node } : describeArgument(call, node);
}

function readComparison(node: SyntaxNode, parent: SyntaxNode): Use {
  const of = parent.lastNamedChild;
  const isKey = of && of !== node && (parent.childOfType('in') ?? parent.childOfType('not in'));
  return isKey ? { kind: 'key', of } : { kind: 'tested' };
}

const USES = tabulateUses({
  'call decorator': (by, node) => {
    const call = readCall(by);
    return call && node.field !== 'arguments' ? { kind: 'called', call } : describeArgument(call, node);
  },
  argument_list: (by, node) => readUseInCall(node, by),
  'keyword_argument list_splat dictionary_splat': (by, node) =>
    by.parent?.type === 'argument_list'
      ? readUseInCall(node, by.parent)
      : { kind: 'mixed', by: by.parent ?? by },
  attribute: (by) => {
    const name = by.lastNamedChild?.text ?? '';
    return name === '__class__' ? { kind: 'classified', by } : { kind: 'member', by, name };
  },
  subscript: (by, node) => {
    if (node.field !== 'value') return { kind: 'key', of: by.firstNamedChild ?? by };
    return { kind: by.childOfType('slice') ? 'mixed' : 'indexed', by };
  },
  assignment: (by) => describeStore('stored', by.childForFieldName('left'), by),
  named_expression: (by) => describeStore('stored', by.childForFieldName('name'), by),
  'default_parameter typed_default_parameter': (by) => describeStore('stored', by.childForFieldName('name')),
  'for_statement for_in_clause': (by) => describeStore('iterated', by.childForFieldName('left')),
  'return_statement lambda': () => ({ kind: 'returned' }),
  conditional_expression: (by, node) =>
    by.namedChildren[1] === node ? { kind: 'tested' } : { kind: 'passed', by },
  'parenthesized_expression boolean_operator await': (by) => ({ kind: 'passed', by }),
  'list tuple set expression_list list_comprehension set_comprehension generator_expression': (by) => ({
    kind: 'held',
    by,
  }),
  pair: (by, node) => ({ kind: node.field === 'key' ? 'mixed' : 'held', by: by.parent ?? by }),
  interpolation: (by) => ({ kind: 'spelt', by: by.parent ?? by }),
  concatenated_string: (by) => ({ kind: 'spelt', by }),
  binary_operator: (by) => ({
    kind: by.childOfType('%') && by.firstNamedChild?.type === 'string' ? 'spelt' : 'mixed',
    by,
  }),
  comparison_operator: (by, node) => readComparison(node, by),
  as_pattern: (by) => ({ kind: by.parent?.type === 'with_item' ? 'lost' : 'tested' }),
  raise_statement: () => ({ kind: 'raised' }),
  'expression_statement delete_statement global_statement nonlocal_statement': () => ({ kind: 'dropped' }),
  // The message of an assertion is that of its error.
  assert_statement: (by, node) => ({
    kind: node === by.firstNamedChild || node.type === 'string' ? 'tested' : 'lost',
  }),
  'not_operator if_clause except_clause case_pattern union_pattern dotted_name': () => ({
    kind: 'tested',
  }),
});

function readUse(node: SyntaxNode): Use {
  const { parent: by, field } = node;
  if (!by) return { kind: 'lost' };
  if (node.type === 'decorator' || field === 'left' || field === 'name') {
    if (!by.type.endsWith('operator')) return { kind: 'dropped' };
  }
  if (field === 'condition') return { kind: 'tested' };
  if (node.type !== 'string' && findAncestor(node, ({ type }) => type === 'type')) return { kind: 'dropped' };
  return USES.get(by.type)?.(by, node) ?? { kind: 'lost' };
}

function readText(expression: SyntaxNode): (string | SyntaxNode)[] | undefined {
  if (expression.type === 'concatenated_string') return expression.namedChildren;
  if (expression.type === 'string')
    return expression.namedChildren.flatMap((part): (string | SyntaxNode)[] => {
      if (part.type === 'string_content') return [part.children.length > 0 ? part : part.text];
      return part.type === 'interpolation'
        ? [part.children.length === 3 ? (part.firstNamedChild ?? part) : part]
        : [];
    });
  const call = readCall(expression);
  const isFormatted = call ? call.name?.text === 'format' : expression.childOfType('%');
  const format = isFormatted ? (call?.receiver ?? expression.firstNamedChild) : undefined;
  const content = format?.type === 'string' && format.childOfType('string_content');
  if (!content) return readSum(expression);
  // Whatever follows the first field is left unknown.
  return [/^\w*/.exec(content.text)?.[0] ?? '', content];
}

export const passing: PassingRules = {
  readUse,
  readCall,
  readName,
  readText,
  findExpression: (name) => (name.field === 'attribute' && name.parent ? name.parent : name),
  readItem(expression) {
    const [of, key] = expression.type === 'subscript' ? expression.namedChildren : [];
    return of && key && { of, key };
  },
  isFunction: ({ type }) => type === 'function_definition' || type === 'lambda',
  isFresh: (node) =>
    /^(list|tuple|set|dictionary|string|integer|float|none|true|false|\w+_comprehension)$/.test(node.type) ||
    /^(list|dict|set|deque|OrderedDict)$/.test(readCall(node)?.spelling ?? ''),
  nameMembers: /^__(qual)?name__$/,
  openMembers: /^(mro|__(?!(init|doc|enter|exit|name|qualname|module)__)\w+__)$/,
  library: {
    tests:
      /^(isinstance|issubclass|callable|id|hash|len|bool|hasattr|super|assert_type|(dataclasses\.)?is_dataclass|(pytest\.raises|self\.assert\w+))$/,
    shows:
      /^(print|str|repr|ascii|format|(pprint\.)?(pprint|pformat)|(self\.)?_?log\w*\.(debug|info|warn(ing)?|error|exception|critical|fatal|log)|warnings\.\w+|["'].*\.format)$/i,
    relays:
      /^(list|tuple|set|frozenset|dict|sorted|reversed|enumerate|zip|iter|next|min|max|(t|typing)\.cast|cast|(copy\.)?(deep)?copy|(dataclasses\.)?replace)$/,
    collects: /\.(append|appendleft|add|insert|extend|setdefault|update)$/,
    readsText:
      /^(_|n?gettext|re\.\w+|os\.(path|environ)\.\w+|open|\w*(Error|Exception|Warning))$|\.((start|end)swith|[lr]?(strip|split|partition|find|index)|replace|count|join|remove(pre|suf)fix|write)$/,
  },
  collection: {
    picks: /^(get|pop|popleft)$/,
    keeps: /^(copy|values)$/,
    measures: /^(append|appendleft|add|insert|extend|remove|discard|clear|count|index|reverse)$/,
  },
};
