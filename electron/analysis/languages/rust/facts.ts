import { previousToken } from '../equivalence-rules.ts';
import { each, ignore, readBlock, readWrapped, type Handler, type Handlers } from '../facts-builder.ts';
import { BUILTIN, derive, either, Space, UNKNOWN, type Value } from '../facts.ts';
import { itemHandlers } from './items.ts';
import { pathHandlers, readPath } from './paths.ts';
import { bindPattern } from './patterns.ts';
import { findTypeName } from './shape.ts';

/** Types that lend the members of what they hold, and types that it has to be taken out of. */
const POINTERS = /^(Box|Rc|Arc|Pin|Cow|Ref|RefMut|MutexGuard)$/;
const HOLDS_FIRST = /^(Option|Result|Vec|VecDeque|HashSet|BTreeSet|RefCell)$/;
const HOLDS_LAST = /^(HashMap|BTreeMap)$/;
const TAKES_ELEMENT = /^(unwrap|expect|unwrap_or|unwrap_or_else|unwrap_or_default|borrow|borrow_mut)$/;
const KEEPS_TYPE =
  /^(clone|to_owned|as_ref|as_mut|iter|iter_mut|into_iter|values|filter|rev|take|next|first|last|get|get_mut|pop|ok|ok_or|map_err)$/;

const readGenericType: Handler = (node, builder) => {
  const name = findTypeName(node);
  const generic = builder.visitField(node, 'type');
  const values = node
    .childForFieldName('type_arguments')
    ?.namedChildren.flatMap((part) => (part.type === 'lifetime' ? [] : builder.visit(part)));
  if (POINTERS.test(name)) return either([generic, values?.[0] ?? UNKNOWN]);
  const held = HOLDS_LAST.test(name) ? values?.at(-1) : HOLDS_FIRST.test(name) && values?.[0];
  return held ? either([generic, derive('collection', held)]) : generic;
};

const readCall: Handler = (node, builder) => {
  const written = node.childForFieldName('function');
  const target = written?.type === 'generic_function' ? written.childForFieldName('function') : written;
  if (written !== target && written) builder.visitField(written, 'type_arguments');
  const method = target?.type === 'field_expression' ? target.childForFieldName('field') : null;
  const receiver = method && target ? builder.visitField(target, 'value') : UNKNOWN;
  const callee = method
    ? builder.member(method, receiver, 'call', Space.method)
    : builder.mark(builder.visit(target), { use: 'call' });
  const [first = UNKNOWN] =
    node.childForFieldName('arguments')?.namedChildren.map((part) => builder.visit(part)) ?? [];
  const result = derive('call', callee);
  if (!method) return /^(Box|Rc|Arc)::new$/.test(target?.text ?? '') ? first : result;
  if (method.text === 'clone') return receiver;
  if (KEEPS_TYPE.test(method.text))
    return either([result, derive('collection', derive('element', receiver))]);
  return TAKES_ELEMENT.test(method.text) ? either([result, derive('element', receiver)]) : result;
};

const readStruct: Handler = (node, builder) => {
  const type = derive('instance', builder.visitField(node, 'name'));
  for (const part of node.childForFieldName('body')?.namedChildren ?? []) {
    const name = part.type === 'shorthand_field_initializer' ? part.lastNamedChild : null;
    if (name) {
      builder.mark(builder.refer(name), { shorthand: 'property' });
      builder.mark(builder.member(name, type, 'write', Space.value), { shorthand: 'property' });
    } else {
      builder.member(part.childOfType('field_identifier'), type, 'write', Space.value);
      builder.visit(part);
    }
  }
  return type;
};

const readLet: Handler = (node, builder) => {
  const declared = builder.visitField(node, 'type');
  const value = builder.visitField(node, 'value');
  builder.visitField(node, 'alternative');
  const isConditional = previousToken(node)?.text.startsWith('#[cfg(');
  const place = { kind: 'variable', visibleFrom: node.endIndex, isConditional } as const;
  bindPattern(
    node.childForFieldName('pattern'),
    declared.kind === 'unknown' ? value : declared,
    place,
    builder,
  );
};

