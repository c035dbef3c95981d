/** Every use of a symbol that is given by name. */
import type { HealthScore } from '../../../shared/health.ts';
import type { CodeLocation } from '../../../shared/protocol/analysis.ts';
import type { JobContext } from '../jobs/job.ts';
import { NONE } from '../languages/facts.ts';
import { LANGUAGES } from '../languages/index.ts';
import { findUses, toLocations } from './navigate.ts';
import type { ProjectView } from './project-view.ts';
import { findOverrideFamily, type FoundReference } from './references.ts';
import { Confidence, resolverOf, targetKey, type Target } from './resolver.ts';
import { lastPartOf, matchesName } from './spelling.ts';
import { findSymbols, suggestSymbols, type FoundSymbol } from './symbols.ts';

/** With more namesakes than this, such as every `__init__`, the name is too common to tell them apart. */
const MAX_DEFINITIONS = 100;

export interface SymbolDefinition {
  name: string;
  kind: string;
  file: string;
  line: number;
  /** What it overrides or implements, and what overrides or implements it. */
  related: { file: string; line: number }[];
}

export interface SymbolUse extends CodeLocation {
  /** Its index among the definitions; absent where it could be any of them, or none is in the project. */
  definition?: number;
}

export interface SymbolSearch extends Pick<HealthScore, 'skipped' | 'syntax_errors'> {
  definitions: SymbolDefinition[];
  uses: SymbolUse[];
  /** Definitions past the limit, whose uses were not looked for. */
  omitted: number;
  /** Near matches, when nothing was found. */
  hint: string;
  /** Of the files that were searched. Others need a text search. */
  extensions: string[];
}

function targetOf(project: ProjectView, { path, definition }: FoundSymbol): Target | undefined {
  const binding = project.facts(path)?.bindings[definition.binding];
  return binding && definition.binding !== NONE
    ? { kind: 'binding', file: path, binding: definition.binding }
    : undefined;
}

function describeDefinition(
  project: ProjectView,
  { path, definition }: FoundSymbol,
  target: Target,
): SymbolDefinition {
  const related = findOverrideFamily(project, target)
    .slice(1)
    .flatMap((other) => {
      if (other.kind !== 'binding' || definition.kind !== 'method') return [];
      const offset = project.facts(other.file)?.bindings[other.binding]?.offset ?? 0;
      return { file: project.label(other.file), line: project.source(other.file)?.lineAt(offset) ?? 1 };
    });
  const line = project.source(path)?.lineAt(definition.nameOffset) ?? definition.line;
  return { name: definition.qualifiedName, kind: definition.kind, file: project.label(path), line, related };
}

/** For a name that no outline has: a local, a parameter, a module, or something from outside the project. */
function findUndeclared(project: ProjectView, name: string, files: readonly string[]): FoundReference[] {
  const last = lastPartOf(name);
  return files.flatMap((file) => {
    const facts = project.facts(file);
    const aliases = facts?.imports
      .filter((each) => each.name === last || matchesName(each.module, name))
      .map(({ binding }) => facts.bindings[binding]?.name);
    return (facts?.references ?? []).flatMap((reference, index) => {
      if (reference.name !== last && !aliases?.includes(reference.name)) return [];
      const { targets, confidence } = resolverOf(project).resolve(file, index);
      const isOutside = targets.some(
        (target) => target.kind === 'external' && matchesName(target.name, name),
      );
      const isWanted = isOutside || (reference.name === last && matchesName(last, name));
      return isWanted ? { file, reference: index, confidence: Math.max(confidence, Confidence.guessed) } : [];
    });
  });
}

export function searchSymbol(
  { name, folder }: { name: string; folder?: string },
  { project }: JobContext,
): SymbolSearch {
  const inFolder = folder ? project.filesUnder(folder) : project.files();
  // What is used in a folder may well be defined outside it.
  const near = findSymbols(project, name, inFolder);
  const symbols = near.length > 0 ? near : findSymbols(project, name, project.files());
  const targets = new Map<string, [FoundSymbol, Target]>();
  for (const symbol of symbols) {
    const target = targetOf(project, symbol);
    if (target && !targets.has(targetKey(target))) targets.set(targetKey(target), [symbol, target]);
  }
  const chosen = [...targets.values()].slice(0, MAX_DEFINITIONS);
  const holding = inFolder.filter((file) => project.text(file)?.includes(lastPartOf(name)));
  const wanted = new Set(inFolder);
  const uses = new Map<string, SymbolUse>();
  const collect = (found: FoundReference[], definition?: number): void => {
    for (const use of toLocations(
      project,
      found.filter(({ file }) => wanted.has(file)),
    )) {
      const key = `${use.path} ${use.line} ${use.column}`;
      const isGuess = use.confidence <= Confidence.guessed;
      if ((uses.get(key)?.confidence ?? 0) < use.confidence)
        uses.set(key, { ...use, definition: isGuess ? undefined : definition });
    }
  };
  chosen.forEach(([, target], index) => collect(findUses(project, target), index));
  if (chosen.length === 0) collect(findUndeclared(project, name, holding));
  return {
    definitions: chosen.map(([symbol, target]) => describeDefinition(project, symbol, target)),
    uses: [...uses.values()],
    extensions: LANGUAGES.flatMap((language) => language.extensions),
    omitted: targets.size - chosen.length,
    hint: uses.size === 0 && chosen.length === 0 ? suggestSymbols(project, name, project.files()) : '',
    skipped: project.listSkipped(
      inFolder.filter((file) => project.text(file)?.includes(lastPartOf(name)) !== false),
    ),
    syntax_errors: holding.flatMap(
      (file) =>
        project
          .facts(file)
          ?.errorLines.slice(0, 1)
          .map((line) => ({ file: project.label(file), line })) ?? [],
    ),
  };
}
