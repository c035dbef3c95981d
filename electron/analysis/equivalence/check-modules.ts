/** A module can be seen whole: listed, replaced, or found in its folder with no import that names it. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf } from '../index/resolver.ts';
import { isTestFile } from '../index/spelling.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { NONE, type Definition, type Import } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, logic, unknown, type Comparison, type Objection } from './comparison.ts';
import { listTopLevel } from './declarations.ts';
import { escapePattern, findReflection, findToken, listCodeWith, stemOf } from './mentions.ts';
import type { StatementPair } from './pairing.ts';
import { couldLookUp } from './scope-lookups.ts';
import { listReferences, type SourceFile } from './source-file.ts';
import { findHeldModule } from './uses.ts';

interface Importer {
  file: string;
  imported: Import;
}

function listImporters(view: ProjectView, module: string, rules: EquivalenceRules): Importer[] {
  return view.remember(`importers ${module}`, () => {
    // An index is imported by its folder's name, by its own, or from inside the folder by dots alone.
    const words = new Set([stemOf(module), path.parse(module).name]);
    const inside = words.size > 1 ? view.filesUnder(path.dirname(module)) : [];
    const files = new Set([...[...words].flatMap((word) => listCodeWith(view, word, rules)), ...inside]);
    const resolver = resolverOf(view);
    return [...files].flatMap((file) =>
      (view.facts(file)?.imports ?? [])
        .filter((_, index) => resolver.importedFiles(file, index).includes(module))
        .map((imported) => ({ file, imported })),
    );
  });
}

/** True for `import('module')` or `require('module')` as a value, from which the resolver follows nothing. */
function isTakenInline(view: ProjectView, { file, imported }: Importer): boolean {
  if (imported.binding !== NONE || imported.name !== undefined) return false;
  const call = findToken(view, file, imported.moduleStart)?.parent?.parent?.parent;
  if (call?.type !== 'call_expression') return /^export\b/.test(view.text(file)?.slice(imported.start) ?? '');
  const holder = call.parent?.type === 'await_expression' ? call.parent.parent : call.parent;
  const isPromise = call.text.startsWith('import') && holder === call.parent;
  return holder?.type !== 'expression_statement' && (isPromise || holder?.type !== 'member_expression');
}

/** Python's `eval` and `exec` can be given the variables to use. */
function hasOwnScope({ text, parent }: SyntaxNode): boolean {
  const [, scope] = parent?.childOfType('argument_list')?.namedChildren ?? [];
  return /^(eval|exec)$/.test(text) && scope !== undefined && scope.type !== 'none';
}

/** Where a module's own code can list its names, or reach one of these by a string. */
export const findOwnLookup = (
  { view, path: file, rules }: Pick<SourceFile, 'view' | 'path' | 'rules'>,
  names: string[],
  wanted = /^(?!locals)/,
): string | undefined =>
  findReflection(
    view,
    [file],
    rules.naming.reflection.scope,
    (node) => wanted.test(node.text) && !hasOwnScope(node) && couldLookUp(view, { file, node }, names, rules),
  );

/** Where other code can do so to the names that a module offers, there or through a star. */
export function findWholeUse(
  view: ProjectView,
  module: string,
  rules: EquivalenceRules,
  names: string[],
  seen = new Set<string>(),
): string | undefined {
  if (!rules.naming.dynamic || seen.has(module)) return undefined;
  seen.add(module);
  const exports = view.facts(module)?.exports ?? [];
  const hasNames = exports.length === 0 || exports.some(({ name }) => name !== '=');
  let found = findHeldModule(view, module, rules);
  for (const importer of found ? [] : listImporters(view, module, rules)) {
    const { file, imported } = importer;
    if (imported.name === '*')
      found ??=
        findOwnLookup({ view, path: file, rules }, names, /^(globals|vars|dir)$/) ??
        findWholeUse(view, file, rules, names, seen);
    else if (hasNames && isTakenInline(view, importer)) found ??= locate(view, file, imported.start);
  }
  return found;
}

/** True for a file that lists its exports, and lists the same ones as its other version. */
function offersTheSame(comparison: Comparison, file: SourceFile): boolean {
  const [own, other] = [file, comparison.twins.get(file)].map((each) =>
    each?.facts.exports.map(({ name }) => name).join(),
  );
  return languageOf(file.path)?.modules.exports === 'listed' && own === other;
}

