// Guesses what a parameter without an annotation holds, from what the code does with it. A wrong guess makes
// inputs less useful and never a prediction wrong, and the result names the types that were assumed.
import { spellPath } from '../../ir/inspect.ts';
import type { Call, Expression, FunctionIr, Pattern, Template, Type } from '../../ir/nodes.ts';
import { walk, type IrNode } from '../../ir/walk.ts';
import type { Source } from '../run/machine.ts';
import { findDefinition } from '../run/module-state.ts';
import { lookUp } from '../run/values.ts';
import { ARGUMENT_HINTS, METHOD_HINTS, RESULT_HINTS, TYPE_TESTS, type Hint } from './hints.ts';

const MAX_CALL_DEPTH = 2;

export interface Usage {
  hints: Set<Hint>;
  /** What the code tests it for. */
  alternatives: Set<Hint>;
  /** What it is added to or compared with. */
  peers: Set<Usage>;
  element?: Usage;
  key?: Usage;
  /** By constant key, and by attribute. */
  fields: Map<string, Usage>;
  attributes: Map<string, Usage>;
  /** The annotation of a parameter to which it is passed. */
  declared?: { type: Type; source: Source };
}

export function createUsage(...hints: Hint[]): Usage {
  return {
    hints: new Set(hints),
    alternatives: new Set(),
    peers: new Set(),
    fields: new Map(),
    attributes: new Map(),
  };
}

const elementOf = (usage: Usage): Usage => (usage.element ??= createUsage());

function hint(usage: Usage, name: Hint): Usage {
  usage.hints.add(name);
  if (name === 'character') usage.hints.add('text');
  return usage;
}

function partOf<Key>(parts: Map<Key, Usage>, name: Key): Usage {
  const part = parts.get(name) ?? createUsage();
  parts.set(name, part);
  return part;
}

function link(left: Usage, right: Usage): void {
  left.peers.add(right);
  right.peers.add(left);
}

interface Scan {
  source: Source;
  depth: number;
  variables: Map<number, Usage>;
  known: Map<IrNode, Usage>;
  /** Members that are called, and so are no fields. */
  callees: Set<IrNode>;
}

function followName(name: Expression, source: Source): { value: Expression; source: Source } | undefined {
  if (name.kind !== 'name') return undefined;
  const isImported = source.facts.bindings[name.binding]?.kind === 'import';
  const origin = isImported
    ? source.resolve(name.start)
    : ({ kind: 'binding', source, binding: name.binding } as const);
  const value = origin?.kind === 'binding' && findDefinition(origin.source.module, origin.binding);
  return value && origin?.kind === 'binding' ? { value, source: origin.source } : undefined;
}

function bindPattern(pattern: Pattern, usage: Usage, scan: Scan): void {
  if (pattern.kind === 'name') {
    const earlier = scan.variables.get(pattern.binding);
    if (earlier) link(earlier, usage);
    else scan.variables.set(pattern.binding, usage);
  } else if (pattern.kind === 'default') {
    link(hint(usage, 'absent'), read(pattern.value, scan));
    bindPattern(pattern.target, usage, scan);
  } else if (pattern.kind === 'fields') {
    for (const { key, pattern: inner } of pattern.fields) {
      if (key.kind === 'literal') bindPattern(inner, partOf(usage.attributes, `${key.value}`), scan);
    }
  } else if (pattern.kind === 'items') {
    for (const [at, item] of pattern.items.entries())
      bindPattern(item, partOf(hint(usage, 'tuple').fields, `${at}`), scan);
  } else if (pattern.kind === 'equals') link(usage, read(pattern.value, scan));
  else if (pattern.kind === 'either') for (const option of pattern.options) bindPattern(option, usage, scan);
}

function readMember(object: Usage, name: string, scan: Scan): Usage {
  const isLength = name === 'length' && scan.source.module.language === 'javascript';
  return isLength ? (hint(object, 'sequence'), createUsage('int')) : partOf(object.attributes, name);
}

