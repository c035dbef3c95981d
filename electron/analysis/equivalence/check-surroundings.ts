/** What stands around a name can let other code see it: the body of a macro, or a namespace. */
import { findAncestor, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, Space } from '../languages/facts.ts';
import { locate, type Comparison, type Declared, type Rename } from './comparison.ts';
import { isLocal, isMember, keyOf } from './meanings.ts';
import { findToken, listOccurrences } from './mentions.ts';
import { isErased } from './named.ts';
import { isLinkage, listUses } from './uses.ts';
import { declareBinding } from './values/callees.ts';

/** Only a Rust macro's variables are those of its definition. Any other name is looked up where the macro is used. */
export function checkMacroBodies(
  comparison: Comparison,
  rename: Rename,
  rules: EquivalenceRules,
): string | undefined {
  const isVariable = ({ binding: { kind, name } }: Declared): boolean =>
    (kind === 'variable' || kind === 'parameter') && /^[a-z_]/.test(name);
  const isItem = (declared: Declared): boolean =>
    !isMember(declared) && !(isLocal(declared) && isVariable(declared));
  if (!rules.layout.importsImplicitly || !isItem(rename.before)) return undefined;
  for (const side of ['before', 'after'] as const) {
    const [view, declared] = [comparison[side], rename[side]];
    const occurrences = listOccurrences(view, declared.binding.name, rules);
    const hasRival = occurrences.some(({ file, facts, index }) => {
      const other = declareBinding(file, facts, facts.references[index]?.binding ?? NONE);
      const isImported = other?.binding.kind === 'import' && !isLocal(other);
      return other && !isImported && keyOf(other) !== keyOf(declared) && isItem(other);
    });
    for (const { file, facts, index } of occurrences) {
      const { form, offset = 0, binding } = facts.references[index] ?? {};
      if (form !== 'name' || !(hasRival || binding === NONE) || !view.text(file)?.includes('macro_rules'))
        continue;
      const token = findToken(view, file, offset);
      if (token && token.field !== 'name' && findAncestor(token, ({ type }) => type === 'macro_definition'))
        return `the macro at ${locate(view, file, offset)} may mean another ${declared.binding.name} where it is used`;
    }
  }
  return undefined;
}

/** A TypeScript namespace is an object, and what it exports are its keys. */
export function checkNamespace(
  { before: view }: Comparison,
  { before }: Rename,
  rules: EquivalenceRules,
): string | undefined {
  const { file, facts, binding } = before;
  if (!rules.naming.dynamic || isErased(before, rules)) return undefined;
  for (
    let scope = facts.scopes[binding.scope];
    scope?.kind === 'namespace';
    scope = facts.scopes[scope.parent]
  ) {
    const namespace = declareBinding(file, facts, facts.definitions[scope.definition]?.binding ?? NONE);
    for (const use of namespace ? listUses(view, namespace, rules) : []) {
      const reference = use.facts.references[use.index];
      if (reference?.use !== 'read' || reference.space === Space.type) continue;
      // Under an alias it can go anywhere unseen.
      const isHeld = isLinkage(use)
        ? reference.form === 'imported'
        : view.text(use.file)?.charAt(reference.offset + reference.name.length) !== '.';
      if (isHeld) return `${locate(view, use.file, reference.offset)} uses its namespace as a value`;
    }
  }
  return undefined;
}
