import type { DeclareOptions, FactsBuilder } from '../facts-builder.ts';
import { derive, UNKNOWN, type Binding, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';
import { findKeyName } from './shape.ts';

/** Receives each name of a pattern with the value that lands in it, and returns the name as a value. */
export type BindName = (name: SyntaxNode, value: Value) => Value;

export function declaring(
  builder: FactsBuilder,
  kind: Binding['kind'],
  options: DeclareOptions = {},
): BindName {
  return (name, value) => {
    builder.declare(name, kind, { ...options, ...(kind === 'parameter' ? { type: value } : { value }) });
    return builder.lastName;
  };
}

export function assigning(builder: FactsBuilder): BindName {
  return (name, value) => {
    const target = builder.refer(name);
    builder.assign(target, value);
    return target;
  };
}

function bindShorthand(name: SyntaxNode, object: Value, builder: FactsBuilder, bind: BindName): void {
  // The variable's reference has to come first, and its value is the member, so that is filled in afterwards.
  const options: Value[] = [];
  builder.mark(bind(name, { kind: 'either', options }), { shorthand: 'property' });
  options.push(builder.mark(builder.member(name, object), { shorthand: 'property' }));
}

export function bindPattern(
  node: SyntaxNode | null,
  value: Value,
  builder: FactsBuilder,
  bind: BindName,
): void {
  if (!node) return;
  switch (node.type) {
    case 'identifier':
      bind(node, value);
      break;
    case 'shorthand_property_identifier_pattern':
      bindShorthand(node, value, builder, bind);
      break;
    case 'pair_pattern': {
      const key = node.childForFieldName('key');
      const name = findKeyName(key);
      if (!name) builder.visit(key);
      bindPattern(node.childForFieldName('value'), builder.member(name, value), builder, bind);
      break;
    }
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      bindPattern(node.childForFieldName('left'), value, builder, bind);
      builder.visitField(node, 'right');
      break;
    case 'array_pattern':
      for (const part of node.namedChildren) {
        bindPattern(part, part.type === 'rest_pattern' ? value : derive('element', value), builder, bind);
      }
      break;
    case 'object_pattern':
    case 'rest_pattern':
    case 'parenthesized_expression':
      for (const part of node.namedChildren) bindPattern(part, value, builder, bind);
      break;
    default:
      builder.assign(builder.visit(node), UNKNOWN);
  }
}