function readKey(object: Usage, key: Expression, scan: Scan): Usage {
  if (key.kind === 'literal' && key.type === 'string') return partOf(object.fields, key.value);
  const index = read(key, scan);
  if (object.key) link(object.key, index);
  else object.key = index;
  return elementOf(hint(object, 'indexed'));
}

function readMethodCall(call: Call, object: Usage, name: string, scan: Scan): Usage {
  const [first, second] = call.arguments.map(({ value }) => value);
  const known = lookUp(METHOD_HINTS, name);
  if (!known) {
    hint(partOf(object.attributes, name), 'callable');
    return createUsage();
  }
  hint(object, known.of);
  if (first && (name === 'get' || name === 'has')) {
    const found = hint(readKey(object, first, scan), 'absent');
    if (second) link(found, read(second, scan));
    return found;
  }
  if (first?.kind === 'function') {
    const item = first.function.parameters[name.startsWith('reduce') ? 1 : 0];
    if (item) bindPattern(item.target, elementOf(object), scan);
  } else if (first && known.takes === 'element') link(elementOf(object), read(first, scan));
  else if (first && known.takes === 'texts') hint(elementOf(hint(read(first, scan), 'list')), 'text');
  else if (first && known.takes) hint(read(first, scan), known.takes as Hint);
  if (known.gives === 'same') return object;
  return known.gives === 'element' ? elementOf(object) : describeResult(known.gives, object);
}

function describeResult(gives: string | undefined, source: Usage): Usage {
  const result = createUsage(
    ...(gives && !/^(values|pairs|numbered|texts|counts)$/.test(gives) ? [gives as Hint] : []),
  );
  if (gives === 'values') result.element = elementOf(source);
  if (gives === 'texts' || gives === 'counts')
    hint(elementOf(hint(result, 'list')), gives === 'texts' ? 'text' : 'int');
  if (gives === 'pairs' || gives === 'numbered') {
    elementOf(result)
      .fields.set('0', gives === 'pairs' ? (source.key ??= createUsage()) : createUsage('int'))
      .set('1', elementOf(source));
  }
  return result;
}

function readTypeTest(subject: Usage, type: Expression | undefined): void {
  for (const option of type?.kind === 'list' ? type.items : type ? [type] : []) {
    const tested = lookUp(
      TYPE_TESTS,
      option.kind === 'literal' ? `${option.value}` : (spellPath(option) ?? ''),
    );
    if (tested) subject.alternatives.add(tested);
  }
}

function readKnownCall(name: string, values: Expression[], scan: Scan): Usage | undefined {
  const usages = values.map((value) => read(value, scan));
  const [first = createUsage()] = usages;
  const tested = lookUp(TYPE_TESTS, name);
  if (name === 'isinstance') readTypeTest(first, values[1]);
  else if (tested && name.includes('is')) first.alternatives.add(tested);
  if (/^(Math\.)?(min|max)$/.test(name) && usages.length > 1)
    return usages.reduce((left, right) => (link(left, right), left));
  const wanted = lookUp(ARGUMENT_HINTS, name) ?? (/^math\./i.test(name) ? 'number' : undefined);
  if (!wanted) return undefined;
  for (const usage of name.startsWith('re.')
    ? usages.slice(-1)
    : name === 'zip' || name === 'range'
      ? usages
      : [first])
    hint(usage, wanted);
  const gives = lookUp(RESULT_HINTS, name);
  if (name === 'zip')
    return {
      ...createUsage(),
      element: { ...createUsage(), fields: new Map(usages.map((usage, at) => [`${at}`, elementOf(usage)])) },
    };
  return gives === 'element' ? elementOf(first) : describeResult(gives, first);
}

function readCall(call: Call, scan: Scan): Usage {
  const { callee } = call;
  const values = call.arguments.filter(({ name }) => !name).map(({ value }) => value);
  const defined = followName(callee, scan.source);
  if (defined?.value.kind === 'function') {
    const usages = values.map((value) => read(value, scan));
    if (scan.depth < MAX_CALL_DEPTH)
      scanFunction(defined.value.function, defined.source, usages, scan.depth + 1);
    return createUsage();
  }
  const known = readKnownCall(spellPath(callee) ?? '', values, scan);
  if (known) return known;
  if (callee.kind === 'member') return readMethodCall(call, read(callee.object, scan), callee.name, scan);
  hint(read(callee, scan), 'callable');
  return createUsage();
}

