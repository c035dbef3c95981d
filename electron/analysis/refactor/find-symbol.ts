/** From what the caller named to one definition or variable. */
import { LatheError } from '../../../shared/errors.ts';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf, type Target } from '../index/resolver.ts';
import { lastPartOf, matchesName, normaliseName } from '../index/spelling.ts';
import { findSymbols, requireSource, suggestSymbols } from '../index/symbols.ts';
import { findReferenceAt, NONE, type Binding, type Definition, type Facts } from '../languages/facts.ts';
import { refusal } from './code.ts';

export type SymbolType = 'function' | 'class' | 'method' | 'variable' | 'parameter' | 'field';
export type BindingTarget = Extract<Target, { kind: 'binding' }>;

export interface SymbolInput {
  path: string;
  name: string;
  type?: SymbolType;
  line?: number;
  column?: number;
}

/** The first kinds are the best fit; the rest are what people also call by that word. */
const KINDS: Record<SymbolType, Binding['kind'][][]> = {
  function: [['function'], ['method', 'variable']],
  method: [['method'], ['function', 'field']],
  class: [['class', 'interface', 'enum', 'type', 'namespace']],
  variable: [['variable'], ['field', 'parameter', 'function']],
  parameter: [['parameter']],
  field: [['field']],
};

interface Candidate {
  qualifiedName: string;
  kind: Binding['kind'];
  line: number;
  endLine: number;
}

function choose<Found extends Candidate>(
  project: ProjectView,
  { path, name, type, line }: SymbolInput,
  named: Found[],
): Found {
  const label = project.label(path);
  if (named.length === 0)
    throw new LatheError(`${label} does not define ${name}.${suggestSymbols(project, name, [path])}`, {
      code: 'not-found',
    });
  const list = (some: Found[]): string =>
    some
      .slice(0, 10)
      .map((each) => `${each.kind} ${each.qualifiedName} (line ${each.line})`)
      .join(', ');
  const placed = named.filter((each) => line === undefined || (each.line <= line && line <= each.endLine));
  const typed = type
    ? (KINDS[type]
        .map((kinds) => placed.filter(({ kind }) => kinds.includes(kind)))
        .find((some) => some.length > 0) ?? [])
    : placed;
  const exact = typed.filter(({ qualifiedName }) => qualifiedName === normaliseName(name));
  const [found, other] = exact.length > 0 ? exact : typed;
  if (!found)
    throw new LatheError(
      `${label} has no ${type ?? 'symbol'} ${name}${line ? ` at line ${line}` : ''}. It has: ${list(named)}.`,
      { code: 'not-found' },
    );
  if (other)
    throw new LatheError(
      `${name} is ambiguous in ${label}: ${list(typed)}. Give the qualified name, or line.`,
      { code: 'ambiguous' },
    );
  return found;
}

/** With `anyOverload`, definitions that share one name in one scope count as one. */
export function findDefinition(project: ProjectView, input: SymbolInput, anyOverload = false): Definition {
  requireSource(project, input.path, project.facts(input.path));
  const named = findSymbols(project, input.name, [input.path]).map(({ definition }) => definition);
  const isRepeat = ({ binding }: Definition, at: number): boolean =>
    anyOverload && input.line === undefined && named.findIndex((other) => other.binding === binding) < at;
  return choose(
    project,
    input,
    named.filter((each, at) => !isRepeat(each, at)),
  );
}

/** The definition whose body holds a scope. */
export function findOwner({ scopes, definitions }: Facts, scope: number): Definition | undefined {
  for (let at = scope; at !== NONE; at = scopes[at]?.parent ?? NONE) {
    const definition = definitions[scopes[at]?.definition ?? NONE];
    if (definition) return definition;
  }
  return undefined;
}

function findAtLine(
  project: ProjectView,
  { path, name, line = 1, column }: SymbolInput,
  facts: Facts,
): BindingTarget | undefined {
  const source = requireSource(project, path, project.source(path));
  const offset = source.offsetAt(line, column);
  const wanted = lastPartOf(name).replace(/^#/, '');
  const isNamed = (index: number): boolean => facts.references[index]?.name.replace(/^#/, '') === wanted;
  const index = column
    ? ([offset, offset - 1].map((at) => findReferenceAt(facts, at)).find(isNamed) ?? NONE)
    : facts.references.findIndex((each, at) => isNamed(at) && source.lineAt(each.offset) === line);
  const reference = facts.references[index];
  if (!reference) return undefined;
  const imported = facts.imports.find(({ binding }) => binding !== NONE && binding === reference.binding);
  const declaration =
    facts.references[findReferenceAt(facts, facts.bindings[reference.binding]?.offset ?? NONE)];
  // The name that an import gives is this file's own to change.
  if (imported && declaration?.use === 'declare' && !declaration.shorthand)
    return { kind: 'binding', file: path, binding: reference.binding };
  const resolver = resolverOf(project);
  const { targets } = resolver.resolve(path, index);
  const guesses = targets.length > 0 ? [] : resolver.guess(path, index);
  const [target] = guesses.length === 1 ? guesses : targets;
  if (target?.kind === 'binding') return target;
  if (!target) throw refusal(`It is not known which ${name} this is. Start from its definition.`);
  throw refusal(
    target.kind === 'module'
      ? `${name} is a module, not a symbol in one.`
      : `${name} is defined outside the workspace.`,
  );
}

/** With a line, the name may be a use. Without one it is declared in the file: `total`, `Cart.add`, `add.item`. */
export function findBinding(project: ProjectView, input: SymbolInput): BindingTarget {
  const { path: file, name, line } = input;
  const facts = requireSource(project, file, project.facts(file));
  const pointed = line === undefined ? undefined : findAtLine(project, input, facts);
  if (pointed) return pointed;
  const source = requireSource(project, file, project.source(file));
  const named = facts.bindings.flatMap((binding, index) => {
    if (binding.kind === 'import' || !name.endsWith(binding.name)) return [];
    const definition = facts.definitions[binding.definition];
    const owner = findOwner(facts, binding.scope);
    const qualifiedName =
      definition?.qualifiedName ?? `${owner?.qualifiedName ?? '<module>'}.${binding.name}`;
    const own = source.lineAt(binding.offset);
    const candidate = {
      index,
      qualifiedName,
      kind: binding.kind,
      line: definition?.line ?? own,
      endLine: (definition ?? owner)?.endLine ?? own,
    };
    return matchesName(qualifiedName, name) ? candidate : [];
  });
  return { kind: 'binding', file, binding: choose(project, input, named).index };
}
