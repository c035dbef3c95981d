/** What a top-level statement declares and names, and where each place in a changed file came from. */
import type { Target } from '../index/resolve/meanings.ts';
import type { Comparison, Declared } from './comparison.ts';
import { isLocal, isMember } from './meanings.ts';
import type { StatementPair } from './pairing.ts';
import { listReferences, type Statement } from './source-file.ts';

export function listTopLevel(statement: Statement, wanted: (use: string) => boolean): Declared[] {
  const { path: file, facts } = statement.file;
  const indexes = new Set(
    listReferences(statement)
      .filter(({ use }) => wanted(use))
      .map(({ binding }) => binding),
  );
  return [...indexes].flatMap((index) => {
    const binding = facts.bindings[index];
    const declared = binding && { file, facts, index, binding };
    return declared && !isLocal(declared) && !isMember(declared) ? declared : [];
  });
}

export const listDeclared = (statement: Statement): Declared[] =>
  listTopLevel(statement, (use) => use === 'declare');

export const asTarget = ({ file, index }: Declared): Target => ({ kind: 'binding', file, binding: index });

/** The statement around an offset of a new file, with its old self. */
export function findPairAt(comparison: Comparison, file: string, offset: number): StatementPair | undefined {
  const statement = comparison.files
    .find(({ after }) => after?.path === file)
    ?.after?.statements.find(({ shape }) => shape.start <= offset && offset < shape.end);
  return statement && comparison.pairOf.get(statement);
}
