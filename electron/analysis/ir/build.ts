import type { SyntaxNode } from '../languages/syntax.ts';
import { spellPath } from './inspect.ts';
import {
  FREE,
  type Expression,
  type Literal,
  type Member,
  type Name,
  type Pattern,
  type Span,
  type Statement,
  type Type,
} from './nodes.ts';

export function at(node: SyntaxNode): Span {
  return { line: node.line, start: node.startIndex, end: node.endIndex };
}

export function stringAt(node: SyntaxNode, value = node.text): Literal {
  return { kind: 'literal', ...at(node), type: 'string', value };
}

export function integerAt(node: SyntaxNode, value: bigint): Literal {
  return { kind: 'literal', ...at(node), type: 'int', value };
}

export function floatAt(node: SyntaxNode, value: number): Literal {
  return { kind: 'literal', ...at(node), type: 'float', value };
}

export function booleanAt(node: SyntaxNode, value: boolean): Literal {
  return { kind: 'literal', ...at(node), type: 'boolean', value };
}

export function nullAt(node: SyntaxNode): Literal {
  return { kind: 'literal', ...at(node), type: 'null', value: null };
}

export function undefinedAt(node: SyntaxNode): Literal {
  return { kind: 'literal', ...at(node), type: 'undefined', value: undefined };
}

export function freeNameAt(node: SyntaxNode, name = node.text): Name {
  return { kind: 'name', ...at(node), name, binding: FREE };
}

export function memberAt(node: SyntaxNode, object: Expression, name: string): Member {
  return { kind: 'member', ...at(node), object, name };
}

export function tupleAt(node: SyntaxNode, items: Expression[]): Expression {
  return { kind: 'list', ...at(node), form: 'tuple', items };
}

export function unknownAt(
  node: SyntaxNode,
  construct: string,
  operands: Expression[] = [],
): Expression & Pattern {
  return { kind: 'unknown', ...at(node), construct, operands };
}

export function evaluate(value: Expression): Statement {
  return { kind: 'expression', line: value.line, start: value.start, end: value.end, value };
}

/** `this.name = value`, for the fields that a constructor sets without its being written. */
export function storeInThis(node: SyntaxNode, name: string, value: Expression): Statement {
  const targets = [memberAt(node, { kind: 'this', ...at(node) }, name)];
  return evaluate({ kind: 'assign', ...at(node), targets, value });
}

export function returnOf(value: Expression): Statement {
  return { kind: 'return', line: value.line, start: value.start, end: value.end, value };
}

export function eitherOf(node: SyntaxNode, options: Pattern[]): Pattern {
  return options.length === 1 && options[0] ? options[0] : { kind: 'either', ...at(node), options };
}

export function unionOf(options: Type[]): Type {
  const flat = options.flatMap((option) => (option.kind === 'union' ? option.options : [option]));
  return flat.length === 1 && flat[0] ? flat[0] : { kind: 'union', options: flat };
}

export function namedType(path: Expression, typeArguments: Type[] = []): Type {
  return { kind: 'named', name: spellPath(path) ?? '', path, arguments: typeArguments };
}

export function withArguments(type: Type, typeArguments: Type[]): Type {
  return type.kind === 'named' ? { ...type, arguments: typeArguments } : type;
}

/** Reads digits with `_` and a `0x`, `0o` or `0b` prefix. Where the language says so, a leading 0 means octal. */
export function lowerInteger(node: SyntaxNode, digits: string, zeroIsOctal = false): Expression {
  const plain = digits.replaceAll('_', '');
  if (!/^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+)$/i.test(plain)) return unknownAt(node, 'number');
  return integerAt(node, BigInt(zeroIsOctal && /^0[0-7]+$/.test(plain) ? `0o${plain}` : plain));
}

export function lowerFloat(node: SyntaxNode, digits: string): Expression {
  const value = Number(digits.replaceAll('_', ''));
  return Number.isNaN(value) ? unknownAt(node, 'number') : floatAt(node, value);
}

const CONTROL_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

export interface EscapeRules {
  /** Letters that stand for a character in this language, beside the usual control characters. */
  letters?: Record<string, string>;
  /** Matches what follows the backslash in an escape by hexadecimal code. */
  codes: RegExp;
  /** Whether `\q` keeps its backslash. */
  keepsUnknown?: boolean;
}

/** Makes the function that decodes the text between a string's quotes. Line ends become line feeds. */
export function createDecoder({ letters = {}, codes, keepsUnknown }: EscapeRules): (text: string) => string {
  const escape = new RegExp(String.raw`\\(?:(${codes.source})|([0-3][0-7]{2}|[0-7]{1,2})|([^]))`, 'g');
  const decode = (whole: string, code?: string, octal?: string, letter = ''): string => {
    if (code) {
      const point = parseInt(code.replace(/^[xuU]+|[{}_]/g, ''), 16);
      return point <= 0x10ffff ? String.fromCodePoint(point) : whole;
    }
    if (octal) return String.fromCharCode(parseInt(octal, 8));
    if (letter === '\n') return '';
    const known = letters[letter] ?? CONTROL_ESCAPES[letter];
    return known ?? (keepsUnknown && !`\\'"`.includes(letter) ? whole : letter);
  };
  return (text) => text.replaceAll('\r\n', '\n').replace(escape, decode);
}
