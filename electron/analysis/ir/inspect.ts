// Small readings of single nodes that several analyses need.
import type { ClassIr, Expression, Field, FunctionIr } from './nodes.ts';

export const isClassMethod = (ir: FunctionIr): boolean =>
  ir.decorators.some((decorator) => decorator.kind === 'name' && decorator.name === 'classmethod');

/** `a.b.c`, for a name and its members. */
export function spellPath(expression: Expression): string | undefined {
  if (expression.kind === 'name') return expression.name;
  if (expression.kind !== 'member') return undefined;
  const object = spellPath(expression.object);
  return object && `${object}.${expression.name}`;
}

/** The annotated names in the body of a Python class, which are the fields of a data class. */
export function listAnnotatedNames({ body }: ClassIr): Field[] {
  return body.flatMap((statement) => {
    if (statement.kind !== 'declare' || !statement.type || statement.target.kind !== 'name') return [];
    const { line, start, end, type, target, value } = statement;
    return {
      line,
      start,
      end,
      type,
      name: target.name,
      optional: value !== undefined,
      isStatic: false,
      decorators: [],
    };
  });
}

/** The parts of a regular expression's literal. */
export function splitRegex(literal: string): { source: string; flags: string } {
  const end = literal.lastIndexOf('/');
  return { source: literal.slice(1, end), flags: literal.slice(end + 1) };
}
