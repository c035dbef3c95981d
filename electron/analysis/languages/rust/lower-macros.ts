import { at, memberAt, unknownAt } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { Expression } from '../../ir/nodes.ts';
import type { SyntaxNode } from '../syntax.ts';

const isGroup = (token: SyntaxNode, opener: string): boolean =>
  token.type === 'token_tree' && token.children[0]?.type === opener;

function lowerOperand(token: SyntaxNode, lower: Lowering): Expression | undefined {
  if (token.type === 'token_tree') return unknownAt(token, 'macro tokens', lowerTokenTree(token, lower));
  return token.isNamed ? lower.expression(token) : undefined;
}

/** The grammar leaves a macro's arguments as tokens. Paths, members and calls are read back out of them. */
function lowerTokens(holder: SyntaxNode, tokens: SyntaxNode[], lower: Lowering): Expression {
  const operands: Expression[] = [];
  let current: Expression | undefined;
  let isWhole = true;
  for (const [index, token] of tokens.entries()) {
    const previous = tokens[index - 1]?.type;
    if (current && token.isNamed && (previous === '.' || previous === '::')) {
      current = { ...memberAt(token, current, token.text), start: current.start };
    } else if (current && isGroup(token, '(')) {
      const given = lowerTokenTree(token, lower).map((value) => ({ value }));
      const form = previous === '!' ? 'macro' : undefined;
      current = { kind: 'call', ...at(token), start: current.start, callee: current, arguments: given, form };
    } else if (!['.', '::', '&'].includes(token.type) && !(current && token.type === '!')) {
      if (current) operands.push(current);
      isWhole &&= token.isNamed && !current;
      current = lowerOperand(token, lower);
    }
  }
  if (current && isWhole) return current;
  return unknownAt(holder, 'macro tokens', current ? [...operands, current] : operands);
}

/** One expression for each run of tokens between commas. */
export function lowerTokenTree(node: SyntaxNode | null, lower: Lowering): Expression[] {
  const runs: SyntaxNode[][] = [[]];
  for (const token of node?.children.slice(1, -1) ?? []) {
    if (token.type === ',') runs.push([]);
    else if (!token.isComment) runs.at(-1)?.push(token);
  }
  return runs.flatMap((run) => (run[0] ? [lowerTokens(run[0], run, lower)] : []));
}

export function lowerMacro(node: SyntaxNode, lower: Lowering): Expression {
  const callee = lower.expression(node.firstNamedChild);
  const items = lowerTokenTree(node.childOfType('token_tree'), lower);
  if (callee.kind === 'name' && callee.name === 'vec')
    return { kind: 'list', ...at(node), form: 'list', items };
  return { kind: 'call', ...at(node), callee, arguments: items.map((value) => ({ value })), form: 'macro' };
}
