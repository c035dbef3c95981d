/** A rename that every reference follows can still be seen: by reflection, a string, a framework or a library. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import { isTestFile } from '../index/spelling.ts';
import { findAncestor, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { checkKeywords } from './check-keywords.ts';
import { checkMethod, listKin } from './check-methods.ts';
import {
  locate,
  logic,
  rejectSlot,
  unknown,
  type Comparison,
  type Declared,
  type Objection,
  type Rename,
} from './comparison.ts';
import { isLocal, isMember, isOutside, keyOf, readMeaning } from './meanings.ts';
import {
  escapePattern,
  findMention,
  findReflection,
  findToken,
  listCode,
  listCodeWith,
  listOccurrences,
  stemOf,
} from './mentions.ts';
import { couldBeOneOf } from './receivers.ts';
import { rulesOf } from './source-file.ts';
import { findEscape, findHeldModule, findNamingDecorator, listUses } from './uses.ts';

type Check = (comparison: Comparison, rename: Rename, rules: EquivalenceRules) => string | undefined;

const isType = ({ binding }: Declared): boolean => /^(class|interface|enum|type)$/.test(binding.kind);

/** True where a module lists its exports, and this is not among them. A script's names are global. */
function isUnexported(declared: Declared): boolean {
  const { file, facts, index } = declared;
  const isModule =
    languageOf(file)?.modules.exports === 'listed' && facts.imports.length + facts.exports.length > 0;
  const isListed = facts.exports.some(
    ({ value }) => value.kind === 'reference' && facts.references[value.reference]?.binding === index,
  );
  return isModule && !isListed && declared.binding.scope === 0;
}

const checkConvention: Check = (_comparison, { before, after }, { naming }) => {
  const [old, current] = [before, after].map((side) =>
    naming.readConvention(side.binding.name, isMember(side)),
  );
  const matters =
    !isLocal(before) || before.binding.name.startsWith('__') || after.binding.name.startsWith('__');
  return matters && old !== current
    ? 'the language or its tools treat one of the names specially'
    : undefined;
};

const checkLegality: Check = (_comparison, { after }, { naming }) => {
  const { facts, binding } = after;
  if (naming.reserved.has(binding.name) && !(naming.dynamic && !naming.keywords && isMember(after)))
    return 'the new name is reserved';
  if (!naming.forbidsShadowing || !isLocal(after)) return undefined;
  const isWithin = (inner: number, outer: number): boolean => {
    const scope = facts.scopes[inner];
    return (
      scope !== undefined && scope.kind !== 'class' && (inner === outer || isWithin(scope.parent, outer))
    );
  };
  const clash = facts.bindings.find((other) => {
    const [first, second] = other.offset < binding.offset ? [other, binding] : [binding, other];
    return other !== binding && other.name === binding.name && isWithin(second.scope, first.scope);
  });
  return clash && 'another local variable in view has the new name';
};

const checkExposure: Check = (comparison, { before, uses }, { naming }) => {
  const { start = 0, nameOffset = 0 } = before.facts.definitions[before.binding.definition] ?? {};
  // To name a getter is to read its value, and not the function.
  const isGetter =
    naming.dynamic && /\bget\s+$/.test(comparison.before.text(before.file)?.slice(start, nameOffset) ?? '');
  for (const { link, pair, before: index } of naming.findExposure ? uses : []) {
    const offset = pair.before.file.facts.references[index]?.offset ?? link.before.start;
    const reason = naming.findExposure?.(
      pair.before.file.root.descendantForIndex(offset),
      isGetter ? 'variable' : before.binding.kind,
    );
    if (reason) return `${reason} (${locate(comparison.before, pair.before.file.path, offset)})`;
  }
  return undefined;
};

const checkDecorators: Check = (_comparison, { before }, rules) => {
  const decorator = findNamingDecorator(before, rules);
  return decorator && `the decorator or attribute ${decorator.replace(/\([^]*/, '')} can read its name`;
};

