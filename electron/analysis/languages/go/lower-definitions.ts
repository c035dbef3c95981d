import { at, evaluate, tupleAt } from '../../ir/build.ts';
import type { Lowering } from '../../ir/lowering.ts';
import type { ClassIr, Expression, FunctionIr, Parameter, Statement, Type } from '../../ir/nodes.ts';
import type { SyntaxNode } from '../syntax.ts';

const namesOf = (node: SyntaxNode): SyntaxNode[] =>
  node.childrenForFieldName('name').filter((name) => name.isNamed);

function lowerParameters(node: SyntaxNode | null, lower: Lowering): Parameter[] {
  if (node?.type !== 'parameter_list') return [];
  return node.namedChildren.flatMap((declaration) => {
    const names = namesOf(declaration);
    return (names.length > 0 ? names : [undefined]).map((name): Parameter => ({
      ...at(name ?? declaration),
      target: name ? lower.pattern(name) : { kind: 'ignore', ...at(declaration) },
      passing: declaration.childOfType('...') ? 'rest' : 'position',
      type: lower.type(declaration.childForFieldName('type')),
      decorators: [],
    }));
  });
}

function lowerResultType(node: SyntaxNode | null, lower: Lowering): Type | undefined {
  if (node?.type !== 'parameter_list') return lower.optionalType(node);
  const items = lowerParameters(node, lower).flatMap((result) => result.type ?? []);
  return items.length > 1 ? { kind: 'tuple', items } : items[0];
}

/** What a `return` with no operands gives: the named results of its function. */
export function lowerNamedResults(node: SyntaxNode, lower: Lowering): Expression | undefined {
  let holder = node.parent;
  while (holder && !holder.childForFieldName('parameters')) holder = holder.parent;
  const results = lowerParameters(holder?.childForFieldName('result') ?? null, lower);
  const names = results.flatMap(({ target }) => (target.kind === 'name' ? [target] : []));
  return names.length > 1 ? tupleAt(node, names) : names[0];
}

function defineFunction(
  node: SyntaxNode,
  role: FunctionIr['role'],
  name: string | undefined,
  lower: Lowering,
): FunctionIr {
  const body = node.childForFieldName('body');
  const result = node.childForFieldName('result');
  const receiver = lowerParameters(node.childForFieldName('receiver'), lower)[0]?.target;
  const header = {
    name,
    role,
    parameters: lowerParameters(node.childForFieldName('parameters'), lower),
    receiver: receiver?.kind === 'name' ? receiver : undefined,
    hasPointerReceiver:
      node.childForFieldName('receiver')?.firstNamedChild?.childForFieldName('type')?.type === 'pointer_type',
    returnType: lowerResultType(result, lower),
    isAbstract: !body,
  };
  return lower.defineFunction(node, header, (filled) => {
    const results = lowerParameters(result, lower).filter(({ target }) => target.kind === 'name');
    filled.body = [
      ...results.map(({ target, type }): Statement => ({ kind: 'declare', ...at(node), target, type })),
      ...lower.block(body),
    ];
  });
}

export function lowerFunction(node: SyntaxNode, lower: Lowering): Statement {
  const name = node.childForFieldName('name');
  const value: Expression = {
    kind: 'function',
    ...at(node),
    function: defineFunction(node, 'function', name?.text, lower),
  };
  return { kind: 'declare', ...at(node), target: lower.pattern(name), value };
}

function findLiteralName(node: SyntaxNode): string | undefined {
  const list = node.parent;
  const holder = list?.parent;
  if (!list || !holder) return undefined;
  if (holder.type === 'keyed_element') return /^\w+$/.exec(holder.firstNamedChild?.text ?? '')?.[0];
  if (list.type !== 'expression_list') return undefined;
  const places = holder.childForFieldName('left')?.namedChildren ?? namesOf(holder);
  const place = places[list.namedChildren.indexOf(node)];
  return place?.type === 'identifier' ? place.text : place?.childForFieldName('field')?.text;
}

export function lowerLiteral(node: SyntaxNode, lower: Lowering): Expression {
  return {
    kind: 'function',
    ...at(node),
    function: defineFunction(node, 'lambda', findLiteralName(node), lower),
  };
}

export function lowerMethod(node: SyntaxNode, lower: Lowering): Statement {
  const target = lowerParameters(node.childForFieldName('receiver'), lower)[0]?.type;
  const name = target?.kind === 'named' ? target.name : undefined;
  return evaluate(
    lower.defineClass(node, { name, form: 'extension', target }, (filled) => {
      filled.methods.push({
        function: defineFunction(node, 'method', node.childForFieldName('name')?.text, lower),
      });
    }),
  );
}

function lowerMember(node: SyntaxNode, into: ClassIr, lower: Lowering): void {
  if (node.type === 'method_elem') {
    into.methods.push({
      function: defineFunction(node, 'method', node.childForFieldName('name')?.text, lower),
    });
  } else if (node.type === 'type_elem') {
    into.interfaces.push(lower.type(node));
  } else {
    const type = lower.type(node.childForFieldName('type'));
    const field = { ...at(node), type, isStatic: false, decorators: [] };
    const names = namesOf(node);
    for (const name of names) into.fields.push({ ...field, name: name.text });
    if (names.length === 0 && type.kind === 'named') {
      into.fields.push({ ...field, name: type.name.split('.').at(-1) ?? '', isEmbedded: true });
    }
  }
}

export function lowerTypeSpecification(node: SyntaxNode, lower: Lowering): Statement[] {
  const name = lower.name(node.childForFieldName('name') ?? node);
  const type = node.childForFieldName('type');
  if (node.type === 'type_alias') {
    lower.module.aliases.push({ name, type: lower.type(type) });
    return [];
  }
  const isInterface = type?.type === 'interface_type';
  const members = isInterface ? type : type?.childOfType('field_declaration_list');
  const header = {
    name: name.name,
    form: isInterface ? 'interface' : 'class',
    target: members ? undefined : lower.type(type),
  } as const;
  const value = lower.defineClass(node, header, (filled) => {
    for (const member of members?.namedChildren ?? []) lowerMember(member, filled, lower);
  });
  return [{ kind: 'declare', ...at(node), target: name, value }];
}