function readMembership(sought: Expression, item: Usage, container: Usage): void {
  if (sought.kind === 'literal' && sought.type === 'string') {
    hint(container, sought.value.length > 1 ? 'searched' : 'text');
    container.fields.get(sought.value)?.hints.add('absent');
  }
  if (container.hints.has('text')) link(item, createUsage('text', 'character'));
  else
    link(
      item,
      container.hints.has('map') ? (container.key ??= createUsage()) : elementOf(hint(container, 'sequence')),
    );
}

/** `x !== x`, or a comparison with an infinity. */
const isTestForSpecial = (left: Expression, right: Expression): boolean =>
  /\b(inf|Infinity|\w+_INFINITY)$/.test(spellPath(right) ?? '') ||
  (left.kind === 'name' && spellPath(right) === left.name);

function readComparison(operator: string, left: Expression, right: Expression, scan: Scan): Usage {
  const [first, second] = [read(left, scan), read(right, scan)];
  if (isTestForSpecial(left, right)) first.alternatives.add('nan');
  if (operator.endsWith('in')) {
    readMembership(left, first, second);
  } else if (left.kind === 'unary' && left.operator === 'typeof')
    readTypeTest(read(left.operand, scan), right);
  else if (right.kind === 'literal' && (right.type === 'null' || right.type === 'undefined')) {
    first.alternatives.add(right.type);
    if (scan.source.module.language === 'javascript') first.alternatives.add('null').add('undefined');
  } else {
    if (scan.source.module.language === 'javascript' && /^[=!]=$/.test(operator))
      for (const side of [first, second]) hint(side, 'coerced');
    link(first, second);
  }
  return createUsage('bool');
}

function readOperation(operator: string, left: Expression, right: Expression, scan: Scan): Usage {
  if (/^([=!]=+|[<>]=?|is.*|(not )?in)$/.test(operator)) return readComparison(operator, left, right, scan);
  const [first, second] = [read(left, scan), read(right, scan)];
  if (operator === '+' || operator === 'or' || operator === '??') {
    if (operator === '??' && left.kind !== 'index') first.alternatives.add('null').add('undefined');
    if (operator === 'or') hint(first, 'tested');
    link(first, second);
    return first;
  }
  if (operator === 'and') return hint(first, 'tested');
  if (first.hints.has('text') || first.hints.has('list')) return first;
  const wanted = /^[-*/]$|\*\*/.test(operator) ? 'number' : 'int';
  for (const side of [first, second]) hint(side, wanted);
  return createUsage('number');
}

function readUnary(operator: string, operand: Usage): Usage {
  if (operator === 'not') hint(operand, 'tested');
  return operator === '-'
    ? hint(operand, 'number')
    : createUsage(...(operator === 'not' ? (['bool'] as const) : []));
}

function readLiteral(node: Expression & { kind: 'literal' }): Usage {
  if (node.type === 'string' && node.value.length === 1) return createUsage('text', 'character');
  if (node.type === 'float') return createUsage(Number.isInteger(node.value) ? 'number' : 'float');
  return createUsage(
    ...(({ int: ['number'], string: ['text'], boolean: ['bool'] } as Record<string, Hint[]>)[node.type] ??
      []),
  );
}

function readContainer(node: Expression & { kind: 'list' | 'record' }, scan: Scan): Usage {
  const created = createUsage(node.kind === 'list' ? 'list' : 'map');
  for (const item of node.kind === 'list' ? node.items : node.entries.map(({ value }) => value)) {
    if (item.kind === 'spread') hint(read(item.value, scan), node.kind === 'list' ? 'sequence' : 'map');
    else link(elementOf(created), read(item, scan));
  }
  const key = node.kind === 'record' ? node.entries[0]?.key : undefined;
  if (key) created.key = read(key, scan);
  return created;
}

