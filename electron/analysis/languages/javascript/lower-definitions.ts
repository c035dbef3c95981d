import {
  at,
  floatAt,
  freeNameAt,
  namedType,
  returnOf,
  storeInThis,
  stringAt,
  unionOf,
  unknownAt,
  withArguments,
} from '../../ir/build.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { ClassIr, Expression, FunctionIr, Parameter, Statement, Type } from '../../ir/nodes.ts';
import { lowerInner, lowerInnerType, lowerNamedType } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerKey } from './lower-expressions.ts';

const TRANSPARENT = /^(parenthesized|as|satisfies|non_null)_expression$/;
const METHODS = /^(method_definition|abstract_method_signature|method_signature)$/;
const FIELDS = /^((public_)?field_definition|property_signature)$/;
/** The field that names the place to which each kind of node gives its value. */
const NAMING_FIELDS: Record<string, string> = {
  variable_declarator: 'name',
  assignment_expression: 'left',
  augmented_assignment_expression: 'left',
  assignment_pattern: 'left',
  object_assignment_pattern: 'left',
  required_parameter: 'pattern',
  pair: 'key',
  field_definition: 'property',
  public_field_definition: 'name',
};

const has = (node: SyntaxNode, keyword: string): boolean => node.childOfType(keyword) !== null;

function spellName(node: SyntaxNode | null | undefined): string | undefined {
  if (!node) return undefined;
  if (node.type.includes('identifier') || node.type === 'number') return node.text;
  if (node.type === 'string') return node.text.slice(1, -1);
  if (node.type === 'member_expression') return node.lastNamedChild?.text;
  const index =
    node.childForFieldName('index') ?? (node.type === 'computed_property_name' && node.firstNamedChild);
  if (index && index.type === 'string') return spellName(index);
  return node.type === 'computed_property_name' ? node.text : undefined;
}

/** Its own name, or that of the variable or property that it is given to. */
function findName(node: SyntaxNode): string | undefined {
  const own = spellName(node.childForFieldName('name'));
  if (own) return own;
  let holder = node.parent;
  while (holder && TRANSPARENT.test(holder.type)) holder = holder.parent;
  if (holder?.type === 'export_statement') return 'default';
  return spellName(holder?.childForFieldName(NAMING_FIELDS[holder.type] ?? ''));
}

/** TypeScript's grammar puts the decorators of a method before it, and of an exported class on the export. */
function lowerDecorators(node: SyntaxNode, lower: Lowering): Expression[] {
  const found = node.childrenForFieldName('decorator');
  if (node.parent?.type === 'class_body' || node.parent?.type === 'export_statement') {
    const siblings = node.parent.namedChildren;
    const before = siblings.slice(0, siblings.indexOf(node));
    found.unshift(...before.slice(before.findLastIndex((sibling) => sibling.type !== 'decorator') + 1));
  }
  return found.map((decorator) => lowerInner(decorator, lower));
}

function lowerParameter(node: SyntaxNode, lower: Lowering): Parameter {
  const pattern = lower.pattern(node.childForFieldName('pattern') ?? node);
  return {
    ...at(node),
    target: pattern.kind === 'rest' || pattern.kind === 'default' ? pattern.target : pattern,
    passing: pattern.kind === 'rest' ? 'rest' : 'position',
    type: findElementType(lower.optionalType(node.childForFieldName('type')), pattern.kind === 'rest'),
    default: pattern.kind === 'default' ? pattern.value : lower.optional(node.childForFieldName('value')),
    optional: node.type === 'optional_parameter',
    decorators: lowerDecorators(node, lower),
  };
}

function findElementType(type: Type | undefined, isRest: boolean): Type | undefined {
  if (!isRest) return type;
  return type?.kind === 'array' ? type.element : type?.kind === 'named' ? type.arguments[0] : undefined;
}

/** `constructor(private name: T)` also declares a field and sets it. */
function lowerParameterProperties(parameters: SyntaxNode[], lower: Lowering): Statement[] {
  return parameters.flatMap((node) => {
    const name = node.childForFieldName('pattern');
    if (!name || !(has(node, 'accessibility_modifier') || has(node, 'readonly'))) return [];
    const type = lower.optionalType(node.childForFieldName('type'));
    lower.class?.fields.push({ ...at(node), name: name.text, type, isStatic: false, decorators: [] });
    return [storeInThis(node, name.text, lower.expression(name))];
  });
}

function findRole(node: SyntaxNode, name: string | undefined): FunctionIr['role'] {
  if (node.type === 'arrow_function') return 'lambda';
  if (!METHODS.test(node.type)) return 'function';
  if (has(node, 'get')) return 'getter';
  if (has(node, 'set')) return 'setter';
  return name === 'constructor' && node.parent?.type === 'class_body' ? 'constructor' : 'method';
}

