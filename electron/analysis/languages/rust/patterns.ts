import type { FactsBuilder } from '../facts-builder.ts';
import { derive, Space, UNKNOWN, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { readPath } from './paths.ts';
import { isBindingName } from './shape.ts';

export interface PatternPlace {
  kind: 'variable' | 'parameter';
  visibleFrom: number;
  /** Under `#[cfg]`, so that an earlier variable of the name may be the one that later code means. */
  isConditional?: boolean;
}

function bindName(
  name: SyntaxNode,
  type: Value,
  { kind, visibleFrom, isConditional }: PatternPlace,
  builder: FactsBuilder,
): void {
  // The alternatives of `A(x) | B(x)` bind one name; any other repeat shadows.
  const earlier = builder.facts.bindings[builder.findBinding(name.text)];
  builder.declare(name, kind, {
    type,
    visibleFrom,
    ...(earlier?.visibleFrom !== visibleFrom && !(earlier && isConditional) && { shadows: true }),
  });
}

function bindField(node: SyntaxNode, owner: Value, place: PatternPlace, builder: FactsBuilder): void {
  const name = node.childForFieldName('name');
  const pattern = node.childForFieldName('pattern');
  if (!name || pattern) {
    bindPattern(pattern, builder.member(name, owner, 'read', Space.value), place, builder);
    return;
  }
  // The variable's reference has to come first, and its value is the field, so that is filled in afterwards.
  const options: Value[] = [];
  bindName(name, { kind: 'either', options }, place, builder);
  builder.mark(builder.lastName, { shorthand: 'property' });
  options.push(builder.mark(builder.member(name, owner, 'read', Space.value), { shorthand: 'property' }));
}

export function bindPattern(
  node: SyntaxNode | null,
  value: Value,
  place: PatternPlace,
  builder: FactsBuilder,
): void {
  if (!node) return;
  const type = node.childForFieldName('type');
  const parts = node.namedChildren.filter((child) => child !== type);
  if (isBindingName(node)) bindName(node, value, place, builder);
  else if (node.type === 'struct_pattern') {
    const owner = builder.visit(type);
    for (const part of parts) bindField(part, owner, place, builder);
  } else if (node.type === 'tuple_struct_pattern') {
    readPath(type, Space.value, builder);
    const inner = /^(Some|Ok)$/.test(type?.text ?? '') ? derive('element', value) : UNKNOWN;
    for (const part of parts) bindPattern(part, inner, place, builder);
  } else if (node.type === 'tuple_pattern') {
    parts.forEach((part, position) =>
      bindPattern(part, { kind: 'item', of: value, position }, place, builder),
    );
  } else if (node.type === 'parameter') {
    bindPattern(node.childForFieldName('pattern'), builder.visit(type), place, builder);
  } else if (node.type.endsWith('pattern') && node.type !== 'range_pattern') {
    const inner = node.type === 'slice_pattern' ? derive('element', value) : value;
    for (const part of parts) {
      if (part.field === 'condition') builder.visit(part);
      else bindPattern(part, inner, place, builder);
    }
  } else builder.visit(node);
}
