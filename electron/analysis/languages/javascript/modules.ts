import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { findManifests, findUpwards, listAncestors } from '../folders.ts';
import type { ModuleHost, ModuleRules } from '../language.ts';

const EXTENSIONS = ['.ts', '.tsx', '.d.ts', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts'];
/** TypeScript has imports spell the file that it will emit. */
const SOURCES_OF: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.d.ts'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
};
const MAX_EXTENDS_DEPTH = 8;

type Json = Record<string, unknown>;

const asObject = (value: unknown): Json => (typeof value === 'object' && value ? (value as Json) : {});

/** The strings in a value at any depth, which flattens the conditions of `exports`. */
const listStrings = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(asObject(value)).flatMap(listStrings);

function readJson(file: string, host: ModuleHost): Json {
  return host.remember(`json ${file}`, () =>
    asObject(parseJson(host.text(file) ?? '', [], { allowTrailingComma: true })),
  );
}

function findFile(base: string, host: ModuleHost): string | undefined {
  const extension = path.extname(base);
  const stem = base.slice(0, base.length - extension.length);
  return [
    base,
    ...(SOURCES_OF[extension] ?? []).map((source) => stem + source),
    ...EXTENSIONS.map((added) => base + added),
    ...EXTENSIONS.map((added) => path.join(base, `index${added}`)),
  ].find(host.has);
}

/** What a table such as `paths` or `exports` gives for `spelling`; the most specific pattern wins. */
function applyPatterns(table: Json, spelling: string): string[] {
  if (Object.hasOwn(table, spelling)) return listStrings(table[spelling]);
  const [best] = Object.keys(table)
    .map((pattern) => ({ pattern, parts: pattern.split('*') }))
    .filter(
      ({ parts: [before = '', after] }) =>
        after !== undefined && spelling.startsWith(before) && spelling.endsWith(after),
    )
    .sort((a, b) => b.pattern.indexOf('*') - a.pattern.indexOf('*'));
  if (!best) return [];
  const middle = spelling.slice(best.parts[0]?.length, spelling.length - (best.parts[1]?.length ?? 0));
  return listStrings(table[best.pattern]).map((target) => target.replace('*', () => middle));
}

interface PathSettings {
  baseUrl?: string;
  paths?: { table: Json; folder: string };
}

function readPathSettings(file: string, host: ModuleHost, depth = 0): PathSettings {
  const config = readJson(file, host);
  const folder = path.dirname(file);
  const settings: PathSettings = {};
  // A config with no files of its own leaves the settings to the projects that it lists.
  const listed = [config.extends, ...(depth === 0 ? [config.references] : [])].flatMap(listStrings);
  for (const other of depth < MAX_EXTENDS_DEPTH ? listed.filter((name) => name.startsWith('.')) : []) {
    const target = path.resolve(folder, other);
    Object.assign(
      settings,
      readPathSettings(target.endsWith('.json') ? target : `${target}.json`, host, depth + 1),
    );
  }
  const { baseUrl, paths } = asObject(config.compilerOptions);
  if (typeof baseUrl === 'string') settings.baseUrl = path.resolve(folder, baseUrl);
  if (paths) settings.paths = { table: asObject(paths), folder };
  return settings;
}

function listConfiguredPaths(spelling: string, from: string, host: ModuleHost): string[] {
  const { baseUrl, paths } = host.remember(`tsconfig ${path.dirname(from)}`, () => {
    const file = listAncestors(from)
      .flatMap((folder) => [path.join(folder, 'tsconfig.json'), path.join(folder, 'jsconfig.json')])
      .find((candidate) => host.text(candidate) !== undefined);
    return file ? readPathSettings(file, host) : {};
  });
  const mapped = paths
    ? applyPatterns(paths.table, spelling).map((to) => path.resolve(baseUrl ?? paths.folder, to))
    : [];
  return baseUrl ? [...mapped, path.join(baseUrl, spelling)] : mapped;
}

/** A manifest points at built files, which are usually ignored, so their sources are tried as well. */
function listPackageEntries(folder: string, subpath: string, host: ModuleHost): string[] {
  const manifest = readJson(path.join(folder, 'package.json'), host);
  const declared = applyPatterns(asObject(manifest.exports), subpath);
  const hasSubpaths = Object.keys(asObject(manifest.exports)).some((key) => key.startsWith('.'));
  if (subpath === '.') {
    declared.push(
      ...listStrings([hasSubpaths ? [] : manifest.exports, manifest.source, manifest.module, manifest.main]),
    );
  }
  const sources = declared.map((entry) => entry.replace(/^(\.\/)?(dist|lib|build|out)\//, 'src/'));
  return [...sources, ...declared, subpath, `src/${subpath}`].map((entry) => path.resolve(folder, entry));
}

function listPackagePaths(spelling: string, from: string, host: ModuleHost): string[] {
  if (spelling.startsWith('#')) {
    const manifest = findUpwards('package.json', from, host);
    if (!manifest) return [];
    const targets = applyPatterns(asObject(readJson(manifest, host).imports), spelling);
    return targets.map((target) => path.resolve(path.dirname(manifest), target));
  }
  return findManifests('package.json', EXTENSIONS, host).flatMap((manifest) => {
    const { name } = readJson(manifest, host);
    if (typeof name !== 'string' || !`${spelling}/`.startsWith(`${name}/`)) return [];
    return listPackageEntries(path.dirname(manifest), `.${spelling.slice(name.length)}`, host);
  });
}

function locate(spelling: string, from: string, host: ModuleHost): string[] {
  const findFirst = (bases: string[]): string[] =>
    bases.flatMap((base) => findFile(base, host) ?? []).slice(0, 1);
  if (!/^\.\.?(\/|$)/.test(spelling)) {
    return findFirst([
      ...listConfiguredPaths(spelling, from, host),
      ...listPackagePaths(spelling, from, host),
    ]);
  }
  const base = path.resolve(path.dirname(from), spelling.replace(/\?.*$/, ''));
  const direct = findFile(base, host);
  return direct ? [direct] : findFirst(host.filesIn(base) ? listPackageEntries(base, '.', host) : []);
}

export const modules: ModuleRules = {
  locate,
  nameFile: (words) => words.join('-'),
  extensionsIn: 'file',
  exports: 'listed',
  constructorName: 'constructor',
};
