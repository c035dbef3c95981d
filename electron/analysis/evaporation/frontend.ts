// Where TypeScript gives a type to data that nothing has checked, and the requests that the code sends.
import type { Call, Expression, FunctionIr, ModuleIr, Span, Type } from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import {
  examines,
  findFunctionAt,
  listCalls,
  listInitializers,
  normalizePath,
  spellChain,
  spellText,
} from './syntax.ts';

const BOUNDARIES: [RegExp, string][] = [
  [/^JSON\.parse\(\)/, 'parsed JSON'],
  [/\.json\(\)(\.|$)(?!.*\(\))/, 'a JSON body'],
  [/^axios(\.\w+)?\(\)\.data/, 'a response'],
  [/(local|session)Storage\.getItem\(\)/, 'browser storage'],
  [
    /(getElementById|querySelector)\(\)\.(value|textContent|innerText|dataset)|(target|current|currentTarget|[iI]nput|[sS]elect|[eE]lement)\.value$|\.getAttribute\(\)$/,
    'DOM input',
  ],
  [
    /(URLSearchParams\(\)|[sS]earchParams(\(\))?|FormData\(\)|formData(\(\))?)\.get\(\)|^(window\.)?location\.(hash|search)|^prompt\(\)/,
    'user input',
  ],
  [/^(req|request)\.(body|query|params)\b/, 'a request'],
  [/^(event|message|e)\.data\b/, 'a message'],
];
const VAGUE_TYPES = /^(any|unknown|string|object|HTML\w*Element|Element|File)$/;
const METHODS = /^(get|post|put|patch|delete)$/;

export interface Cast {
  at: Span;
  owner: FunctionIr;
  type: string;
  boundary: string;
}

export interface Request {
  at: Span;
  owner: FunctionIr;
  method: string;
  path: string;
}

function nameType(type: Type): string | undefined {
  if (type.kind === 'named') {
    const [inner] = type.arguments;
    if (type.name === 'Promise') return inner && nameType(inner);
    return VAGUE_TYPES.test(type.name) || (type.name === 'Record' && !type.arguments.some(nameType))
      ? undefined
      : type.name;
  }
  if (type.kind === 'array') return nameType(type.element)?.concat('[]') ?? 'an array';
  if (type.kind === 'constant')
    return type.value.value ? JSON.stringify(String(type.value.value)) : undefined;
  if (type.kind === 'union')
    return type.options.flatMap((option) => nameType(option) ?? []).join(' | ') || undefined;
  return type.kind === 'other' ? undefined : `a ${type.kind}`;
}

function findRoot(expression: Expression): Expression {
  if (expression.kind === 'member' || expression.kind === 'index') return findRoot(expression.object);
  if (expression.kind === 'logical') return findRoot(expression.left);
  return expression.kind === 'await' || expression.kind === 'cast' ? findRoot(expression.value) : expression;
}

export function listCasts(module: ModuleIr): Cast[] {
  const initializers = listInitializers(module);
  const casts = new Map<number, Cast>();

  function check(value: Expression, written: Type, at: Span): void {
    const type = nameType(written);
    const owner = findFunctionAt(module, at);
    let chain = spellChain(value);
    let inner = value;
    const variables = new Set<number>();
    for (
      let root = findRoot(inner);
      root.kind === 'name' && !variables.has(root.binding);
      root = findRoot(inner)
    ) {
      variables.add(root.binding);
      const initializer = initializers.get(root.binding);
      // What has been given a type once is reported there.
      if (!initializer || (initializer.kind === 'cast' && nameType(initializer.type))) break;
      chain = spellChain(initializer) + chain.slice(root.name.length);
      inner = initializer;
    }
    const boundary = BOUNDARIES.find(
      ([pattern]) => pattern.test(chain) || pattern.test(spellChain(value)),
    )?.[1];
    const isSubject = (expression: Expression): boolean => {
      const root = findRoot(expression);
      return root.kind === 'name' && root.binding >= 0 && variables.has(root.binding);
    };
    if (type && boundary && !examines(owner.body, isSubject, at.start) && !casts.has(at.line))
      casts.set(at.line, { at, owner, type, boundary });
  }

  walk(module.main.body, (node) => {
    if (node.kind === 'cast') check(node.value, node.type, node);
    else if (node.kind === 'declare' && node.type && node.value) check(node.value, node.type, node);
    else if (node.kind === 'return' && node.value) {
      const { returnType } = findFunctionAt(module, node);
      if (returnType && node.value.kind !== 'name') check(node.value, returnType, node);
    }
  });
  return [...casts.values()].sort((a, b) => a.at.start - b.at.start);
}

function findOption(options: Expression | undefined, name: string): Expression | undefined {
  return options?.kind === 'record'
    ? options.entries.find(({ key }) => key?.kind === 'literal' && key.value === name)?.value
    : undefined;
}

function readRequest(
  call: Call,
  initializers: Map<number, Expression>,
): { method: string; url: string } | undefined {
  const { callee } = call;
  const [first, second] = call.arguments.map(({ value }) => value);
  const isByMethod =
    callee.kind === 'member' &&
    METHODS.test(callee.name) &&
    /axios|api|http|client|ky/i.test(spellChain(callee.object));
  if (!isByMethod && !/^((window|globalThis)\.)?(fetch|axios)$/.test(spellChain(callee))) return undefined;
  const method = isByMethod ? callee.name : spellText(findOption(second ?? first, 'method'), initializers);
  const isDefault = !isByMethod && !findOption(second ?? first, 'method');
  return {
    method: isDefault ? 'GET' : method.toUpperCase(),
    url: spellText(findOption(first, 'url') ?? first, initializers),
  };
}

export function listRequests(module: ModuleIr): Request[] {
  const initializers = listInitializers(module);
  return listCalls(module.main.body).flatMap((call) => {
    const request = readRequest(call, initializers);
    if (!request?.url.includes('/')) return [];
    return {
      at: call,
      owner: findFunctionAt(module, call),
      method: request.method,
      path: normalizePath(request.url),
    };
  });
}
