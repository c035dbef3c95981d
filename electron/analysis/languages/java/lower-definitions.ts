import { at, returnOf, storeInThis } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { ClassIr, Expression, FunctionIr, Parameter, Statement } from '../../ir/nodes.ts';
import { lowerArguments } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { withDimensions } from './lower-expressions.ts';

const FORMS: Record<string, ClassIr['form']> = {
  interface_declaration: 'interface',
  annotation_type_declaration: 'interface',
  enum_declaration: 'enum',
};

const isStatic = (node: SyntaxNode): boolean => Boolean(node.childOfType('modifiers')?.childOfType('static'));

const lowerAnnotations = (node: SyntaxNode, lower: Lowering): Expression[] =>
  lower.expressions(node.childOfType('modifiers'));

function lowerParameter(node: SyntaxNode, lower: Lowering): Parameter {
  const isRest = node.type === 'spread_parameter';
  const name = (isRest ? node.lastNamedChild : node)?.childForFieldName('name') ?? node;
  const type = isRest ? node.namedChildren.at(-2) : node.childForFieldName('type');
  return {
    ...at(node),
    target: lower.name(name),
    passing: isRest ? 'rest' : 'position',
    type: type && type.text !== 'var' ? withDimensions(lower.type(type), node) : undefined,
    decorators: lowerAnnotations(node, lower),
  };
}

function lowerParameters(node: SyntaxNode | null | undefined, lower: Lowering): Parameter[] {
  const listed = node?.type === 'identifier' ? [node] : (node?.namedChildren ?? []);
  return listed
    .filter(({ type }) => type !== 'receiver_parameter')
    .map((child) => lowerParameter(child, lower));
}

function defineMethod(node: SyntaxNode, lower: Lowering): FunctionIr {
  const body = node.childForFieldName('body');
  const header = {
    name: node.childForFieldName('name')?.text,
    role: node.type.includes('constructor') ? 'constructor' : 'method',
    decorators: lowerAnnotations(node, lower),
    returnType: lower.optionalType(node.childForFieldName('type')),
    isStatic: isStatic(node),
    isAbstract: !body,
  } as const;
  return lower.defineFunction(node, header, (filled) => {
    const isCompact = node.type === 'compact_constructor_declaration';
    const parameters = (isCompact ? node.parent?.parent : node)?.childForFieldName('parameters');
    filled.parameters = lowerParameters(parameters, lower);
    filled.body = lower.block(body);
  });
}

export function lowerLambda(node: SyntaxNode, lower: Lowering): Expression {
  const place = node.parent?.childForFieldName(node.parent.type === 'variable_declarator' ? 'name' : 'left');
  const name = (place?.childForFieldName('field') ?? place)?.text;
  const created = lower.defineFunction(
    node,
    { name: name?.includes('[') ? undefined : name, role: 'lambda' },
    (filled) => {
      const body = node.childForFieldName('body');
      filled.parameters = lowerParameters(node.childForFieldName('parameters'), lower);
      filled.body = body?.type === 'block' ? lower.block(body) : [returnOf(lower.expression(body))];
    },
  );
  return { kind: 'function', ...at(node), function: created };
}

function lowerFields(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  for (const declarator of node.childrenForFieldName('declarator')) {
    into.fields.push({
      ...at(declarator),
      name: declarator.childForFieldName('name')?.text ?? '',
      type: withDimensions(lower.type(node.childForFieldName('type')), declarator),
      value: lower.optional(declarator.childForFieldName('value')),
      isStatic: isStatic(node) || into.form === 'interface',
      decorators: lowerAnnotations(node, lower),
    });
  }
}

function lowerConstruction(node: SyntaxNode, type: Expression, lower: Lowering, name?: string): Expression {
  const given = lowerArguments(node, lower);
  const body = node.childOfType('class_body');
  const callee = body
    ? lower.defineClass(node, { name, bases: [type] }, (filled) => lowerMembers(body, filled, lower))
    : type;
  return { kind: 'call', ...at(node), callee, arguments: given, form: 'new' };
}

export function lowerCreation(node: SyntaxNode, lower: Lowering): Expression {
  return lowerConstruction(node, lower.field(node, 'type'), lower);
}

function lowerEnumConstant(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  const name = node.childForFieldName('name')?.text ?? '';
  const type = lower.name(node.parent?.parent?.childForFieldName('name') ?? node);
  const value = lowerConstruction(node, type, lower, name);
  into.fields.push({ ...at(node), name, value, isStatic: true, decorators: lowerAnnotations(node, lower) });
}

function lowerMembers(body: SyntaxNode | null, into: ClassIr, lower: Lowering): void {
  for (const node of body?.namedChildren ?? []) {
    if (/^(field|constant)_declaration$/.test(node.type)) lowerFields(node, into, lower);
    else if (/(method|constructor|element)_declaration$/.test(node.type)) {
      into.methods.push({ function: defineMethod(node, lower) });
    } else if (node.type === 'enum_constant') lowerEnumConstant(node, into, lower);
    else if (node.type === 'enum_body_declarations') lowerMembers(node, into, lower);
    else if (node.type === 'block') into.initializer.push(...lower.block(node));
    else into.body.push(...lower.statements(node));
  }
}

/** Spells out what a record leaves unsaid: a field for each component, and its constructor. */
function completeRecord(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  const components = node.childForFieldName('parameters');
  const parameters = lowerParameters(components, lower);
  const stores: Statement[] = [];
  for (const { target, type, decorators } of parameters) {
    if (target.kind !== 'name') continue;
    into.fields.push({ ...at(node), name: target.name, type, isStatic: false, decorators });
    stores.push(storeInThis(node, target.name, target));
  }
  const written = into.methods.find(
    (method) =>
      method.function.role === 'constructor' && method.function.parameters.length === parameters.length,
  )?.function;
  if (!written) {
    const header = { name: into.name, role: 'constructor', parameters, body: stores } as const;
    into.methods.push({ function: lower.defineFunction(components ?? node, header, () => {}) });
  } else if (written.parameters[0]?.start === parameters[0]?.start) {
    written.body.push(...stores);
  }
}

export function lowerClass(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name') ?? node;
  const interfaces = node.childForFieldName('interfaces') ?? node.childOfType('extends_interfaces');
  const header: Partial<ClassIr> = {
    name: name.text,
    form: FORMS[node.type] ?? 'class',
    decorators: lowerAnnotations(node, lower),
    bases: lower.expressions(node.childForFieldName('superclass')),
    interfaces: lower.types(interfaces?.firstNamedChild),
  };
  const value = lower.defineClass(node, header, (filled) => {
    lowerMembers(node.childForFieldName('body'), filled, lower);
    if (node.type === 'record_declaration') completeRecord(node, filled, lower);
  });
  return { kind: 'declare', ...at(node), target: lower.name(name), value };
}
