/** The jobs behind the editor's outline, go to definition and find references. */
import type { CodeLocation, OutlineEntry } from '../../../shared/protocol/analysis.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { JobContext } from '../jobs/job.ts';
import { findReferenceAt, NONE, type Definition, type Facts, type Reference } from '../languages/facts.ts';
import type { MeasuredFunction } from '../metrics/measure.ts';
import type { ProjectView } from './project-view.ts';
import { findOverrideFamily, findReferences, type FoundReference } from './references.ts';
import { Confidence, resolverOf, type Resolution, type Target } from './resolver.ts';
import { describeSignature } from './symbols.ts';

const CONTEXT_LENGTH = 200;
const MAX_GUESSES = 20;
const MAX_LOCATIONS = 5000;

interface Position {
  path: string;
  line: number;
  column: number;
}

export function findMeasured(
  project: ProjectView,
  file: string,
  definition: Definition,
): MeasuredFunction | undefined {
  const { start, end, name, parameters } = definition;
  if (!parameters) return undefined;
  const byName = project.remember(`measured ${file}`, () => {
    const grouped = new Map<string, MeasuredFunction[]>();
    for (const each of project.get('metrics', file)?.functions ?? []) {
      const own = each.name.slice(each.name.lastIndexOf('.') + 1);
      if (!grouped.get(own)?.push(each)) grouped.set(own, [each]);
    }
    return grouped;
  });
  return byName.get(name)?.find((each) => each.start >= start && each.end <= end);
}

export function outlineFile({ path }: { path: string }, { project }: JobContext): OutlineEntry[] {
  const [facts, source] = [project.facts(path), project.source(path)];
  if (!facts || !source) return [];
  const top: OutlineEntry[] = [];
  /** Where the children of each definition go. Those of one with no name go to its parent. */
  const lists: OutlineEntry[][] = [];
  for (const definition of facts.definitions) {
    const { name, qualifiedName, kind, line, endLine, nameOffset, parent } = definition;
    const siblings = lists[parent] ?? top;
    const children = name.startsWith('<') ? siblings : [];
    lists.push(children);
    if (children === siblings) continue;
    siblings.push({
      name: parent === NONE ? qualifiedName : name,
      kind,
      detail: abbreviate(describeSignature(definition), CONTEXT_LENGTH),
      line,
      endLine,
      nameLine: source.lineAt(nameOffset),
      nameColumn: source.columnAt(nameOffset),
      complexity: findMeasured(project, path, definition)?.complexity,
      children,
    });
  }
  return top;
}

function locateName(
  project: ProjectView,
  path: string,
  offset: number,
  length: number,
): Omit<CodeLocation, 'use' | 'confidence'> {
  const source = project.source(path);
  const [line, column] = [source?.lineAt(offset) ?? 1, source?.columnAt(offset) ?? 1];
  const file = project.remember(`label ${path}`, () => project.label(path));
  return {
    path,
    file,
    line,
    column,
    endColumn: column + length,
    context: abbreviate(source?.lines(line) ?? '', CONTEXT_LENGTH),
  };
}

function describeUse(facts: Facts, { use, form, offset }: Reference): CodeLocation['use'] {
  const isImport =
    form === 'imported' ||
    facts.imports.some(({ start, end, binding }) => binding !== NONE && start <= offset && offset < end);
  if (isImport) return 'import';
  return use === 'declare' ? 'definition' : use;
}

/** One location for each token, although a shorthand is two references. */
export function toLocations(project: ProjectView, found: FoundReference[]): CodeLocation[] {
  const locations = new Map<string, CodeLocation>();
  for (const { file, reference: index, confidence } of found) {
    const facts = project.facts(file);
    const reference = facts?.references[index];
    const key = `${file} ${reference?.offset}`;
    if (!facts || !reference || (locations.get(key)?.confidence ?? 0) >= confidence) continue;
    locations.set(key, {
      ...locateName(project, file, reference.offset, reference.name.length),
      use: describeUse(facts, reference),
      confidence,
    });
  }
  return [...locations.values()];
}

/** A field that a subclass or an object literal sets again is still the same member. An override is not. */
export function findUses(project: ProjectView, target: Target): FoundReference[] {
  const isField = (each: Target): boolean =>
    each.kind === 'binding' && project.facts(each.file)?.bindings[each.binding]?.kind === 'field';
  const family = findOverrideFamily(project, target).filter(
    (each, index) => index === 0 || isField(each) || isField(target),
  );
  return family.flatMap((each) => findReferences(project, each));
}

function resolveAt(project: ProjectView, { path, line, column }: Position): Resolution {
  const [facts, source, resolver] = [project.facts(path), project.source(path), resolverOf(project)];
  if (!facts || !source) return { targets: [], confidence: Confidence.none };
  const offset = source.offsetAt(line, column);
  // The cursor is often just after the name.
  const index =
    [offset, offset - 1].map((at) => findReferenceAt(facts, at)).find((found) => found !== NONE) ?? NONE;
  if (index === NONE) {
    const imported = facts.imports.findIndex(
      ({ moduleStart, moduleEnd }) => moduleStart <= offset && offset <= moduleEnd,
    );
    return {
      targets: resolver.importedFiles(path, imported).map((file) => ({ kind: 'module', path: file })),
      confidence: Confidence.certain,
    };
  }
  const resolution = resolver.resolve(path, index);
  if (resolution.targets.length > 0) return resolution;
  return { targets: resolver.guess(path, index).slice(0, MAX_GUESSES), confidence: Confidence.guessed };
}

export function findDefinitionsAt(position: Position, { project }: JobContext): CodeLocation[] {
  const { targets, confidence } = resolveAt(project, position);
  return targets.flatMap((target): CodeLocation[] => {
    if (target.kind === 'external') return [];
    const file = target.kind === 'binding' ? target.file : (project.filesIn(target.path)?.[0] ?? target.path);
    const { offset = 0, name = '' } =
      (target.kind === 'binding' && project.facts(file)?.bindings[target.binding]) || {};
    return project.has(file)
      ? [{ ...locateName(project, file, offset, name.length), use: 'definition', confidence }]
      : [];
  });
}

export function findReferencesAt(position: Position, { project }: JobContext): CodeLocation[] {
  const { targets, confidence } = resolveAt(project, position);
  const found = targets
    .flatMap((target) => findUses(project, target))
    .map((each) => ({
      ...each,
      confidence: Math.min(each.confidence, confidence > Confidence.guessed ? 1 : confidence),
    }));
  return toLocations(
    project,
    found
      .sort((a, b) => Number(a.confidence <= Confidence.guessed) - Number(b.confidence <= Confidence.guessed))
      .slice(0, MAX_LOCATIONS),
  );
}
