/** From a definition to the places that use it. Text only narrows the files to look in; the resolver decides. */
import path from 'node:path';
import { NONE, Space, type Binding, type Reference } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { ProjectView } from './project-view.ts';
import { engineOf } from './resolve/engine.ts';
import { Confidence, targetKey, type Engine, type Hit, type Target, type Unit } from './resolve/meanings.ts';

export { findOverrideFamily } from './override-family.ts';

export interface FoundReference {
  file: string;
  /** Its index in the file's facts. */
  reference: number;
  confidence: number;
}

interface Search {
  engine: Engine;
  isWanted(hit: Hit): boolean;
  /** Every name that the target goes by, which grows as aliases are met. */
  names: Set<string>;
  /** A file that refers to the target holds one of these. */
  needles: Set<string>;
  /** The target is a module or is outside the project, so it may be imported whole or spelt as part of a word. */
  isLoose: boolean;
}

const WORD_CHARACTER = /\w/;

function holdsWord(text: string, word: string): boolean {
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    if (!WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
  }
  return false;
}

/** The words by which an import could spell a module. */
function spellModule(module: string): string[] {
  const { name, dir } = path.parse(module);
  const stem = name.replace(/\.d$/, '');
  return /^(index|__init__|mod|lib)$/.test(stem) ? [stem, path.basename(dir)] : [stem];
}

function addName(search: Search, name: string): void {
  search.names.add(name);
  search.needles.add(name);
}

function collectImportAliases(search: Search, unit: Unit): void {
  const { engine, names } = search;
  const { imports, bindings } = unit.facts;
  // Only where exports are listed can a module that is imported whole stand for something in it.
  const takesWhole = search.isLoose || unit.rules.exports === 'listed';
  for (const { name, binding, from } of imports) {
    const local = bindings[binding]?.name;
    const couldBe = name === undefined ? takesWhole || from : name === 'default' || names.has(name);
    if (!local || names.has(local) || !couldBe) continue;
    if (engine.follow(unit, binding, Space.any).some((hit) => search.isWanted(hit))) addName(search, local);
  }
}

function collectExportAliases(search: Search, unit: Unit): void {
  const { engine, names } = search;
  const { exports, references } = unit.facts;
  for (const { name, value } of exports) {
    const local = value.kind === 'reference' ? references[value.reference] : undefined;
    const isOther = local?.form === 'name' && !search.isLoose && !names.has(local.name);
    if (name === '*' || names.has(name) || isOther) continue;
    if (!engine.hitsOf(unit, value, Space.any).some((hit) => search.isWanted(hit))) continue;
    // What is exported whole is imported under any name, and through a path that may be aliased.
    if (name !== 'default' && name !== '=') addName(search, name);
    else search.needles.add('import').add('require');
  }
}

function listCandidates(project: ProjectView, search: Search, home: string): string[] {
  const family = languageOf(home)?.family;
  let remaining = project.files().filter((file) => !family || languageOf(file)?.family === family);
  const candidates: string[] = [];
  for (let known = -1; known !== search.needles.size;) {
    const needles = [...search.needles].slice(Math.max(known, 0));
    known = search.needles.size;
    const holdsNeedle = (text = ''): boolean =>
      needles.some((needle) => (search.isLoose ? text.includes(needle) : holdsWord(text, needle)));
    const holding = new Set(remaining.filter((file) => file === home || holdsNeedle(project.text(file))));
    remaining = remaining.filter((file) => !holding.has(file));
    project.prepare('facts', [...holding]);
    for (const file of holding) candidates.push(file);
    for (const file of candidates) {
      const unit = search.engine.unitOf(file);
      if (!unit) continue;
      collectImportAliases(search, unit);
      collectExportAliases(search, unit);
    }
  }
  return candidates.sort();
}

/** Whether a reference that the resolver cannot place could be this binding. */
function couldMean(reference: Reference, binding: Binding, home: Unit): boolean {
  if (reference.name !== binding.name || !(reference.space & binding.space)) return false;
  if (reference.form === 'keyword') return binding.kind === 'parameter' || binding.kind === 'field';
  return reference.form === 'member' && home.facts.scopes[binding.scope]?.kind === 'class';
}

const isLocal = ({ kind, definition, scope, memberOnly }: Binding): boolean =>
  kind === 'variable' && definition === NONE && scope !== 0 && !memberOnly;

/** Declarations are included, and so are uses under another name. In order of file and position. */
export function findReferences(project: ProjectView, target: Target): FoundReference[] {
  const engine = engineOf(project);
  const key = targetKey(target);
  const search: Search = {
    engine,
    isWanted: (hit) => targetKey(hit.target) === key,
    names: new Set(),
    needles: new Set(),
    isLoose: target.kind !== 'binding',
  };
  const home = target.kind === 'binding' ? engine.unitOf(target.file) : undefined;
  const binding = target.kind === 'binding' ? home?.facts.bindings[target.binding] : undefined;
  if (binding && binding.name !== 'default') addName(search, binding.name);
  if (target.kind === 'module') for (const name of spellModule(target.path)) addName(search, name);
  if (target.kind === 'external') addName(search, target.name.split('.').at(-1) ?? '');

  const files =
    home && binding && isLocal(binding)
      ? [home.file]
      : listCandidates(project, search, home?.file ?? (target.kind === 'module' ? target.path : ''));
  const found: FoundReference[] = [];
  for (const file of files) {
    const unit = engine.unitOf(file);
    unit?.facts.references.forEach((reference, index) => {
      if (!search.names.has(reference.name)) return;
      const { hits, confidence } = engine.resolve(unit, index);
      if (hits.some((hit) => search.isWanted(hit))) found.push({ file, reference: index, confidence });
      else if (confidence <= Confidence.partial && home && binding && couldMean(reference, binding, home)) {
        found.push({ file, reference: index, confidence: Confidence.guessed });
      }
    });
  }
  return found;
}