const checkScope: Check = ({ before: view }, { before }, rules) => {
  const { scope } = rules.naming.reflection;
  if (isMember(before) || !scope) return undefined;
  const { start = 0, end = Infinity } = isLocal(before)
    ? (before.facts.scopes[before.binding.scope] ?? {})
    : {};
  const isInView = ({ startIndex, text }: SyntaxNode): boolean =>
    start <= startIndex &&
    startIndex < end &&
    !(isLocal(before) && /^(sys|glob\w+|window|self|exports|new)$/.test(text));
  const starred = isLocal(before)
    ? []
    : listCodeWith(view, stemOf(before.file), rules).filter((file) => view.text(file)?.includes('import *'));
  const files = new Set([before.file, ...starred, ...listUses(view, before, rules).map(({ file }) => file)]);
  const place = findReflection(view, [...files], scope, isInView);
  return place && `${place} can reach it by a string`;
};

const checkMentions: Check = ({ before: view }, { before, after }, rules) => {
  if (isLocal(before) || isUnexported(before) || before.binding.name.startsWith('#')) return undefined;
  // A string can name a Go type or variable only as source code does, after its package.
  const needsPackage =
    rules.naming.compiled &&
    !isMember(before) &&
    !rules.layout.importsImplicitly &&
    !before.facts.definitions[before.binding.definition]?.parameters;
  const packaged = { beside: `${before.facts.package}.${before.binding.name}`, onlyText: true };
  // A compiled method has no name but the one that follows its type or a value.
  const isQualified = rules.naming.compiled && rules.layout.importsImplicitly && isMember(before);
  const options = { rules, isCode: true, isQualified, ...(needsPackage && packaged) };
  const old = findMention(view, before.binding.name, options);
  if (old) return `${old} may name it in a string or a setting`;
  const current =
    !rules.naming.compiled && findMention(view, after.binding.name, { rules, isCode: true, onlyText: true });
  return current ? `${current} may name ${after.binding.name} in a string or a setting` : undefined;
};

/** Scripts share their globals, and an import can find its module in ways that the resolver does not know. */
const checkLeftovers: Check = ({ after: view }, { before }, rules) => {
  if (isLocal(before) || isMember(before) || isUnexported(before)) return undefined;
  const stem = stemOf(before.file);
  const left = listOccurrences(view, before.binding.name, rules).find(({ file, index }) => {
    const meaning = readMeaning(view, file, index);
    const { form, binding, space } = meaning.reference;
    if (
      form === 'keyword' ||
      !(space & before.binding.space) ||
      (meaning.targets.length > 0 && !isOutside(meaning))
    )
      return false;
    if (form === 'name' && binding === NONE) return true;
    if (meaning.targets.length > 0) return meaning.targets.some((target) => targetKey(target).includes(stem));
    return form !== 'member' || (rules.naming.dynamic && view.text(file)?.includes(stem));
  });
  const place = left && locate(view, left.file, left.facts.references[left.index]?.offset ?? 0);
  if (place) return `${place} may still mean it`;
  const held = findHeldModule(view, before.file, rules);
  return held && `${held} uses its module as a value`;
};

const scopeOf = ({ facts, binding }: Declared): number =>
  facts.definitions[binding.definition]?.scope ?? NONE;

const listNear = (view: ProjectView, declared: Declared, rules: EquivalenceRules): string[] =>
  isLocal(declared) ? [declared.file] : listCodeWith(view, declared.binding.name, rules);

/** The files whose reflection could matter, the nearest first. A test that never spells a name cannot expect it. */
function listReaders(view: ProjectView, declared: Declared, rules: EquivalenceRules): string[] {
  const near = new Set(listNear(view, declared, rules));
  const isReader = (file: string): boolean => !near.has(file) && !isTestFile(view.label(file));
  return [...near, ...listCode(view, rules).filter(isReader)];
}