function defineFunction(node: SyntaxNode, lower: Lowering): FunctionIr {
  const name = findName(node);
  const body = node.childForFieldName('body');
  const ownName =
    /^(function_expression|generator_function)$/.test(node.type) && node.childForFieldName('name');
  const header = {
    name,
    role: findRole(node, name),
    ownName: ownName ? lower.name(ownName) : undefined,
    decorators: lowerDecorators(node, lower),
    returnType: lower.optionalType(node.childForFieldName('return_type')),
    isAsync: has(node, 'async'),
    isGenerator: has(node, '*'),
    isStatic: has(node, 'static'),
    isAbstract: !body,
  };
  return lower.defineFunction(node, header, (filled) => {
    const listed =
      node.childForFieldName('parameters')?.namedChildren ?? node.childrenForFieldName('parameter');
    const parameters = listed.filter((parameter) => parameter.childForFieldName('pattern')?.type !== 'this');
    filled.parameters = parameters.map((parameter) => lowerParameter(parameter, lower));
    if (body && body.type !== 'statement_block') filled.body = [returnOf(lower.expression(body))];
    else filled.body = [...lowerParameterProperties(parameters, lower), ...lower.block(body)];
  });
}

export function lowerFunction(node: SyntaxNode, lower: Lowering): Expression {
  return { kind: 'function', ...at(node), function: defineFunction(node, lower) };
}

function lowerMember(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  const nameNode = node.childForFieldName('name') ?? node.childForFieldName('property');
  if (METHODS.test(node.type)) {
    const isOverload = node.type === 'method_signature' && into.form === 'class';
    if (isOverload) return;
    const key = nameNode?.type === 'computed_property_name' ? lowerKey(nameNode, lower) : undefined;
    into.methods.push({ function: defineFunction(node, lower), key });
  } else if (FIELDS.test(node.type)) {
    into.fields.push({
      ...at(node),
      name: spellName(nameNode) ?? '',
      type: lower.optionalType(node.childForFieldName('type')),
      value: lower.optional(node.childForFieldName('value')),
      optional: has(node, '?'),
      isStatic: has(node, 'static'),
      decorators: lowerDecorators(node, lower),
    });
  } else if (node.type === 'class_static_block' || node.type === 'ERROR') {
    into.body.push(...lower.statements(node.childForFieldName('body') ?? node));
  }
}

export function lowerClass(node: SyntaxNode, lower: Lowering): Expression {
  const heritage = node.childOfType('class_heritage');
  const base = heritage && has(heritage, 'extends') ? heritage : heritage?.childOfType('extends_clause');
  const header = {
    name: findName(node),
    form: node.type === 'interface_declaration' ? 'interface' : 'class',
    decorators: lowerDecorators(node, lower),
    bases: base ? [lowerInner(base, lower)] : [],
    interfaces: lower.types(
      heritage?.childOfType('implements_clause') ?? node.childOfType('extends_type_clause'),
    ),
  } as const;
  return lower.defineClass(node, { ...header, bases: [...header.bases] }, (filled) => {
    for (const member of node.childForFieldName('body')?.namedChildren ?? [])
      lowerMember(member, filled, lower);
  });
}

/** A class expression's own name is in view only inside it. */
export function lowerClassExpression(node: SyntaxNode, lower: Lowering): Expression {
  const name = node.childForFieldName('name');
  const value = lowerClass(node, lower);
  return name ? { kind: 'assign', ...at(node), targets: [lower.name(name)], value } : value;
}

export function lowerEnum(node: SyntaxNode, lower: Lowering): Expression {
  let next: number | undefined = 0;
  const entries = (node.childForFieldName('body')?.namedChildren ?? []).map((member) => {
    const counted = next === undefined ? unknownAt(member, 'computed enum member') : floatAt(member, next);
    const value = lower.optional(member.childForFieldName('value')) ?? counted;
    next = value.kind === 'literal' && value.type === 'float' ? value.value + 1 : undefined;
    return { key: stringAt(member, spellName(member.childForFieldName('name') ?? member)), value };
  });
  return { kind: 'record', ...at(node), entries };
}

export const TYPES: Rules<Type> = {
  type_annotation: lowerInnerType,
  parenthesized_type: lowerInnerType,
  readonly_type: lowerInnerType,
  type_identifier: lowerNamedType,
  nested_type_identifier: lowerNamedType,
  predefined_type: (node) => namedType(freeNameAt(node)),
  generic_type: (node, lower) =>
    withArguments(lower.type(node.firstNamedChild), lower.types(node.childForFieldName('type_arguments'))),
  array_type: (node, lower) => ({ kind: 'array', element: lowerInnerType(node, lower) }),
  tuple_type: (node, lower) => ({ kind: 'tuple', items: lower.types(node) }),
  union_type: (node, lower) => unionOf(lower.types(node)),
  literal_type: (node, lower) => {
    const value = lowerInner(node, lower);
    return value.kind === 'literal' ? { kind: 'constant', value } : { kind: 'other', text: node.text };
  },
  object_type: (node, lower) => {
    const members = node.namedChildren;
    if (members.some((member) => member.type !== 'property_signature'))
      return { kind: 'other', text: node.text };
    const fields = members.map((member) => ({
      name: spellName(member.childForFieldName('name')) ?? '',
      type: lower.optionalType(member.childForFieldName('type')),
      optional: has(member, '?'),
    }));
    return { kind: 'record', fields };
  },
};
