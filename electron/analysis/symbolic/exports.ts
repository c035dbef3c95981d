// How a JavaScript file offers its functions to others.
import { spellPath } from '../ir/inspect.ts';
import type { Assign } from '../ir/nodes.ts';
import type { Export } from '../languages/facts.ts';
import type { Source } from './run/machine.ts';

function listExportAssignments({ module }: Source): Assign[] {
  const assignments = module.main.body.flatMap((node) =>
    node.kind === 'expression' && node.value.kind === 'assign' ? [node.value] : [],
  );
  return assignments.filter(({ targets }) =>
    targets.some(
      (target) => target.kind === 'member' && /^(module\.)?exports\b/.test(spellPath(target) ?? ''),
    ),
  );
}

export const isCommonJs = (source: Source): boolean => listExportAssignments(source).length > 0;

/** The name under which a file exports what it defines as `name`: also `default`, or `=` for the module itself. */
export function findExport(source: Source, name: string): string | undefined {
  const { exports, references } = source.facts;
  const isIt = ({ value }: Export): boolean =>
    value.kind === 'reference' && references[value.reference]?.name === name;
  const entries = listExportAssignments(source).flatMap(({ value }) =>
    value.kind === 'record' ? value.entries : [],
  );
  const entry = entries.find(
    ({ value }) => (value.kind === 'function' ? value.function.name : spellPath(value)) === name,
  );
  if (entry?.key?.kind === 'literal') return `${entry.key.value}`;
  return (exports.find(isIt) ?? exports.find((exported) => exported.name === name))?.name;
}
