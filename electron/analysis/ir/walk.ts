import type { ClassIr, Expression, FunctionIr, Name, Pattern, Statement } from './nodes.ts';

export type IrNode = Expression | Pattern | Statement;

/** Fields that lead out of the node, or to what is not code. */
const SKIPPED_FIELDS = new Set(['type', 'types', 'returnType', 'interfaces', 'parent', 'owner', 'outer']);

function visitFields(holder: object, visit: (node: IrNode) => boolean | void): void {
  for (const [field, value] of Object.entries(holder) as [string, unknown][]) {
    if (typeof value !== 'object' || value === null || SKIPPED_FIELDS.has(field)) continue;
    if ('kind' in value && 'start' in value && visit(value as IrNode) === false) continue;
    visitFields(value, visit);
  }
}

/**
 * Visits every node in and below `root`, those of nested functions and classes too, parents first and
 * otherwise in no promised order. Return false to skip what is below a node.
 */
export function walk(
  root: IrNode | IrNode[] | FunctionIr | ClassIr,
  visit: (node: IrNode) => boolean | void,
): void {
  visitFields({ root }, visit);
}

/** The variables that a pattern assigns. */
export function listBoundNames(pattern: Pattern): Name[] {
  switch (pattern.kind) {
    case 'name':
      return [pattern];
    case 'rest':
    case 'default':
      return listBoundNames(pattern.target);
    case 'items':
      return pattern.items.flatMap(listBoundNames);
    case 'either':
      return pattern.options.flatMap(listBoundNames);
    case 'alias':
      return [pattern.pattern, pattern.target].flatMap(listBoundNames);
    case 'fields':
      return [...pattern.fields.map((field) => field.pattern), pattern.rest ?? []]
        .flat()
        .flatMap(listBoundNames);
    case 'instance':
      return [...pattern.items, ...pattern.fields.map((field) => field.pattern)].flatMap(listBoundNames);
    default:
      return [];
  }
}
