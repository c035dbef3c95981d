import { parse as parseJson, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';
import { asTable, asText, declare, type Declared, type Reader, type Table } from './declared.ts';

const EXACT = /^[=v]?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/;
const LOCAL = /^(workspace|file|link|portal):/;

function readJson(text: string): Table {
  const errors: ParseError[] = [];
  const value: unknown = parseJson(text, errors, { allowTrailingComma: true });
  if (errors[0]) throw new Error(`not valid JSON (${printParseErrorCode(errors[0].error)})`);
  return asTable(value);
}

/** `name@version`, where the name may start with `@`. */
function splitName(spelling: string): [name: string, rest: string] {
  const at = spelling.indexOf('@', 1);
  return at < 0 ? [spelling, ''] : [spelling.slice(0, at), spelling.slice(at + 1)];
}

function declarePackage(name: string, requirement: string, isDev: boolean): Declared[] {
  if (LOCAL.test(requirement)) return [];
  const isAlias = /^npm:@?[^@]+@/.test(requirement);
  const [real, range] = isAlias ? splitName(requirement.slice(4)) : [name, requirement];
  return [declare(real, range, EXACT, isDev)];
}

export const readPackageJson: Reader = (text) => {
  const manifest = readJson(text);
  return ['dependencies', 'optionalDependencies', 'devDependencies'].flatMap((section) =>
    Object.entries(asTable(manifest[section])).flatMap(([name, range]) =>
      declarePackage(name, asText(range), section === 'devDependencies'),
    ),
  );
};

function readNested(dependencies: unknown): Declared[] {
  return Object.entries(asTable(dependencies)).flatMap(([name, value]) => {
    const entry = asTable(value);
    return [
      ...declarePackage(name, asText(entry.version), entry.dev === true),
      ...readNested(entry.dependencies),
    ];
  });
}

export const readPackageLock: Reader = (text) => {
  const lock = readJson(text);
  if (!lock.packages) return readNested(lock.dependencies);
  return Object.entries(asTable(lock.packages)).flatMap(([place, value]) => {
    const entry = asTable(value);
    const at = place.lastIndexOf('node_modules/');
    if (at < 0 || entry.link) return [];
    return declarePackage(
      asText(entry.name) || place.slice(at + 'node_modules/'.length),
      asText(entry.version),
      entry.dev === true,
    );
  });
};

/** Marks as development dependencies those that cannot be reached from `roots`. */
function markUnreached(
  nodes: Map<string, { declared: Declared[]; needs: string[] }>,
  roots: string[],
): Declared[] {
  const reached = new Set(roots);
  for (const key of reached) for (const next of nodes.get(key)?.needs ?? []) reached.add(next);
  return [...nodes].flatMap(([key, { declared }]) =>
    declared.map((one) => ({ ...one, isDev: !reached.has(key) })),
  );
}

const listNeeds = (holder: unknown): [string, unknown][] =>
  ['dependencies', 'optionalDependencies'].flatMap((section) =>
    Object.entries(asTable(asTable(holder)[section])),
  );

export const readPnpmLock: Reader = (text) => {
  const lock = asTable(parseYaml(text, { schema: 'failsafe', uniqueKeys: false }));
  const read = (key: string, entry: Table): Declared[] => {
    // Version 5 writes `/name/1.0.0_peer`, version 6 `/name@1.0.0(peer)`, and version 9 the same with no slash.
    const [, name = '', version = ''] = /^\/?((?:@[^/]+\/)?[^/@]+)[@/]([^(_]*)/.exec(key) ?? [];
    return declarePackage(asText(entry.name) || name, asText(entry.version) || version, entry.dev === 'true');
  };
  if (!lock.snapshots)
    return Object.entries(asTable(lock.packages)).flatMap(([key, entry]) => read(key, asTable(entry)));
  const listKeys = (holder: unknown): string[] =>
    listNeeds(holder).map(([name, value]) => {
      const version = asText(value) || asText(asTable(value).version);
      return /^\d/.test(version) ? `${name}@${version}` : version;
    });
  const nodes = Object.entries(asTable(lock.snapshots)).map(
    ([key, entry]) => [key, { declared: read(key, {}), needs: listKeys(entry) }] as const,
  );
  return markUnreached(new Map(nodes), Object.values(asTable(lock.importers)).flatMap(listKeys));
};

/** Yarn 1 has a format of its own, and later versions use YAML; the lines that matter are alike. */
export const readYarnLock: Reader = (text, beside) => {
  const nodes = new Map<string, { declared: Declared[]; needs: string[] }>();
  const keyOf = (name: string, range: string): string => `${name}@${range.replace(/^npm:(?!@?[^@]+@)/, '')}`;
  for (const block of text.split(/\n(?=[^\s#])/)) {
    const version = /^ {2}version:? "?([^"\s]+)/m.exec(block)?.[1];
    const spellings = (/^[^\s#].*(?=:$)/m.exec(block)?.[0] ?? '')
      .split(', ')
      .map((one) => splitName(one.replaceAll('"', '')));
    const [name = '', range = ''] = spellings[0] ?? [];
    if (!version || name === '__metadata' || LOCAL.test(range)) continue;
    const real = /^npm:@?[^@]+@/.test(range) ? splitName(range.slice(4))[0] : name;
    const needs = [...block.matchAll(/^ {4}"?(@?[^\s":]+)"?:? "?([^"\n]+)/gm)].map(
      ([, needed = '', wanted = '']) => keyOf(needed, wanted),
    );
    const keys = spellings.map((spelling) => keyOf(...spelling));
    // Each spelling leads to the first, which holds the package.
    keys.forEach((key, index) =>
      nodes.set(
        key,
        index === 0
          ? { declared: [declare(real, version, EXACT)], needs }
          : { declared: [], needs: keys.slice(0, 1) },
      ),
    );
  }
  const manifest = readJson(beside('package.json') ?? '{}');
  const isWhole = manifest.devDependencies !== undefined && manifest.workspaces === undefined;
  return markUnreached(
    nodes,
    isWhole ? listNeeds(manifest).map(([name, range]) => keyOf(name, asText(range))) : [...nodes.keys()],
  );
};