function readTemplate({ parts }: Template, scan: Scan): Usage {
  for (const part of parts) {
    if (typeof part !== 'string') hint(read(part.value, scan), part.format ? 'number' : 'printed');
  }
  return createUsage('text');
}

function describe(node: Expression, scan: Scan): Usage {
  switch (node.kind) {
    case 'literal':
      return readLiteral(node);
    case 'name': {
      const defined = scan.variables.has(node.binding) ? undefined : followName(node, scan.source);
      const isData = defined?.source === scan.source && /^(literal|list|record)$/.test(defined.value.kind);
      return isData ? read(defined.value, scan) : partOf(scan.variables, node.binding);
    }
    case 'member':
      if (node.optional) read(node.object, scan).alternatives.add('undefined');
      return readMember(read(node.object, scan), node.name, scan);
    case 'index':
      return readKey(read(node.object, scan), node.index, scan);
    case 'slice':
      return hint(read(node.object, scan), 'sequence');
    case 'call':
      return readCall(node, scan);
    case 'binary':
    case 'logical':
      return readOperation(node.operator, node.left, node.right, scan);
    case 'update':
      return readOperation(node.operator, node.target, node.value, scan);
    case 'chain':
      node.operands.reduce((left, right) => (link(read(left, scan), read(right, scan)), right));
      return createUsage('bool');
    case 'unary':
      return readUnary(node.operator, read(node.operand, scan));
    case 'list':
    case 'record':
      return readContainer(node, scan);
    case 'template':
      return readTemplate(node, scan);
    case 'cast':
      return read(node.value, scan);
    default:
      return createUsage();
  }
}

function read(node: Expression, scan: Scan): Usage {
  const usage = scan.known.get(node) ?? describe(node, scan);
  scan.known.set(node, usage);
  return usage;
}

function visit(node: IrNode, scan: Scan): void {
  const loop = (target: Pattern, iterable: Expression): void =>
    bindPattern(target, elementOf(hint(read(iterable, scan), 'sequence')), scan);
  if (node.kind === 'each' && node.over === 'keys') hint(read(node.iterable, scan), 'map');
  else if (node.kind === 'each') loop(node.target, node.iterable);
  else if (node.kind === 'comprehension')
    for (const { target, iterable } of node.clauses) loop(target, iterable);
  else if (node.kind === 'declare' && node.value) bindPattern(node.target, read(node.value, scan), scan);
  else if (node.kind === 'assign')
    for (const target of node.targets) bindPattern(target, read(node.value, scan), scan);
  else if (node.kind === 'if' || node.kind === 'conditional') hint(read(node.test, scan), 'tested');
  else if (node.kind === 'increment') hint(read(node.target, scan), 'number');
  else if (node.kind === 'switch')
    for (const { pattern } of node.cases) if (pattern) bindPattern(pattern, read(node.subject, scan), scan);
  if (
    /^(call|binary|logical|update|chain|unary|index|slice|template|member|list|record)$/.test(node.kind) &&
    !scan.callees.has(node)
  ) {
    if (node.kind === 'call') scan.callees.add(node.callee);
    read(node as Expression, scan);
  }
}

/** Adds to the usages of the parameters, which are in order. */
export function scanFunction(ir: FunctionIr, source: Source, usages: readonly Usage[], depth = 0): void {
  const scan: Scan = { source, depth, variables: new Map(), known: new Map(), callees: new Set() };
  for (const [at, parameter] of ir.parameters.entries()) {
    const usage = usages[at] ?? createUsage();
    if (parameter.type && depth > 0) usage.declared ??= { type: parameter.type, source };
    bindPattern(
      parameter.target,
      parameter.passing === 'rest' ? { ...createUsage('list'), element: usage } : usage,
      scan,
    );
    if (parameter.default) link(usage, read(parameter.default, scan));
  }
  // The second pass sees what the first learnt from later lines.
  for (let pass = 0; pass < 2; pass++) {
    scan.known.clear();
    walk(ir.body, (node) => visit(node, scan));
  }
}
