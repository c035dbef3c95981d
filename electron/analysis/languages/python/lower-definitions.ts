import {
  at,
  freeNameAt,
  memberAt,
  namedType,
  nullAt,
  returnOf,
  unionOf,
  withArguments,
} from '../../ir/build.ts';
import { spellPath } from '../../ir/inspect.ts';
import type { Lowering, Rules } from '../../ir/lowering.ts';
import type { Expression, FunctionIr, Name, Parameter, Statement, Type } from '../../ir/nodes.ts';
import { lowerInner, lowerInnerType, lowerNamedType } from '../lower-common.ts';
import type { SyntaxNode } from '../syntax.ts';
import { lowerArgumentList } from './lower-expressions.ts';

const SPLATS: Record<string, Parameter['passing']> = {
  list_splat_pattern: 'rest',
  dictionary_splat_pattern: 'keywords',
};

/** Call before the function is entered: defaults belong to the code around it. */
function lowerParameters(node: SyntaxNode, lower: Lowering): Parameter[] {
  const parameters: Parameter[] = [];
  let passing: Parameter['passing'] = 'either';
  for (const child of node.childForFieldName('parameters')?.namedChildren ?? []) {
    if (child.type === 'positional_separator') {
      for (const earlier of parameters) earlier.passing = 'position';
    } else if (child.type === 'keyword_separator') {
      passing = 'name';
    } else {
      const name = child.type.endsWith('parameter') ? (child.firstNamedChild ?? child) : child;
      const splat = SPLATS[name.type];
      parameters.push({
        ...at(child),
        target: lower.pattern(splat ? name.firstNamedChild : name),
        passing: splat ?? passing,
        type: lower.optionalType(child.childForFieldName('type')),
        default: lower.optional(child.childForFieldName('value')),
        decorators: [],
      });
      if (splat) passing = 'name';
    }
  }
  return parameters;
}

function lowerDecorators(node: SyntaxNode, lower: Lowering): Expression[] {
  const siblings = node.parent?.type === 'decorated_definition' ? node.parent.namedChildren : [];
  return siblings.filter((child) => child.type === 'decorator').map((child) => lowerInner(child, lower));
}

function findMethodRole(name: string | undefined, decoratorNames: string[]): FunctionIr['role'] {
  if (name === '__init__') return 'constructor';
  if (decoratorNames.some((text) => /^(\w+\.)*(\w*property|getter)$/.test(text))) return 'getter';
  return decoratorNames.some((text) => text.endsWith('.setter')) ? 'setter' : 'method';
}

export function lowerFunction(node: SyntaxNode, lower: Lowering): Statement {
  const nameNode = node.childForFieldName('name');
  const name = nameNode?.text;
  const decorators = lowerDecorators(node, lower);
  const decoratorNames = decorators.map((decorator) => spellPath(decorator) ?? '');
  const header = {
    name,
    role: lower.isInClassBody ? findMethodRole(name, decoratorNames) : 'function',
    decorators,
    parameters: lowerParameters(node, lower),
    returnType: lower.optionalType(node.childForFieldName('return_type')),
    isAsync: node.childOfType('async') !== null,
    isStatic: decoratorNames.includes('staticmethod'),
  } as const;
  const created = lower.defineFunction(node, header, (filled) => {
    filled.body = lower.block(node.childForFieldName('body'));
  });
  const value: Expression = { kind: 'function', ...at(node), function: created };
  return { kind: 'declare', ...at(node), target: lower.pattern(nameNode), value };
}

function findLambdaName(node: SyntaxNode): string | undefined {
  let holder = node.parent;
  while (holder?.type === 'parenthesized_expression') holder = holder.parent;
  if (!holder || !/^(assignment|named_expression|(typed_)?default_parameter)$/.test(holder.type)) {
    return undefined;
  }
  while (holder.parent?.type === 'assignment') holder = holder.parent;
  const target = holder.firstNamedChild;
  return target?.type === 'identifier' ? target.text : target?.childForFieldName('attribute')?.text;
}

export function lowerLambda(node: SyntaxNode, lower: Lowering): Expression {
  const header = {
    name: findLambdaName(node),
    role: 'lambda',
    parameters: lowerParameters(node, lower),
  } as const;
  const created = lower.defineFunction(node, header, (filled) => {
    filled.body = [returnOf(lower.field(node, 'body'))];
  });
  return { kind: 'function', ...at(node), function: created };
}

export function lowerClass(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name');
  const decorators = lowerDecorators(node, lower);
  const given = lowerArgumentList(node.childForFieldName('superclasses'), lower);
  const bases = given.filter((argument) => !argument.name).map((argument) => argument.value);
  const keywords = given.filter((argument) => argument.name);
  const value = lower.defineClass(node, { name: name?.text, decorators, bases, keywords }, (filled) => {
    filled.body = lower.block(node.childForFieldName('body'));
  });
  return { kind: 'declare', ...at(node), target: lower.pattern(name), value };
}

/** A quoted annotation holds no references, so its first name is looked for among the file's own. */
function lowerQuotedType(node: SyntaxNode, lower: Lowering): Type {
  const text = node.childOfType('string_content')?.text ?? '';
  const options = text.split('|').map((option) => option.trim());
  if (!options.every((option) => /^[\w.]+$/.test(option))) return { kind: 'other', text };
  return unionOf(
    options.map((option): Type => {
      if (option === 'None') return { kind: 'constant', value: nullAt(node) };
      const [first = '', ...members] = option.split('.');
      const binding = lower.facts.bindings.findIndex(({ name, scope }) => scope === 0 && name === first);
      const root: Name = { ...freeNameAt(node, first), binding };
      return namedType(members.reduce<Expression>((object, name) => memberAt(node, object, name), root));
    }),
  );
}

function lowerConstantType(node: SyntaxNode, lower: Lowering): Type {
  const value = lower.expression(node);
  return value.kind === 'literal' ? { kind: 'constant', value } : { kind: 'other', text: node.text };
}

function lowerGeneric(base: SyntaxNode | null, parts: SyntaxNode[], lower: Lowering): Type {
  const isLiteral = /\bLiteral$/.test(base?.text ?? '');
  const typeArguments = parts.map((part) =>
    isLiteral
      ? lowerConstantType(part.type === 'type' ? (part.firstNamedChild ?? part) : part, lower)
      : lower.type(part),
  );
  if (isLiteral || /\bUnion$/.test(base?.text ?? '')) return unionOf(typeArguments);
  if (base && /\bOptional$/.test(base.text)) {
    return unionOf([...typeArguments, { kind: 'constant', value: nullAt(base) }]);
  }
  return withArguments(lower.type(base), typeArguments);
}

export const TYPES: Rules<Type> = {
  type: lowerInnerType,
  parenthesized_expression: lowerInnerType,
  identifier: lowerNamedType,
  attribute: lowerNamedType,
  none: lowerConstantType,
  string: lowerQuotedType,
  union_type: (node, lower) => unionOf(lower.types(node)),
  binary_operator: (node, lower) => unionOf(lower.types(node)),
  generic_type: (node, lower) =>
    lowerGeneric(node.firstNamedChild, node.lastNamedChild?.namedChildren ?? [], lower),
  subscript: (node, lower) => lowerGeneric(node.firstNamedChild, node.namedChildren.slice(1), lower),
  // `Annotated[str, Query()]` keeps its marker as a type of that name.
  call(node, lower) {
    const type = lower.type(node.childForFieldName('function'));
    return type.kind === 'named' ? { ...type, call: lower.expression(node) } : type;
  },
};
