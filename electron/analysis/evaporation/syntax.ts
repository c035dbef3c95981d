// Small questions about the IR that both sides of a request ask.
import type { Call, Expression, FunctionIr, ModuleIr, Span } from '../ir/nodes.ts';
import { listBoundNames, walk, type IrNode } from '../ir/walk.ts';

/** The path to a value with its calls marked, such as `fetch().json()`. What has no name is `?`. */
export function spellChain(expression: Expression): string {
  switch (expression.kind) {
    case 'name':
      return expression.name;
    case 'member':
      return `${spellChain(expression.object)}.${expression.name}`;
    case 'index':
      return `${spellChain(expression.object)}.[]`;
    case 'call':
      return `${spellChain(expression.callee)}()`;
    case 'await':
    case 'cast':
      return spellChain(expression.value);
    case 'logical':
      return spellChain(expression.left);
    default:
      return '?';
  }
}

const isWithin = (inner: Span, outer: Span): boolean => inner.start >= outer.start && inner.end <= outer.end;

/** The innermost function around a place. */
export function findFunctionAt(module: ModuleIr, at: Span): FunctionIr {
  return module.functions.findLast((one) => isWithin(at, one)) ?? module.main;
}

export function listCalls(root: IrNode[] | IrNode): Call[] {
  const calls: Call[] = [];
  walk(root, (node) => {
    if (node.kind === 'call') calls.push(node);
  });
  return calls;
}

/** For each variable, what is first assigned to it or to the pattern that it is part of. */
export function listInitializers(module: ModuleIr): Map<number, Expression> {
  const initializers = new Map<number, Expression>();
  walk(module.main.body, (node) => {
    if ((node.kind !== 'declare' && node.kind !== 'assign') || !node.value) return;
    for (const { binding } of (node.kind === 'declare' ? [node.target] : node.targets).flatMap(
      listBoundNames,
    )) {
      if (binding >= 0 && !initializers.has(binding)) initializers.set(binding, node.value);
    }
  });
  return initializers;
}

const VALIDATOR =
  /(^|\.)((safe_?)?parse(Async|_obj)?|\w*validate\w*|validationResult|assert\w*|ensure\w*|check\w*|is(?!NaN)[A-Z_]\w*|isinstance|load)\(\)$/i;

/** Whether the code examines the type or the value of something that `isSubject` accepts. Testing for emptiness is not enough. */
export function examines(
  body: IrNode[],
  isSubject: (expression: Expression) => boolean,
  before = Infinity,
): boolean {
  const isExamined = (node: IrNode): boolean => {
    if (node.kind === 'switch') return isSubject(node.subject);
    if (node.kind === 'unary') return node.operator === 'typeof' && isSubject(node.operand);
    if (node.kind === 'binary') {
      const isEmptiness = node.right.kind === 'literal' && !node.right.value;
      return (
        /^([=!]==?|(not )?in|instanceof)$/.test(node.operator) &&
        !isEmptiness &&
        (isSubject(node.left) || (node.operator === 'in' && isSubject(node.right)))
      );
    }
    if (node.kind !== 'call') return false;
    const name = spellChain(node);
    const isCheck =
      (VALIDATOR.test(name) && !/^(JSON|json)\./.test(name)) ||
      /\.(includes|has|test|match|fullmatch)\(\)$/.test(name);
    // A model that is built from the keys, as in `User(**data)`, checks them.
    const isModel =
      /(^|\.)[A-Z]\w*\(\)$/.test(name) && node.arguments.some(({ value }) => value.kind === 'spread');
    return (
      (isCheck || isModel) &&
      node.arguments.some(({ value }) => isSubject(value.kind === 'spread' ? value.value : value))
    );
  };
  let found = false;
  walk(body, (node) => {
    found ||= node.start < before && isExamined(node);
    return !found;
  });
  return found;
}

/** A route or an address with `*` for each part that varies, and without host, query or final slash. */
export function normalizePath(path: string): string {
  const plain = path.replace(/^(https?:)?\/\/[^/]*|^\*(?=\/)/, '').replace(/[?#].*/s, '');
  return `/${plain
    .split('/')
    .filter(Boolean)
    .map((part) => (/[*<{:[]/.test(part) ? '*' : part))
    .join('/')}`;
}

/** A text with `*` for what is not constant. */
export function spellText(
  expression: Expression | undefined,
  initializers: Map<number, Expression>,
  depth = 0,
): string {
  const spell = (inner: Expression | undefined): string =>
    depth > 4 ? '*' : spellText(inner, initializers, depth + 1);
  if (expression?.kind === 'literal') return String(expression.value);
  if (expression?.kind === 'template')
    return expression.parts.map((part) => (typeof part === 'string' ? part : spell(part.value))).join('');
  if (expression?.kind === 'binary' && expression.operator === '+')
    return spell(expression.left) + spell(expression.right);
  return expression?.kind === 'name' ? spell(initializers.get(expression.binding)) : '*';
}
