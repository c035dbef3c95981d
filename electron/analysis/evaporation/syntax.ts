// Small questions about the IR that both sides of a request ask.
import type { Expression, FunctionIr, ModuleIr, Span } from '../ir/nodes.ts';
import { walk, type IrNode } from '../ir/walk.ts';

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

export const isWithin = (inner: Span, outer: Span): boolean =>
  inner.start >= outer.start && inner.end <= outer.end;

/** The innermost function around a place. */
export function findFunctionAt(module: ModuleIr, at: Span): FunctionIr {
  return module.functions.findLast((one) => isWithin(at, one)) ?? module.main;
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

/** A text, with `spellPart` saying what stands for the parts that are not written out. */
export function spellText(
  expression: Expression | undefined,
  spellPart: (part: Expression) => string,
): string {
  if (!expression) return '*';
  if (expression.kind === 'literal') return String(expression.value);
  if (expression.kind === 'template')
    return expression.parts
      .map((part) => (typeof part === 'string' ? part : spellText(part.value, spellPart)))
      .join('');
  if (expression.kind === 'binary' && expression.operator === '+')
    return spellText(expression.left, spellPart) + spellText(expression.right, spellPart);
  return spellPart(expression);
}
