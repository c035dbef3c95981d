/** A rename that every reference follows can still be seen: by reflection, a string, a framework or a library. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { targetKey } from '../index/resolve/meanings.ts';
import { isJavaScript, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import { checkKeywords } from './check-keywords.ts';
import { checkListing, isInLiteral } from './check-listing.ts';
import { checkMethod } from './check-methods.ts';
import { findFinder, findWholeUse } from './check-modules.ts';
import { checkReflection } from './check-reflection.ts';
import { checkStrings } from './check-strings.ts';
import { checkMacroBodies, checkNamespace } from './check-surroundings.ts';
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
import { findPryingDecorator } from './decorators.ts';
import { findDeclared, isLocal, isMember, isOutside, isType, keyOf, readMeaning } from './meanings.ts';
import {
  escapePattern,
  findBuildMention,
  findReflection,
  findToken,
  listCode,
  listCodeWith,
  listOccurrences,
  stemOf,
} from './mentions.ts';
import { listReaders, placeOf } from './named.ts';
import { isSure } from './receivers.ts';
import { findScopeLookup } from './scope-lookups.ts';
import { isReadable, readSourceFile, rulesOf } from './source-file.ts';
import { findHeldModule, findLoadedByName, isLinkage, listUses } from './uses.ts';
import { declareBinding, readMeaningAt } from './values/callees.ts';
import { followFunction } from './values/follow-definition.ts';
import { findFunctionOf } from './values/keyword-calls.ts';
import { listReads } from './values/reads.ts';

type Check = (comparison: Comparison, rename: Rename, rules: EquivalenceRules) => string | undefined;

/** True where a file lists what it exports. A script's names are global. */
const isInModule = ({ file, facts }: Declared): boolean =>
  languageOf(file)?.modules.exports === 'listed' && facts.imports.length + facts.exports.length > 0;