export const handlers: Handlers = {
  ...pathHandlers,
  ...itemHandlers,
  ...each('attribute_item inner_attribute_item lifetime label visibility_modifier', ignore),
  ...each<Handler>('identifier scoped_identifier', (node, builder) => readPath(node, Space.value, builder)),
  ...each<Handler>('type_identifier scoped_type_identifier generic_type_with_turbofish', (node, builder) =>
    node.text === '_' ? UNKNOWN : derive('instance', readPath(node, Space.type, builder)),
  ),
  self: (_node, builder) => derive('instance', builder.self),
  generic_type: readGenericType,
  type_binding: (node, builder) => builder.visitField(node, 'type'),
  ...each<Handler>('reference_type pointer_type', (node, builder) => builder.visitField(node, 'type')),
  ...each<Handler>(
    'trait_bounds bounded_type dynamic_type abstract_type bracketed_type qualified_type',
    (node, builder) => either(node.namedChildren.map((part) => builder.visit(part))),
  ),
  array_type: (node, builder) => derive('collection', readWrapped(node, builder) ?? UNKNOWN),
  ...each<Handler>('tuple_type tuple_expression', (node, builder): Value => ({
    kind: 'tuple',
    items: node.namedChildren.map((part) => builder.visit(part)),
  })),
  // Outside a function's own list this is a parameter of a function type, whose name binds nothing.
  parameter: (node, builder) => builder.visitField(node, 'type'),
  ...each<Handler>('primitive_type string_literal integer_literal', () => BUILTIN),
  call_expression: readCall,
  field_expression(node, builder) {
    const receiver = builder.visitField(node, 'value');
    const field = node.childForFieldName('field');
    if (field?.type !== 'integer_literal') return builder.member(field, receiver, 'read', Space.value);
    return { kind: 'item', of: receiver, position: Number(field.text) };
  },
  struct_expression: readStruct,
  ...each('let_declaration let_condition', readLet),
  ...each('block while_expression', readBlock),
  if_expression(node, builder) {
    // What `if let` binds is not in view in the `else`.
    builder.inBlock(node, () => builder.visitChildren(node, 'alternative'));
    builder.visitField(node, 'alternative');
  },
  for_expression(node, builder) {
    const value = derive('element', builder.visitField(node, 'value'));
    const body = node.childForFieldName('body');
    builder.inBlock(node, () => {
      bindPattern(
        node.childForFieldName('pattern'),
        value,
        { kind: 'variable', visibleFrom: body?.startIndex ?? 0 },
        builder,
      );
      builder.visit(body);
    });
  },
  match_expression(node, builder) {
    const value = builder.visitField(node, 'value');
    for (const arm of node.childForFieldName('body')?.namedChildren ?? []) {
      builder.inBlock(arm, () => {
        bindPattern(
          arm.childForFieldName('pattern'),
          value,
          { kind: 'variable', visibleFrom: arm.startIndex },
          builder,
        );
        builder.visitField(arm, 'value');
      });
    }
  },
  closure_expression(node, builder) {
    builder.within(builder.addScope('function', node), () => {
      const list = node.childForFieldName('parameters');
      const place = { kind: 'parameter', visibleFrom: list?.endIndex ?? 0 } as const;
      for (const parameter of list?.namedChildren ?? []) bindPattern(parameter, UNKNOWN, place, builder);
      builder.visitChildren(node, 'parameters');
    });
  },
  ...each<Handler>('assignment_expression compound_assignment_expr', (node, builder) => {
    builder.mark(builder.visitField(node, 'left'), { use: 'write' });
    builder.visitField(node, 'right');
  }),
  ...each<Handler>('try_expression index_expression', (node, builder) =>
    derive('element', readWrapped(node, builder) ?? UNKNOWN),
  ),
  reference_expression: (node, builder) => builder.visitField(node, 'value'),
  ...each('parenthesized_expression await_expression unary_expression', readWrapped),
};
