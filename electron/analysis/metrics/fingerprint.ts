import type { SyntaxNode } from '../languages/syntax.ts';

/** Stands among the tokens where a block ends, which in Python no token shows. */
export const BLOCK_END = -1;

/** Some grammars give a string's escapes nodes of their own, and the text between them none. */
export const isToken = ({ children }: SyntaxNode): boolean =>
  children.length === 0 || children[0]?.type === 'escape_sequence';

/** FNV-1a, cut to 30 bits so that the engine keeps it as a small integer. */
export function hashToken(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 30)) & 0x3fffffff;
}

/** Of the tokens from `first` on. Each of `variables` counts as its order of appearance, not as its name. */
export function fingerprint(tokens: readonly number[], first: number, variables: string[]): string {
  const numbers = new Map(variables.map((name) => [hashToken(name), 0]));
  let [seen, low, high] = [0, 1, 2];
  for (let at = first; at < tokens.length; at++) {
    let token = tokens[at] ?? 0;
    if (numbers.get(token) === 0) numbers.set(token, ++seen);
    token = numbers.get(token) ?? token;
    low = Math.imul(low ^ token, 0x9e3779b1) ^ (low >>> 15);
    high = Math.imul(high + token, 0x85ebca6b) ^ (high >>> 13);
  }
  return [tokens.length - first, low >>> 0, high >>> 0].map((part) => part.toString(36)).join('.');
}
