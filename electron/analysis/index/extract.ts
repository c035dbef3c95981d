/** A definition's code, with the definitions that it needs. */
import { LatheError } from '../../../shared/errors.ts';
import type { JobContext } from '../jobs/job.ts';
import { NONE, type Definition, type DefinitionKind, type Facts } from '../languages/facts.ts';
import { buildImportGraph } from './import-graph.ts';
import type { ProjectView } from './project-view.ts';
import { Confidence, resolverOf, type Target } from './resolver.ts';
import { openCode, type CodeInput } from './snippet.ts';
import { findSymbols, requireSource, suggestSymbols, type FoundSymbol } from './symbols.ts';

const MAX_SYMBOLS = 500;

export type TargetType = 'function' | 'class' | 'method';

const KINDS: Record<TargetType, DefinitionKind[]> = {
  function: ['function'],
  method: ['method'],
  class: ['class', 'interface', 'enum', 'type'],
};

export interface ExtractedSymbol {
  name: string;
  kind: DefinitionKind;
  file: string;
  line_start: number;
  line_end: number;
  code: string;
  /** How many steps it is from the target, and how sure the least sure of them is. */
  depth: number;
  confidence: number;
  dependencies: string[];
}

export interface ExtractInput {
  source: CodeInput;
  name: string;
  type?: TargetType;
  depth: number;
  crossesFiles: boolean;
  maxFiles?: number;
}

export interface Extract {
  /** The target comes first. */
  symbols: [ExtractedSymbol, ...ExtractedSymbol[]];
  /** The statements that the target's file imports its names with. */
  imports: string[];
  /** Imports that were used, and lead outside the project or to nothing. */
  unresolved: string[];
  graph: Record<string, string[]>;
  cycles: string[][];
  warnings: string[];
}

/** Overloads, and a getter with its setter, are one symbol when they stand together. */
function findTarget(
  project: ProjectView,
  path: string,
  { name, type }: ExtractInput,
  warnings: string[],
): FoundSymbol {
  const all = findSymbols(project, name, [path]);
  const fitting = all.filter(({ definition }) => !type || KINDS[type].includes(definition.kind));
  const [best, ...others] = fitting.length > 0 ? fitting : all;
  if (!best) {
    const hint = suggestSymbols(project, name, [path]) || ' Use extract_symbols to list what it defines.';
    throw new LatheError(`${project.label(path)} has no ${type ?? 'symbol'} named ${name}.${hint}`, {
      code: 'not-found',
    });
  }
  if (fitting.length === 0) warnings.push(`${name} is a ${best.definition.kind}, not a ${type}.`);
  const siblings =
    project.facts(path)?.definitions.filter(({ parent }) => parent === best.definition.parent) ?? [];
  let last = best.definition;
  for (const next of siblings.slice(siblings.indexOf(last) + 1)) {
    if (next.qualifiedName !== last.qualifiedName || next.kind !== last.kind) break;
    last = next;
  }
  const rest = others
    .map(({ definition }) => definition)
    .filter(({ start }) => start < best.definition.start || start >= last.end);
  if (rest.length > 0) {
    warnings.push(
      `${name} also fits ${rest
        .slice(0, 10)
        .map((each) => `${each.qualifiedName} (line ${each.line})`)
        .join(', ')}.`,
    );
  }
  return { path, definition: { ...best.definition, end: last.end, endLine: last.endLine } };
}

function toSymbol(
  project: ProjectView,
  { path, definition }: FoundSymbol,
  depth: number,
  confidence: number,
): ExtractedSymbol {
  const { qualifiedName: name, kind, start, end, line, endLine } = definition;
  const source = requireSource(project, path, project.source(path));
  const indent = source.text.slice(source.offsetAt(line), start);
  const code = (indent.trim() ? '' : indent) + source.text.slice(start, end);
  return {
    name,
    kind,
    file: project.label(path),
    line_start: line,
    line_end: endLine,
    code,
    depth,
    confidence,
    dependencies: [],
  };
}

/** An instance's field is assigned inside some method, and its line alone would say little. */
function listDefinitions(project: ProjectView, target: Target): FoundSymbol[] {
  const facts = target.kind === 'binding' ? project.facts(target.file) : undefined;
  const binding = target.kind === 'binding' ? facts?.bindings[target.binding] : undefined;
  if (target.kind !== 'binding' || !facts || !binding || (binding.kind === 'field' && binding.memberOnly))
    return [];
  return facts.definitions
    .filter((each) => each.binding === target.binding)
    .map((definition) => ({ path: target.file, definition }));
}

