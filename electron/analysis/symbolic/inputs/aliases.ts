import { namedType, unionOf } from '../../ir/build.ts';
import { spellPath } from '../../ir/inspect.ts';
import type { Expression, Type } from '../../ir/nodes.ts';

/** The type that a Python assignment such as `Price = int | None` gives a name to. */
export function readAlias(value: Expression): Type {
  if (value.kind === 'literal') return { kind: 'constant', value };
  if (value.kind === 'binary' && value.operator === '|')
    return unionOf([value.left, value.right].map(readAlias));
  if (value.kind === 'name' || value.kind === 'member') return namedType(value);
  if (value.kind !== 'index') return { kind: 'other', text: 'a computed type' };
  const parts = (value.index.kind === 'list' ? value.index.items : [value.index]).map(readAlias);
  const name = spellPath(value.object)?.split('.').at(-1);
  if (name === 'Optional')
    parts.push({ kind: 'constant', value: { ...value, kind: 'literal', type: 'null', value: null } });
  return name === 'Union' || name === 'Literal' || name === 'Optional'
    ? unionOf(parts)
    : namedType(value.object, parts);
}
