/** How each language hands a value from one expression to the next, so that verification can follow it. */
import type { SyntaxNode } from './syntax.ts';

export interface Argument {
  value: SyntaxNode;
  keyword?: string;
  spread?: 'list' | 'mapping';
}

export interface Call {
  node: SyntaxNode;
  /** What is called, as written. */
  spelling: string;
  /** The last token of that, if it ends in a name. */
  name?: SyntaxNode;
  receiver?: SyntaxNode;
  arguments: Argument[];
}

/** What the code around an expression does with its value. */
export type Use =
  /** `lost` is any use that is not one of the others. A `tested` value decides something, and goes no further. */
  | { kind: 'dropped' | 'tested' | 'raised' | 'lost' }
  /**
   * `by` then is the value (`passed`), is a collection with it (`held`), may be or hold it (`mixed`), is text made
   * from it (`spelt`), is one of its items (`indexed`), or is its class.
   */
  | { kind: 'passed' | 'held' | 'mixed' | 'spelt' | 'indexed' | 'classified'; by: SyntaxNode }
  | { kind: 'member'; by: SyntaxNode; name: string }
  /** It is a key that is looked for in `of`. */
  | { kind: 'key'; of: SyntaxNode }
  /** It, or for `iterated` each of its items, is assigned to `target`. */
  | { kind: 'stored' | 'iterated'; target: SyntaxNode; by?: SyntaxNode }
  | { kind: 'called'; call: Call }
  | { kind: 'argument'; call: Call; position: number }
  | { kind: 'returned' };

export interface PassingRules {
  readUse(this: void, expression: SyntaxNode): Use;
  readCall(this: void, node: SyntaxNode): Call | undefined;
  /** The whole of the expression that ends in this name. */
  findExpression(this: void, name: SyntaxNode): SyntaxNode;
  /** The name that ends a variable or a member, and what it is a member of. */
  readName(this: void, expression: SyntaxNode): { name: SyntaxNode; of?: SyntaxNode } | undefined;
  /** The collection and key of `collection[key]`. */
  readItem(this: void, expression: SyntaxNode): { of: SyntaxNode; key: SyntaxNode } | undefined;
  /** The literal pieces of a string or a concatenation, and the expressions between them. */
  readText(this: void, expression: SyntaxNode): (string | SyntaxNode)[] | undefined;
  isFunction(this: void, node: SyntaxNode): boolean;
  /** True for a literal, or the making of one of the language's own collections. */
  isFresh(this: void, expression: SyntaxNode): boolean;
  /** Members that give a function's or class's name, and members through which anything may be reached. */
  nameMembers: RegExp;
  openMembers: RegExp;
  /** By their spelling, the functions of the language's library whose use of an argument is known. */
  library: {
    /** Only looks at it, or calls it. */
    tests: RegExp;
    /** Turns it into text. */
    shows: RegExp;
    /** Gives back it, its items, or a collection of them. */
    relays: RegExp;
    /** Puts it in the receiver. */
    collects: RegExp;
    /** Compares, cuts or translates a string, and looks nothing up by it. */
    readsText: RegExp;
  };
  /** By their names, the methods of the language's collections whose result is known. */
  collection: {
    /** Gives one item. */
    picks: RegExp;
    /** Gives a collection of the same items. */
    keeps: RegExp;
    /** Gives a collection of what its callback returns. */
    maps?: RegExp;
    /** Gives nothing that is in it. */
    measures: RegExp;
  };
}

export function describeArgument(call: Call | undefined, value: SyntaxNode): Use {
  const position = call?.arguments.findIndex((argument) => argument.value === value) ?? -1;
  return call && position >= 0 ? { kind: 'argument', call, position } : { kind: 'lost' };
}

export const describeStore = (
  kind: 'stored' | 'iterated',
  target: SyntaxNode | null | undefined,
  by?: SyntaxNode,
): Use => (target ? { kind, target, by } : { kind: 'lost' });

type UseReader = (by: SyntaxNode, node: SyntaxNode) => Use;

/** By the type of the expression's parent. A key may list several. */
export const tabulateUses = (rows: Record<string, UseReader>): Map<string, UseReader> =>
  new Map(
    Object.entries(rows).flatMap(([types, read]) => types.split(' ').map((type) => [type, read] as const)),
  );

/** The two sides of `a + b`. */
export function readSum(expression: SyntaxNode): SyntaxNode[] | undefined {
  const [left, operator, right] = ['left', 'operator', 'right'].map((field) =>
    expression.childForFieldName(field),
  );
  return left && right && operator?.type === '+' ? [left, right] : undefined;
}