function isUnexported(declared: Declared): boolean {
  const { facts, index } = declared;
  const isListed = facts.exports.some(
    ({ value }) => value.kind === 'reference' && facts.references[value.reference]?.binding === index,
  );
  return isInModule(declared) && !isListed && declared.binding.scope === 0;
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
  if (naming.reserved.has(binding.name) && !(isJavaScript(naming) && isMember(after)))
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

const checkDecorators: Check = ({ before: view }, { before }, rules) => {
  const decorator = findPryingDecorator(view, before, rules, 'name');
  return decorator && `the decorator or attribute ${decorator} may read its name`;
};

const checkScope: Check = ({ before: view }, { before, after }, rules) => {
  const place = isMember(before) ? undefined : findScopeLookup(view, before, after.binding.name, rules);
  return place && `${place} may reach it by a string`;
};

const checkMentions: Check = ({ before: view }, rename, rules) =>
  isLocal(rename.before) || isUnexported(rename.before) || rename.before.binding.name.startsWith('#')
    ? undefined
    : checkStrings(view, rename, rules);

const checkBuild: Check = ({ before: view }, { before }, rules) => {
  const place = findBuildMention(view, before, rules);
  return place && `${place} names it to a build tool`;
};

/** Scripts share their globals, and an import can find its module in ways that the resolver does not know. */
const checkLeftovers: Check = ({ after: view }, { before }, rules) => {
  if (isLocal(before) || isMember(before) || isUnexported(before)) return undefined;
  const stem = stemOf(before.file);
  // A file with `module.exports` may also be loaded as a script.
  const isKeptToItself =
    isInModule(before) && before.binding.scope === 0 && /^export /m.test(view.text(before.file) ?? '');
  const left = listOccurrences(view, before.binding.name, rules).find(({ file, index }) => {
    const meaning = readMeaning(view, file, index);
    const { form, binding, space } = meaning.reference;
    if (
      form === 'keyword' ||
      !(space & before.binding.space) ||
      (meaning.targets.length > 0 && !isOutside(meaning))
    )
      return false;
    if (form === 'name' && binding === NONE) return !isKeptToItself;
    if (meaning.targets.length > 0) return meaning.targets.some((target) => targetKey(target).includes(stem));
    return form !== 'member' || (rules.naming.dynamic && view.text(file)?.includes(stem));
  });
  const place = left && locate(view, left.file, left.facts.references[left.index]?.offset ?? 0);
  return place && `${place} may still mean it`;
};

/** A module has the name if it defines it, or imports it and can be asked for what it imports. */
const checkModules: Check = ({ before: view }, { before, after }, rules) => {
  if (!rules.naming.dynamic || isLocal(before) || isMember(before) || isUnexported(before)) return undefined;
  const names = [before.binding.name, after.binding.name];
  const modules = new Set([before.file]);
  for (const use of listUses(view, before, rules)) {
    const { file, facts } = use;
    const isOffered = rules.naming.keywords
      ? isLinkage(use)
      : facts.exports.some(({ name }) => name === before.binding.name);
    if (isOffered) modules.add(file);
  }
  for (const module of modules) {
    // Every Python module offers what it imports, and a test that wants that of it spells the name.
    const isImporter = rules.naming.keywords && module !== before.file;
    const held = isImporter
      ? findHeldModule(view, module, rules, true)
      : findWholeUse(view, module, rules, names);
    const place = held ?? findLoadedByName(view, module, rules);
    if (place) return `${place} uses its module as a value`;
  }
  const source = readSourceFile(view, before.file);
  const finder = isReadable(source) && findFinder(source, [before.file]);
  return finder ? `${finder} may find its module without importing it by name` : undefined;
};

const checkOwnName: Check = ({ before: view }, { before }, rules) => checkReflection(view, before, rules);

/** Django, Flask, Sphinx and their like take their settings from the variables of a module. */
const checkSetting: Check = ({ before: view }, { before }, rules) => {
  const { file, binding } = before;
  if (!rules.naming.keywords || binding.kind !== 'variable' || binding.scope !== 0) return undefined;
  const isRead = listReads(view, before, rules).reads.length > 0;
  const isSetting = /(^|\/)settings[/.]/.test(view.label(file))
    ? /^[A-Z]/.test(binding.name)
    : /\bconf(ig)?\.py$/.test(file) && !isRead;
  return isSetting ? 'it may be a setting that a framework reads by name' : undefined;
};

/** The text of a JavaScript function has the names of its parameters, and injectors read them there. */
const checkOwnText: Check = ({ before: view }, { before }, rules) => {
  if (before.binding.kind !== 'parameter' || !rules.naming.reflection.functionSource) return undefined;
  const owner = declareBinding(before.file, before.facts, findFunctionOf(before)?.binding ?? NONE);
  const read =
    owner &&
    followFunction(view, owner, rules).visits.find(
      (visit) =>
        isSure(visit) && (visit.isShown ?? (visit.use.kind === 'member' && visit.use.name === 'toString')),
    );
  return read && `${placeOf(view, read)} reads the text of its function`;
};

/** A cached property keeps its value among the fields of its object, under its own name. */
const checkCaching: Check = ({ before: view }, { before }, rules) => {
  const { decorators } = before.facts.definitions[before.binding.definition] ?? {};
  const place =
    decorators?.some((text) => text.endsWith('cached_property')) &&
    findReflection(view, listCode(view, rules), /\b(__dict__\b|vars\(|pickle\.)/g);
  return place ? `${place} may find it among the fields of its object` : undefined;
};

const checkOwnKey: Check = ({ before: view }, { before }, rules) => checkListing(view, before, rules);

const checkIndirectSpellings: Check = ({ before: view }, { before }, rules) => {
  const { stack, derivedFrom } = rules.naming.reflection;
  const { kind, name } = before.binding;
  const code = listCode(view, rules);
  const reader =
    (/^(function|method)$/.test(kind) ||
      (kind === 'class' && !rules.naming.dynamic && !rules.naming.compiled)) &&
    findReflection(view, listReaders(view, before, rules), stack);
  if (reader) return `${reader} may read the names of running functions`;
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

/** Java's constants are fields only because it has no other place for them, and belong to no object. */
function isConstant(view: ProjectView, { file, binding }: Declared): boolean {
  const declaration = findToken(view, file, binding.offset)?.parent?.parent;
  const modifiers =
    declaration?.type === 'field_declaration' ? declaration.childOfType('modifiers') : undefined;
  return (
    declaration?.type === 'constant_declaration' ||
    ['static', 'final'].every((word) => modifiers?.childOfType(word))
  );
}

const checkConstant: Check = ({ before: view }, { before }, rules) => {
  const { fieldListing } = rules.naming.reflection;
  const place =
    isConstant(view, before) && findReflection(view, listReaders(view, before, rules), fieldListing);
  return place ? `${place} may reach it by reflection` : undefined;
};

function isField(view: ProjectView, declared: Declared): boolean {
  if (!isMember(declared) || isType(declared) || isConstant(view, declared)) return false;
  const { facts, binding } = declared;
  const owner = findToken(view, declared.file, binding.offset)?.parent?.childForFieldName('object');
  const type = owner?.text.endsWith('.prototype') && owner.firstNamedChild;
  const isOnPrototype =
    type &&
    /^(function|class)$/.test(
      findDeclared(view, readMeaningAt(view, declared.file, type)?.targets[0])?.binding.kind ?? '',
    );
  const isGetter = isInLiteral(view, declared) && facts.definitions[binding.definition]?.accessor;
  return Boolean(isGetter) || (binding.kind !== 'method' && !(binding.kind === 'function' && isOnPrototype));
}

const CHECKS = [
  checkLegality,
  checkConvention,
  checkDecorators,
  checkExposure,
  checkScope,
  checkMentions,
  checkBuild,
  checkMacroBodies,
  checkNamespace,
  checkLeftovers,
  checkModules,
  checkSetting,
  checkOwnText,
  checkCaching,
  checkOwnName,
  checkOwnKey,
  checkConstant,
  checkIndirectSpellings,
  checkPackageNames,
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
  if (
    isMember(before) &&
    !isPrivate &&
    (rules.naming.dynamic || rules.naming.compiled || before.binding.kind === 'method')
  )
    reason ??= checkMethod(comparison, rename, rules);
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
