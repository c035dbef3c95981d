import { sliceToken, type FactsBuilder } from '../facts-builder.ts';
import { derive, either, UNKNOWN, type Value } from '../facts.ts';
import type { SyntaxNode } from '../syntax.ts';

const SAME_AS_ARGUMENT = /^(Optional|Union|Final|ClassVar|Awaitable|Required|NotRequired|[Tt]ype)$/;
const COLLECTIONS =
  /^([Ll]ist|[Ss]et|[Ff]rozen[Ss]et|[Dd]eque|[Dd]ict|[Dd]efault[Dd]ict|(Mutable)?(Sequence|Mapping)|(Async)?Itera(ble|tor)|Collection)$/;

/** A forward reference: `"Node"`, `"list[tree.Node]"`. Gives the value of its first name. */
function readQuotedType(node: SyntaxNode, builder: FactsBuilder): Value {
  const content = node.childOfType('string_content');
  if (!content || /[^\w\s.,|[\]]/.test(content.text)) return UNKNOWN;
  const values: Value[] = [];
  for (const { 0: name, index } of content.text.matchAll(/[A-Za-z_]\w*/g)) {
    const token = sliceToken(content, index, name.length);
    const receiver = content.text[index - 1] === '.' ? values.pop() : undefined;
    if (name !== 'None') values.push(receiver ? builder.member(token, receiver) : builder.refer(token));
  }
  return content.text.includes('[') ? UNKNOWN : either(values.map((value) => derive('instance', value)));
}

function readGeneric(head: SyntaxNode, parts: SyntaxNode[], builder: FactsBuilder): Value {
  const name = head.text.slice(head.text.lastIndexOf('.') + 1);
  const generic = builder.visit(head);
  // The arguments of `Literal`, and all but the first of `Annotated`, are values and not types.
  const typeCount = name === 'Literal' ? 0 : name === 'Annotated' ? 1 : parts.length;
  const values = parts.slice(0, typeCount).map((part) => readType(part, builder));
  for (const part of parts.slice(typeCount))
    builder.visit(part.type === 'type' ? part.firstNamedChild : part);
  if (name === 'Annotated' || SAME_AS_ARGUMENT.test(name)) return either(values);
  return COLLECTIONS.test(name)
    ? derive('collection', values.at(-1) ?? UNKNOWN)
    : derive('instance', generic);
}

/** The name in `typing` that an expression spells, for those that take quoted types outside annotations. */
export function findTypingName(node: SyntaxNode | null, { facts }: FactsBuilder): string | undefined {
  const last = node?.type === 'attribute' ? node.lastNamedChild : node;
  if (!node || last?.type !== 'identifier' || !/^(cast$|[A-Z])/.test(last.text)) return undefined;
  const first = last === node ? last.text : node.firstNamedChild?.text;
  const imported = facts.imports.find(({ binding }) => facts.bindings[binding]?.name === first);
  return imported && /^typing(_extensions)?$/.test(imported.module)
    ? (imported.name ?? last.text)
    : undefined;
}

/** Records the names in an annotation, and gives the value of something that has this type. */
export function readType(node: SyntaxNode | null, builder: FactsBuilder): Value {
  if (!node) return UNKNOWN;
  const [first, ...rest] = node.namedChildren;
  switch (node.type) {
    case 'type':
      return readType(first ?? null, builder);
    case 'string':
      return readQuotedType(node, builder);
    case 'union_type':
    case 'binary_operator':
      return either(node.namedChildren.map((part) => readType(part, builder)));
    case 'generic_type':
      return first ? readGeneric(first, rest[0]?.namedChildren ?? [], builder) : UNKNOWN;
    case 'subscript':
      return first ? readGeneric(first, rest, builder) : UNKNOWN;
    default: {
      const value = builder.visit(node);
      if (/(^|\.)(Any|object)$/.test(node.text)) return UNKNOWN;
      return derive('instance', /(^|\.)Self$/.test(node.text) ? builder.self : value);
    }
  }
}
