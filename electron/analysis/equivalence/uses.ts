/** How a definition is used, beyond being called. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import { isTestFile } from '../index/spelling.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { Space } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, type Declared } from './comparison.ts';
import { isLocal, isMember, keyOf, readMeaning } from './meanings.ts';
import {
  escapePattern,
  findReflection,
  findToken,
  listCodeOutsideTests,
  listCodeWith,
  listOccurrences,
  stemOf,
  type Occurrence,
} from './mentions.ts';

/** The references that mean this binding, or for a member might. */
export function listUses(view: ProjectView, declared: Declared, rules: EquivalenceRules): Occurrence[] {
  const { file, facts, index: binding } = declared;
  if (isLocal(declared))
    return facts.references.flatMap((reference, index) =>
      reference.binding === binding ? { file, facts, index } : [],
    );
  return listOccurrences(view, declared.binding.name, rules).filter((occurrence) => {
    const { targets, reference } = readMeaning(view, occurrence.file, occurrence.index);
    if (targets.length === 0) return isMember(declared) && reference.form === 'member';
    return targets.some((target) => targetKey(target) === keyOf(declared));
  });
}

export function isLinkage({ facts, index }: Occurrence): boolean {
  const { offset = 0, form, shorthand } = facts.references[index] ?? {};
  const isListed = facts.exports.some(
    (entry) =>
      entry.offset === offset || (entry.value.kind === 'reference' && entry.value.reference === index),
  );
  return form === 'imported' || shorthand === 'import' || isListed;
}

/** Where a function is passed or stored, after which anything may call it or look at it. */
export function findEscape(
  view: ProjectView,
  declared: Declared,
  rules: EquivalenceRules,
  isHarmless?: (token: SyntaxNode) => boolean,
): Occurrence | undefined {
  return listUses(view, declared, rules).find((use) => {
    const reference = use.facts.references[use.index];
    if (reference?.use !== 'read' || reference.space === Space.type) return false;
    // Under an alias it can go anywhere unseen.
    if (isLinkage(use)) return reference.form === 'imported';
    const token = findToken(view, use.file, reference.offset);
    return !token || !(rules.naming.isPlainUse?.(token) || isHarmless?.(token));
  });
}

export function findNamingDecorator(
  { facts, binding }: Declared,
  { naming }: EquivalenceRules,
): string | undefined {
  return facts.definitions[binding.definition]?.decorators?.find((text) => !naming.inertDecorator.test(text));
}

/** Where Python is asked for a module by a string that spells it, for more than one member that is named at once. */
export function findLoadedByName(
  view: ProjectView,
  module: string,
  rules: EquivalenceRules,
): string | undefined {
  const stem = stemOf(module);
  // Where the workspace has a loader of its own, any call may lead to that.
  const hasLoader = view.remember('has loader', () =>
    Boolean(findReflection(view, listCodeOutsideTests(view, rules), /\b(import_module|__import__)\(\w/g)),
  );
  const start = hasLoader ? String.raw`\w\(` : String.raw`\b(import_module|__import__|from_object)\(`;
  const pattern = String.raw`(${start}|\bmodules\[)\s*["']([\w.]*\.)?${escapePattern(stem)}["'](?![^)\]]*[)\]]\.[a-zA-Z])`;
  return findReflection(view, listCodeWith(view, stem, rules), new RegExp(pattern, 'g'));
}

/** Where a module is used whole, as in `getattr(module, name)`, so that any name in it can be reached. */
export function findHeldModule(
  view: ProjectView,
  module: string,
  rules: EquivalenceRules,
  skipsTests = false,
): string | undefined {
  const hasNames =
    languageOf(module)?.modules.exports !== 'listed' ||
    view.facts(module)?.exports.some(({ name }) => name !== '=');
  if (!rules.naming.dynamic || !hasNames) return undefined;
  return view.remember(`held ${skipsTests} ${module}`, () => {
    const words = new Set([stemOf(module), path.parse(module).name]);
    for (const file of new Set([...words].flatMap((word) => listCodeWith(view, word, rules)))) {
      const isTest = isTestFile(view.label(file));
      if (isTest && skipsTests) continue;
      const facts = view.facts(file);
      const text = view.text(file) ?? '';
      const held = facts?.references.find(({ binding, use, offset, name, form }, index) => {
        // A module of a package is one of its members. Tests name it so to patch it, by a string that is judged apart.
        const isModule =
          form === 'name'
            ? facts.bindings[binding]?.kind === 'import'
            : form === 'member' && !isTest && words.has(name);
        if (
          !isModule ||
          use === 'declare' ||
          facts.imports.some(({ start, end }) => form === 'member' && start <= offset && offset < end)
        )
          return false;
        if (/^\s*\??\.(?!__dict__)/.test(text.slice(offset + name.length, offset + name.length + 80)))
          return false;
        const pattern = findToken(view, file, offset)?.parent?.childOfType('object_pattern');
        const isTakenApart = pattern && !/\.\.\.|\]\s*:/.test(pattern.text);
        return (
          !isTakenApart &&
          readMeaning(view, file, index).targets.some(
            (target) => target.kind === 'module' && target.path === module,
          )
        );
      });
      if (held) return locate(view, file, held.offset);
    }
    return undefined;
  });
}
