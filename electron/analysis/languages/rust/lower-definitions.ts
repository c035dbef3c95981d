import { at, evaluate, returnOf } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { ClassIr, Expression, FunctionIr, Parameter, Statement, Type } from '../../ir/nodes.ts';
import type { SyntaxNode } from '../syntax.ts';
import { isAttribute } from './lower-expressions.ts';
import { lowerTokenTree } from './lower-macros.ts';

const FORMS: Record<string, ClassIr['form']> = {
  trait_item: 'interface',
  enum_item: 'enum',
  impl_item: 'extension',
};

const isSelf = (node: SyntaxNode): boolean =>
  node.type === 'self_parameter' || node.childForFieldName('pattern')?.type === 'self';

function lowerAttributes(node: SyntaxNode, lower: Lowering): Expression[] {
  const siblings = node.parent?.children ?? [];
  const found: Expression[] = [];
  for (let index = siblings.indexOf(node) - 1; index >= 0; index--) {
    const sibling = siblings[index];
    if (sibling?.isComment) continue;
    const attribute = sibling?.type === 'attribute_item' && sibling.firstNamedChild;
    if (!attribute) break;
    const given = lowerTokenTree(attribute.childForFieldName('arguments'), lower).map((value) => ({ value }));
    const callee = lower.expression(attribute.firstNamedChild);
    found.unshift({ kind: 'call', ...at(attribute), callee, arguments: given });
  }
  return found;
}

/** A parameter of type `T`, where `T: Shape`, is used as a `Shape`. */
function lowerBoundedType(type: SyntaxNode | null, item: SyntaxNode, lower: Lowering): Type | undefined {
  const lowered = lower.optionalType(type);
  if (lowered?.kind !== 'named') return lowered;
  const declarations = [item.childForFieldName('type_parameters'), item.childOfType('where_clause')];
  const bounds = declarations
    .flatMap((list) => list?.namedChildren ?? [])
    .find(
      (declared) => declared.firstNamedChild?.text === lowered.name && declared.childForFieldName('bounds'),
    )
    ?.childForFieldName('bounds');
  return bounds ? lower.type(bounds.firstNamedChild) : lowered;
}

function defineFunction(
  node: SyntaxNode,
  role: FunctionIr['role'],
  name: string | undefined,
  lower: Lowering,
): FunctionIr {
  const listed = node.childForFieldName('parameters')?.children ?? [];
  const parameters = listed
    .filter((child) => (child.isNamed || child.type === '_') && !child.isComment)
    .filter((child) => !isSelf(child) && !isAttribute(child))
    .map((child): Parameter => ({
      ...at(child),
      target: lower.pattern(child.type === 'parameter' ? child.childForFieldName('pattern') : child),
      passing: 'position',
      type:
        child.type === 'parameter'
          ? lowerBoundedType(child.childForFieldName('type'), node, lower)
          : undefined,
      decorators: [],
    }));
  const body = node.childForFieldName('body');
  const header = {
    name,
    role,
    parameters,
    decorators: role === 'lambda' ? [] : lowerAttributes(node, lower),
    returnType: lower.optionalType(node.childForFieldName('return_type')),
    isAsync: Boolean(node.childOfType('function_modifiers')?.childOfType('async')),
    isStatic: role === 'method' && !listed.some(isSelf),
    isAbstract: !body,
  };
  return lower.defineFunction(node, header, (filled) => {
    const value = lower.optional(body);
    if (value?.kind !== 'sequence' || value.label !== undefined) filled.body = value ? [returnOf(value)] : [];
    else filled.body = value.value ? [...value.body, returnOf(value.value)] : value.body;
  });
}

export function lowerFunction(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name') ?? node;
  const value: Expression = {
    kind: 'function',
    ...at(node),
    function: defineFunction(node, 'function', name.text, lower),
  };
  return { kind: 'declare', ...at(node), target: lower.name(name), value };
}

export function lowerClosure(node: SyntaxNode, lower: Lowering): Expression {
  const place = node.parent?.childForFieldName(node.parent.type === 'let_declaration' ? 'pattern' : 'field');
  const name = place?.type.endsWith('identifier') ? place.text : undefined;
  return { kind: 'function', ...at(node), function: defineFunction(node, 'lambda', name, lower) };
}

function lowerMember(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  const name = node.childForFieldName('name')?.text ?? '';
  const field = { ...at(node), name, decorators: [] };
  const type = lower.optionalType(node.childForFieldName('type'));
  if (node.type.startsWith('function_') && node.field !== 'type') {
    into.methods.push({ function: defineFunction(node, 'method', name, lower) });
  } else if (node.field === 'type') {
    into.fields.push({ ...field, name: String(into.fields.length), type: lower.type(node), isStatic: false });
  } else if (node.type === 'field_declaration') {
    into.fields.push({ ...field, type, isStatic: false });
  } else if (node.type === 'const_item' || node.type === 'enum_variant') {
    into.fields.push({
      ...field,
      type,
      value: lower.optional(node.childForFieldName('value')),
      isStatic: true,
    });
  } else if (node.type === 'macro_invocation' || node.type === 'ERROR') {
    into.body.push(...lower.statements(node));
  }
}

/** A struct, an enum, a trait or an `impl` block. */
export function lowerTypeItem(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name');
  const target = lower.optionalType(node.childForFieldName('type'));
  const trait = node.childForFieldName('trait');
  const header = {
    name:
      name?.text ??
      (target?.kind === 'named' ? target.name.split('.').at(-1) : node.childForFieldName('type')?.text),
    form: FORMS[node.type] ?? 'class',
    target,
    interfaces: trait ? [lower.type(trait)] : lower.types(node.childForFieldName('bounds')),
    decorators: lowerAttributes(node, lower),
  };
  const value = lower.defineClass(node, header, (filled) => {
    for (const member of node.childForFieldName('body')?.namedChildren ?? [])
      lowerMember(member, filled, lower);
  });
  return name ? { kind: 'declare', ...at(node), target: lower.name(name), value } : evaluate(value);
}
