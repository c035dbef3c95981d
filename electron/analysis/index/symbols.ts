/** Finding definitions by the names that people and models type. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { Definition, Facts } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { ProjectView } from './project-view.ts';
import { isTestFile, lastPartOf, matchesName, normaliseName } from './spelling.ts';

export const SUPPORTED_LANGUAGES = 'Python, JavaScript, TypeScript, Java, Go and Rust';

export interface FoundSymbol {
  path: string;
  definition: Definition;
}

/** Returns `value`, which was read from the file, or says why there is none. */
export function requireSource<Value>(project: ProjectView, file: string, value: Value | undefined): Value {
  if (value) return value;
  const [label, reason] = [project.label(file), project.whySkipped(file)];
  if (!languageOf(file)) {
    const message = `${label} is not in a language that Lathe parses (${SUPPORTED_LANGUAGES}). Use read_file or search_files_ag.`;
    throw new LatheError(message, { code: 'unsupported' });
  }
  if (reason) throw new LatheError(`${label} was skipped: ${reason}.`, { code: 'limit' });
  throw new LatheError(`${label} does not exist.`, { code: 'not-found' });
}

/** The `Cart` of `Cart.prototype.add = …`, which adds a member from outside. */
function findOwnerName(facts: Facts | undefined, { binding }: Definition): string | undefined {
  const owner = facts?.scopes[facts.bindings[binding]?.scope ?? 0]?.owner;
  const named = owner?.kind === 'instance' ? owner.of : owner;
  return named?.kind === 'reference' ? facts?.references[named.reference]?.name : undefined;
}

/** A name may start with its module or package: `shop.cart.total`, `cart.py:total`. */
function listSpellings(project: ProjectView, file: string, definition: Definition): string[] {
  const { qualifiedName } = definition;
  const owner = findOwnerName(project.facts(file), definition);
  const { dir, name, base } = path.posix.parse(project.label(file));
  const folder = dir.replaceAll('/', '.');
  return [
    `${folder}.${name}.${qualifiedName}`,
    `${folder}.${base}.${qualifiedName}`,
    `${folder}.${qualifiedName}`,
    ...(owner ? [`${owner}.${definition.name}`] : []),
  ];
}

/** The best fit first: the exact name before a member that ends in it, and the product's code before its tests. */
export function findSymbols(project: ProjectView, name: string, files: readonly string[]): FoundSymbol[] {
  const last = lastPartOf(name);
  const holding = last ? files.filter((file) => project.text(file)?.includes(last)) : [];
  project.prepare('facts', holding);
  const rank = ({ path: file, definition }: FoundSymbol): number =>
    (isTestFile(project.label(file)) ? 4 : 0) +
    (definition.qualifiedName === normaliseName(name) ? 0 : 2) +
    (definition.kind === 'variable' ? 1 : 0);
  return holding
    .flatMap((file) =>
      (project.facts(file)?.definitions ?? [])
        .filter(
          (definition) =>
            definition.name === last &&
            listSpellings(project, file, definition).some((each) => matchesName(each, name)),
        )
        .map((definition) => ({ path: file, definition })),
    )
    .sort((a, b) => rank(a) - rank(b));
}

/** " Did you mean …?", from the definitions in these files. */
export function suggestSymbols(project: ProjectView, name: string, files: readonly string[]): string {
  project.prepare('facts', files);
  const isQualified = normaliseName(name).includes('.');
  const names = files.flatMap(
    (file) =>
      project.facts(file)?.definitions.map((each) => (isQualified ? each.qualifiedName : each.name)) ?? [],
  );
  return (
    suggestNames(normaliseName(name), names) || (isQualified ? suggestNames(lastPartOf(name), names) : '')
  );
}

/** A function's parameters and result, a class's bases, or a variable's type. */
export function describeSignature({ parameters, type, bases }: Definition): string {
  const list = parameters?.map(
    (each) =>
      `${each.rest ? '...' : ''}${each.name}${each.type ? `: ${each.type}` : ''}${each.default ? ` = ${each.default}` : ''}`,
  );
  const inside = list ?? (bases?.length ? bases : undefined);
  return `${inside ? `(${inside.join(', ')})` : ''}${type ? `: ${type}` : ''}`.replace(/\s+/g, ' ');
}
