import path from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { asList, asTable, asText, declare, type Declared, type Reader } from './declared.ts';

const EXACT = /^===?\s*([^\s,*]+)$/;
const ADDRESS = /^((-e|--editable)[\s=]*)?(?!file:)[a-z+]+:\/\//;

const normalize = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

function readRequirement(line: string, isDev = false): Declared[] {
  const [, name, requirement = ''] =
    /^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([=<>!~(@][^;]*)?(?:;|$)/.exec(
      line.replace(/\s+--\S.*/, ''),
    ) ?? [];
  return name ? [declare(normalize(name), requirement.replace(/[()]/g, ''), EXACT, isDev)] : [];
}

export const readRequirements: Reader = (text, beside, skip) => {
  const seen = new Set<string>();
  const readIncluded = (file: string): Declared[] => {
    if (seen.has(file)) return [];
    seen.add(file);
    const included = beside(file);
    if (included === undefined) skip(`it includes ${file}, which could not be read`);
    return readLines(included ?? '', path.posix.dirname(file));
  };
  const readLines = (lines: string, folder: string): Declared[] =>
    lines
      .replace(/\\\r?\n/g, ' ')
      .split('\n')
      .flatMap((whole) => {
        const line = whole.replace(/(^|\s)#.*/, '').trim();
        const included = /^(?:-r|--requirement)[\s=]*(\S+)/.exec(line)?.[1];
        if (included && !included.includes('://')) return readIncluded(path.posix.join(folder, included));
        if (!included && !ADDRESS.test(line)) return readRequirement(line);
        // The address is never repeated: it may hold a password.
        const egg = /[#&]egg=([\w.-]+)/.exec(whole)?.[1];
        if (!egg) skip('it names requirements only by their address');
        return egg ? [declare(normalize(egg), '', EXACT)] : [];
      });
  return readLines(text, '.');
};

function readPoetryTable(table: unknown, isDev: boolean): Declared[] {
  return Object.entries(asTable(table)).flatMap(([name, value]) => {
    if (name === 'python' || asTable(value).path) return [];
    return declare(
      normalize(name),
      asText(value) || asText(asTable(value).version),
      /^(?:==)?\s*(\d[^\s,*|]*)$/,
      isDev,
    );
  });
}

export const readPyproject: Reader = (text) => {
  const file = parseToml(text);
  const [project, tool] = [asTable(file.project), asTable(file.tool)];
  const poetry = asTable(tool.poetry);
  const readAll = (lines: unknown, isDev: boolean): Declared[] =>
    asList(lines).flatMap((line) => readRequirement(asText(line), isDev));
  return [
    ...readAll(project.dependencies, false),
    ...Object.entries(asTable(project['optional-dependencies'])).flatMap(([extra, lines]) =>
      readAll(lines, /^(dev|tests?|testing|docs?|lint)$/.test(extra)),
    ),
    ...[...Object.values(asTable(file['dependency-groups'])), asTable(tool.uv)['dev-dependencies']].flatMap(
      (lines) => readAll(lines, true),
    ),
    ...readPoetryTable(poetry.dependencies, false),
    ...readPoetryTable(poetry['dev-dependencies'], true),
    ...Object.entries(asTable(poetry.group)).flatMap(([group, value]) =>
      readPoetryTable(asTable(value).dependencies, group !== 'main'),
    ),
  ];
};

export const readPoetryLock: Reader = (text) =>
  asList(parseToml(text).package)
    .map(asTable)
    .flatMap(({ name, version, category, groups, source }) => {
      if (asTable(source).type === 'directory') return [];
      return {
        name: normalize(asText(name)),
        version: asText(version),
        isDev: category === 'dev' || (groups !== undefined && !asList(groups).includes('main')),
      };
    });

export const readUvLock: Reader = (text) => {
  const packages = asList(parseToml(text).package).map(asTable);
  const isOwn = ({ source }: (typeof packages)[number]): boolean =>
    ['editable', 'virtual', 'directory'].some((key) => key in asTable(source));
  const reached = new Set(packages.filter(isOwn).map(({ name }) => name));
  for (const name of reached) {
    for (const one of packages.filter((candidate) => candidate.name === name)) {
      const needs = [one.dependencies, ...Object.values(asTable(one['optional-dependencies']))].flatMap(
        asList,
      );
      for (const need of needs) reached.add(asTable(need).name);
    }
  }
  return packages
    .filter((one) => !isOwn(one))
    .map(({ name, version }) => ({
      name: normalize(asText(name)),
      version: asText(version),
      isDev: reached.size > 0 && !reached.has(name),
    }));
};
