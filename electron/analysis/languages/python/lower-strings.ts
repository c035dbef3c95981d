import { at, createDecoder, unknownAt } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { Expression, Interpolation, Template } from '../../ir/nodes.ts';
import type { SyntaxNode } from '../syntax.ts';

type Part = string | Interpolation;

const letters = { a: '\x07' };
const decodeBytes = createDecoder({ letters, codes: /x[\da-fA-F]{2}/, keepsUnknown: true });
const decodeText = createDecoder({
  letters,
  codes: /x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}/,
  keepsUnknown: true,
});

const prefixOf = (node: SyntaxNode): string => node.children[0]?.text.toLowerCase() ?? '';

function lowerFormat(node: SyntaxNode, lower: Lowering): Template {
  const parts: Part[] = [];
  let from = node.startIndex + 1;
  for (const child of node.namedChildren) {
    parts.push(node.source.text.slice(from, child.startIndex), ...lowerInterpolation(child, lower));
    from = child.endIndex;
  }
  parts.push(node.source.text.slice(from, node.endIndex));
  return { kind: 'template', ...at(node), parts: parts.filter((part) => part !== '') };
}

function lowerInterpolation(node: SyntaxNode, lower: Lowering): Part[] {
  const specifier = node.childForFieldName('format_specifier');
  const part: Interpolation = {
    value: lower.field(node, 'expression'),
    conversion: node.childForFieldName('type_conversion')?.text.slice(1),
    format: specifier ? lowerFormat(specifier, lower) : undefined,
  };
  const equals = node.children.findIndex((child) => child.type === '=');
  if (equals < 0) return [part];
  // `{x = }` prints its own text, and then the value's repr unless told otherwise.
  if (!part.format) part.conversion ??= 'r';
  return [node.source.text.slice(node.startIndex + 1, node.children[equals + 1]?.startIndex), part];
}

function lowerParts(node: SyntaxNode, lower: Lowering): Part[] {
  const prefix = prefixOf(node);
  return node.namedChildren.flatMap((child): Part[] => {
    if (child.type === 'interpolation') return lowerInterpolation(child, lower);
    if (child.type !== 'string_content') return [];
    const text = prefix.includes('f') ? child.text.replace(/([{}])\1/g, '$1') : child.text;
    if (prefix.includes('r')) return [text.replaceAll('\r\n', '\n')];
    if (prefix.includes('b')) return [decodeBytes(text)];
    const hasNamedCharacter = child.children.some((escape) => escape.text.startsWith('\\N{'));
    return [hasNamedCharacter ? { value: unknownAt(child, 'character by name') } : decodeText(text)];
  });
}

/** One string, or several that stand side by side. */
export function lowerString(node: SyntaxNode, lower: Lowering): Expression {
  const pieces = node.type === 'string' ? [node] : node.namedChildren;
  const parts = pieces.flatMap((piece) => lowerParts(piece, lower));
  if (!parts.every((part) => typeof part === 'string')) return { kind: 'template', ...at(node), parts };
  const type = prefixOf(pieces[0] ?? node).includes('b') ? 'bytes' : 'string';
  return { kind: 'literal', ...at(node), type, value: parts.join('') };
}