/** Where a test or a patch replaces the module of a moved statement, or an import or a builtin that it uses there. */
function findReplacing({ before, after }: StatementPair): string | undefined {
  const names = listReferences(before)
    .filter(
      ({ form, binding }) =>
        form === 'name' && (before.file.facts.bindings[binding]?.kind ?? 'import') === 'import',
    )
    .map(({ name }) => escapePattern(name));
  const [found] = [before, after].flatMap(({ file: { view, path: file, rules } }) => {
    const pattern = rules.layout.observers.describeReplacing?.(escapePattern(stemOf(file)), [
      ...new Set(names),
    ]);
    return (pattern ? listCodeWith(view, stemOf(file), rules) : []).flatMap((user) => {
      const offset = view.text(user)?.search(pattern as RegExp) ?? -1;
      return offset < 0 ? [] : locate(view, user, offset);
    });
  });
  return found;
}

/** A module's default export is imported under any name, so a search for its own name misses those importers. */
function findStrandedImporter(comparison: Comparison, { before }: StatementPair): string | undefined {
  const { file, node } = before;
  const own = file.facts.exports.find(
    ({ name, offset }) => /^(default|=)$/.test(name) && node.startIndex <= offset && offset < node.endIndex,
  );
  const remnant = comparison.twins.get(file);
  if (!own || remnant?.entries.some(({ exported }) => exported?.name === own.name)) return undefined;
  const importer = listImporters(comparison.after, remnant?.path ?? file.path, file.rules).find(
    ({ imported }) => own.name === '=' || imported.name === 'default' || imported.name === undefined,
  );
  return importer && locate(comparison.after, importer.file, importer.imported.start);
}

export function judgeWholeModules(comparison: Comparison, pair: StatementPair): Objection | undefined {
  const { rules } = pair.before.file;
  const names = listTopLevel(pair.before, () => true).map(({ binding }) => binding.name);
  const whole = [pair.before.file, pair.after.file]
    .map(
      (file) =>
        findOwnLookup(file, names) ??
        (offersTheSame(comparison, file) ? undefined : findWholeUse(file.view, file.path, rules, names)),
    )
    .find(Boolean);
  if (whole) return unknown(`${whole} can reach the names of a module by a string`);
  const stranded = findStrandedImporter(comparison, pair);
  if (stranded) return logic(`${stranded} still takes the default export from its old file`);
  const replacing = findReplacing(pair);
  if (replacing) return unknown(`${replacing} replaces the module, or a name in it`);
  const finder = findFinder(pair.before.file, [pair.before.file.path]);
  return finder ? unknown(`${finder} may find this module without importing it by name`) : undefined;
}

/**
 * Code that lists the file's folder or loads from it by a computed name. It counts only if one of `candidates` is
 * a module that the program does not import, as a plug-in is.
 */
export function findFinder(
  { view, path: file, rules }: SourceFile,
  candidates: readonly string[],
): string | undefined {
  const { discovery, ownFolder } = rules.layout.observers;
  if (!discovery) return undefined;
  const folder = path.dirname(file);
  const name = path.basename(folder);
  const spelling = new RegExp(
    `["'\`/.]${escapePattern(name)}(["'\`]|[/.](?!\\w))|\\b${escapePattern(name)}\\.__`,
    'g',
  );
  // The folder is spelt in the definition that searches, in one that calls that, or in a variable that it uses.
  const namesFolder = ({ startIndex, source }: SyntaxNode, user: string): boolean => {
    const { definitions = [], imports = [] } = view.facts(user) ?? {};
    const findHolder = (offset: number): Definition | undefined =>
      definitions.find(({ parent, start, end }) => parent === NONE && start <= offset && offset < end);
    const names = (from: Definition, to: Definition): boolean =>
      new RegExp(`\\b${escapePattern(to.name)}\\b`).test(source.text.slice(from.start, from.end));
    const searcher = findHolder(startIndex);
    return [...source.text.matchAll(spelling)].some(({ index }) => {
      const holder = findHolder(index);
      const isNear =
        !holder || !searcher || names(holder, searcher) || (!holder.parameters && names(searcher, holder));
      return (
        isNear && !imports.some(({ moduleStart, moduleEnd }) => moduleStart <= index + 1 && index < moduleEnd)
      );
    });
  };
  const isBeside = (user: string): boolean =>
    path.dirname(user) === folder && Boolean(ownFolder?.test(view.text(user) ?? ''));
  const users = [...listCodeWith(view, name, rules), ...(view.filesIn(folder) ?? [])].filter(
    (user) => !isTestFile(view.label(user)) && view.text(user)?.search(discovery) !== -1,
  );
  const finder = findReflection(
    view,
    users,
    discovery,
    (token, user) => isBeside(user) || namesFolder(token, user),
  );
  const isLoose = (module: string): boolean =>
    !/^(index|__init__|main|__main__)$/.test(path.parse(module).name) &&
    !users.includes(module) &&
    !isTestFile(view.label(module)) &&
    listImporters(view, module, rules).every((importer) => isTestFile(view.label(importer.file)));
  return finder && candidates.some(isLoose) ? finder : undefined;
}
