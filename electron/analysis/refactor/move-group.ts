/** Which top-level statements have to move together, and what they need from those that stay. */
import type { SourceFile } from '../equivalence/source-file.ts';
import { findReferencesIn, NONE, type Reference, type Value } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';

export const listReferencesOf = ({ facts }: SourceFile, statement: SyntaxNode): Reference[] =>
  findReferencesIn(facts, statement.startIndex, statement.endIndex);

export const findStatement = ({ root }: SourceFile, offset: number): SyntaxNode | undefined =>
  root.children.find(({ startIndex, endIndex }) => startIndex <= offset && offset < endIndex);

function isOwnTopLevel({ facts }: SourceFile, binding: number): boolean {
  const { scope = NONE, kind } = facts.bindings[binding] ?? {};
  return scope === 0 && kind !== 'import';
}

/** A name that a function declares `global` is declared there too, but the function is not its definition. */
export const listDeclared = (file: SourceFile, statement: SyntaxNode): number[] => [
  ...new Set(
    listReferencesOf(file, statement)
      .filter(({ use, binding, scope }) => use === 'declare' && scope === 0 && isOwnTopLevel(file, binding))
      .map(({ binding }) => binding),
  ),
];

/** The top-level types and functions to which a statement adds members: a Go method, an `impl` block, a prototype. */
function listExtended(file: SourceFile, statement: SyntaxNode): number[] {
  const { scopes, references } = file.facts;
  const findRoot = (value: Value | undefined): number => {
    if (value?.kind === 'instance') return findRoot(value.of);
    if (value?.kind === 'either') return findRoot(value.options[0]);
    const reference = value?.kind === 'reference' ? references[value.reference] : undefined;
    return reference?.form === 'member' ? findRoot(reference.receiver) : (reference?.binding ?? NONE);
  };
  const isOuter = (scope: number): boolean =>
    scope === 0 || (scopes[scope]?.kind === 'block' && scopes[scope].parent === 0);
  return scopes
    .filter(
      ({ owner, start, parent }) =>
        owner && start >= statement.startIndex && start < statement.endIndex && isOuter(parent),
    )
    .map(({ owner }) => findRoot(owner))
    .filter((binding) => isOwnTopLevel(file, binding));
}

function listParts(file: SourceFile): Map<number, SyntaxNode[]> {
  return file.view.remember(`parts ${file.path}`, () => {
    const parts = new Map<number, SyntaxNode[]>();
    for (const { node } of file.statements)
      for (const binding of [...listDeclared(file, node), ...listExtended(file, node)])
        parts.set(binding, [...(parts.get(binding) ?? []), node]);
    return parts;
  });
}

/** With every overload, method and `impl` block of what they declare, and with all that `follows` accepts of what they use. */
export function completeGroup(
  file: SourceFile,
  seeds: SyntaxNode[],
  follows: (binding: number) => boolean = () => false,
): SyntaxNode[] {
  const group = new Set(seeds);
  for (const statement of group) {
    const used = listReferencesOf(file, statement)
      .map(({ binding }) => binding)
      .filter((binding) => isOwnTopLevel(file, binding) && follows(binding));
    for (const binding of [...listDeclared(file, statement), ...used])
      for (const part of listParts(file).get(binding) ?? []) group.add(part);
  }
  return [...group].sort((a, b) => a.startIndex - b.startIndex);
}

/** With the private helpers that nothing else uses. */
export function addOwnHelpers(file: SourceFile, statements: SyntaxNode[]): SyntaxNode[] {
  const { bindings, definitions, references } = file.facts;
  const helpers = new Set(
    completeGroup(file, statements, () => true)
      .flatMap((statement) => listDeclared(file, statement))
      .filter(
        (binding) =>
          !definitions[bindings[binding]?.definition ?? NONE]?.exported ||
          file.rules.layout.readVisibility === undefined,
      ),
  );
  for (;;) {
    const group = completeGroup(file, statements, (binding) => helpers.has(binding));
    const shared = references.find(
      ({ binding, offset }) =>
        helpers.has(binding) && !group.includes(findStatement(file, offset) as SyntaxNode),
    );
    if (!shared) return group;
    helpers.delete(shared.binding);
  }
}

export const listNamesOf = (file: SourceFile, statements: SyntaxNode[]): string[] => [
  ...new Set(
    statements
      .flatMap((statement) => listDeclared(file, statement))
      .map((binding) => file.facts.bindings[binding]?.name ?? ''),
  ),
];