const holds = (outer: FoundSymbol, inner: FoundSymbol): boolean =>
  outer.path === inner.path &&
  outer.definition.start <= inner.definition.start &&
  inner.definition.end <= outer.definition.end;

interface Needs {
  definitions: { found: FoundSymbol; confidence: number }[];
  imports: { statement: string; outside?: string }[];
}

function listReferencesIn({ references }: Facts, { start, end }: Definition): number[] {
  return references.flatMap(({ offset }, index) => (offset >= start && offset < end ? index : []));
}

function listNeeds(project: ProjectView, symbol: FoundSymbol): Needs {
  const { path, definition } = symbol;
  const needs: Needs = { definitions: [], imports: [] };
  const facts = project.facts(path);
  for (const index of facts ? listReferencesIn(facts, definition) : []) {
    const { targets, confidence } = resolverOf(project).resolve(path, index);
    const bound = facts?.references[index]?.binding ?? NONE;
    for (const { start, end, module, name, binding } of facts?.imports ?? []) {
      if (binding !== bound || bound === NONE) continue;
      const isOutside = targets.every(({ kind }) => kind === 'external');
      const outside = name && name !== 'default' ? `${module.replace(/\.$/, '')}.${name}` : module;
      needs.imports.push({
        statement: project.text(path)?.slice(start, end) ?? '',
        outside: isOutside ? outside : undefined,
      });
    }
    for (const found of targets.flatMap((target) => listDefinitions(project, target))) {
      if (!holds(symbol, found) && !holds(found, symbol)) needs.definitions.push({ found, confidence });
    }
  }
  return needs;
}

export function extractSymbol(input: ExtractInput, job: JobContext): Extract {
  const { project, path } = openCode(job.project, input.source);
  const [errorLine] = requireSource(project, path, project.facts(path)).errorLines;
  const warnings = errorLine
    ? [`${project.label(path)} has a syntax error at line ${errorLine}, and was read as far as possible.`]
    : [];
  const target = findTarget(project, path, input, warnings);
  const first = { found: target, symbol: toSymbol(project, target, 0, Confidence.certain) };
  const reached = [first];
  const files = new Set([path]);
  const [imports, unresolved] = [new Set<string>(), new Set<string>()];
  let isCut = false;
  for (const { found: from, symbol } of reached) {
    const needs = listNeeds(project, from);
    for (const { statement, outside } of needs.imports) {
      if (from.path === path) imports.add(statement);
      if (outside) unresolved.add(outside);
    }
    symbol.dependencies = [...new Set(needs.definitions.map(({ found }) => found.definition.qualifiedName))];
    for (const { found, confidence } of symbol.depth < input.depth ? needs.definitions : []) {
      if ((found.path !== path && !input.crossesFiles) || reached.some((each) => holds(each.found, found)))
        continue;
      const hasRoom =
        reached.length < MAX_SYMBOLS && (files.has(found.path) || files.size < (input.maxFiles ?? Infinity));
      isCut ||= !hasRoom || job.isOutOfTime();
      if (!hasRoom || job.isOutOfTime()) continue;
      files.add(found.path);
      reached.push({
        found,
        symbol: toSymbol(project, found, symbol.depth + 1, Math.min(confidence, symbol.confidence)),
      });
    }
  }
  if (isCut)
    warnings.push(`Some dependencies were left out, at the limit of files, time or ${MAX_SYMBOLS} symbols.`);
  const { edges, cycles } = buildImportGraph(project, [...files]);
  const labels = [...files].map(project.label);
  // A method that was reached before its class is in the class's code already.
  const outermost = reached
    .slice(1)
    .filter((each) => !reached.some((other) => other !== each && holds(other.found, each.found)));
  return {
    symbols: [first.symbol, ...outermost.map(({ symbol }) => symbol)],
    imports: [...imports],
    unresolved: [...unresolved],
    graph: Object.fromEntries(
      labels.map((file) => [file, edges.filter(({ from }) => from === file).map(({ to }) => to)]),
    ),
    cycles,
    warnings,
  };
}