const checkReflection: Check = ({ before: view }, { before }, rules) => {
  const { naming } = rules;
  const isFunction = before.binding.kind === 'function' || before.binding.kind === 'method';
  const escapes = (isFunction || isType(before)) && findEscape(view, before, rules);
  if (!isType(before) && !escapes) return undefined;
  const near = new Set(listNear(view, before, rules));
  const kin = (): Set<string> => listKin(view, before.file, scopeOf(before), rules).classes;
  // The wording of an error far from the name is no more behaviour than a stack trace is.
  const accept =
    (isOfInstance: boolean) =>
    (token: SyntaxNode, file: string): boolean =>
      (near.has(file) || !findAncestor(token, naming.isRaising)) &&
      (!isOfInstance || couldBeOneOf(view, file, token, kin()));
  const { className, functionName, anyName } = naming.reflection;
  const files = listReaders(view, before, rules);
  const isBare = (token: SyntaxNode, file: string): boolean =>
    accept(false)(token, file) &&
    !(naming.dynamic && /^(type\(|\w+\.__class__)/.test(token.parent?.text ?? ''));
  const place =
    (isFunction ? undefined : findReflection(view, files, className, accept(true))) ??
    (escapes &&
      (findReflection(view, files, functionName, isBare) ??
        (findEscape(view, before, rules, naming.isCallback) &&
          findReflection(view, [...near], anyName, isBare))));
  return place ? `${place} reads names by reflection` : undefined;
};

const checkIndirectSpellings: Check = ({ before: view }, { before }, rules) => {
  const { stack, derivedFrom } = rules.naming.reflection;
  const { kind, name } = before.binding;
  const code = listCode(view, rules);
  const reader =
    /^(function|method)$/.test(kind) && findReflection(view, listReaders(view, before, rules), stack);
  if (reader) return `${reader} reads the names of running functions`;
  const mangled =
    (kind === 'class' || name.startsWith('__')) && findReflection(view, code, derivedFrom?.(name));
  return mangled ? `${mangled} spells a name that is made from it` : undefined;
};

/** In Go a key is a field or a variable, by the type of its literal; and a package's names clash with any file's imports. */
const checkPackageNames: Check = ({ after: view }, { before, after }, { layout }) => {
  if (layout.initialisation !== 'folder' || isMember(after)) return undefined;
  const { start = 0, end = Infinity } = after.facts.scopes[after.binding.scope] ?? {};
  const key = after.facts.references.find(
    ({ name, form, use, offset }, index) =>
      [before, after].some(({ binding }) => binding.name === name) &&
      form === 'member' &&
      use === 'write' &&
      start <= offset &&
      offset < end &&
      view.text(after.file)?.charAt(offset + name.length) === ':' &&
      readMeaning(view, after.file, index).targets.every((target) => targetKey(target).includes('<builtin>')),
  );
  if (key) return `the key at ${locate(view, after.file, key.offset)} may mean it`;
  const clash =
    !isLocal(after) &&
    view
      .filesIn(path.dirname(after.file))
      ?.find((file) =>
        view
          .facts(file)
          ?.bindings.some(
            ({ kind, name, scope }) => kind === 'import' && scope === 0 && name === after.binding.name,
          ),
      );
  return clash ? `${view.label(clash)} imports a package of the new name` : undefined;
};

/** A library's base class, such as an enum, prints the name of whatever extends it. So does the language itself. */
const checkPrinting: Check = ({ before: view }, { before }, rules) => {
  const { naming } = rules;
  const declaration = isType(before) && findToken(view, before.file, before.binding.offset);
  if (!declaration) return undefined;
  const kin = listKin(view, before.file, scopeOf(before), rules);
  if (naming.dynamic && kin.foreignBases[0] && before.facts.scopes[scopeOf(before)]?.bases?.length)
    return `its base ${kin.foreignBases[0]} can read its name`;
  const family = [...kin.files].flatMap((file) => listClassTexts(view, file, kin.classes));
  const place = findReflection(
    view,
    naming.compiled
      ? listCode(view, rules)
      : [...new Set([...listNear(view, before, rules), ...listCodeWith(view, stemOf(before.file), rules)])],
    naming.describePrinters?.(declaration, family.join('\n')),
  );
  return place && `${place} may print its name`;
};

function listClassTexts(view: ProjectView, file: string, classes: ReadonlySet<string>): string[] {
  const { scopes = [], definitions = [] } = view.facts(file) ?? {};
  return scopes.flatMap(({ definition }, at) => {
    const { start = 0, end = 0 } = definitions[definition] ?? {};
    return classes.has(`${file}#${at}`) ? (view.text(file)?.slice(start, end) ?? []) : [];
  });
}

/** Each importer gives a default export a name of its own, and can read the real one through it. */
const checkDefaultExport: Check = ({ before: view }, { before }, rules) => {
  const isDefault = before.facts.exports.some(
    ({ name, value }) =>
      (name === 'default' || name === '=') &&
      value.kind === 'reference' &&
      before.facts.references[value.reference]?.binding === before.index,
  );
  for (const file of isDefault ? listCodeWith(view, stemOf(before.file), rules) : []) {
    const { imports = [], bindings = [] } = view.facts(file) ?? {};
    const locals = imports.flatMap(({ module, binding }) =>
      module.includes(stemOf(before.file)) ? (bindings[binding]?.name ?? []) : [],
    );
    const pattern = new RegExp(`\\b(${locals.map(escapePattern).join('|')})\\??\\.name\\b`, 'g');
    const place = locals.length > 0 && findReflection(view, [file], pattern);
    if (place) return `${place} reads its name`;
  }
  return undefined;
};

const isPrivateField = ({ before, after }: Rename): boolean =>
  [before, after].every(({ binding }) => binding.name.startsWith('#'));

function isField(view: ProjectView, declared: Declared): boolean {
  if (!isMember(declared)) return false;
  const holder = findToken(view, declared.file, declared.binding.offset)?.parent;
  return holder?.parent?.type === 'object' || (declared.binding.kind !== 'method' && !isType(declared));
}

const CHECKS = [
  checkLegality,
  checkConvention,
  checkDecorators,
  checkExposure,
  checkScope,
  checkMentions,
  checkLeftovers,
  checkReflection,
  checkIndirectSpellings,
  checkPackageNames,
  checkPrinting,
  checkDefaultExport,
];

function judgeRename(comparison: Comparison, rename: Rename): Objection | undefined {
  const { before, after } = rename;
  const rules = rulesOf(before.file) as EquivalenceRules;
  const subject = `${before.binding.name} → ${after.binding.name}`;
  if (before.binding.kind !== after.binding.kind || isMember(before) !== isMember(after))
    return logic(`${subject} is another kind of thing`);
  const isPrivate = isPrivateField(rename);
  if (!isPrivate && isField(comparison.before, before)) {
    return logic(`${subject} renames a field, whose name can be printed or serialised`);
  }
  let reason: string | undefined;
  for (const check of CHECKS) reason ??= check(comparison, rename, rules);
  if (isMember(before) && !isPrivate) reason ??= checkMethod(comparison, rename, rules);
  if (before.binding.kind === 'parameter') reason ??= checkKeywords(comparison, rename, rules);
  return reason ? unknown(`${subject}: ${reason}`) : undefined;
}

export function checkRenames(comparison: Comparison): void {
  const renames = [...comparison.renames.values()];
  for (const rename of renames) rename.objection ??= judgeRename(comparison, rename);
  // Overrides, and the two halves of a swap, stand or fall together.
  const fallen = new Map(
    renames.flatMap(({ before, objection }) =>
      objection && !isLocal(before) ? [[before.binding.name, objection] as const] : [],
    ),
  );
  for (const rename of renames) {
    const { before, after, uses } = rename;
    if (!isLocal(before))
      rename.objection ??=
        (isMember(before) ? fallen.get(before.binding.name) : undefined) ?? fallen.get(after.binding.name);
    const { objection } = rename;
    if (objection) for (const { pair, link } of uses) rejectSlot(comparison, objection, pair, link);
    else if (
      !isLocal(before) &&
      before.facts.definitions[before.binding.definition]?.exported &&
      comparison.successors.has(keyOf(before))
    ) {
      comparison.notes.add(
        `${before.binding.name} is exported: callers outside the workspace must now say ${after.binding.name}.`,
      );
    }
  }
}
