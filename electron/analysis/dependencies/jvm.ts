import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { parse as parseToml } from 'smol-toml';
import { asList, asTable, asText, declare, type Reader, type Table } from './declared.ts';

const EXACT = /^\[?(\d[\w.-]*)\]?$/;
const MAX_SUBSTITUTIONS = 5;

function readProject(text: string): Table {
  const fault = XMLValidator.validate(text);
  if (fault !== true) throw new Error(`not valid XML (line ${fault.err.line})`);
  return asTable(
    asTable(new XMLParser({ parseTagValue: false, processEntities: false }).parse(text)).project,
  );
}

export const readPom: Reader = (text, beside) => {
  const project = readProject(text);
  const parentText = project.parent
    ? beside(asText(asTable(project.parent).relativePath) || '../pom.xml')
    : undefined;
  const parent = parentText ? readProject(parentText) : {};
  const own = Object.fromEntries(
    ['version', 'groupId'].map((key) => [`project.${key}`, project[key] ?? asTable(project.parent)[key]]),
  );
  const properties: Table = { ...asTable(parent.properties), ...asTable(project.properties), ...own };
  const fill = (value: unknown, depth = 0): string =>
    asText(value).replace(/\$\{([^}]+)\}/g, (whole, key: string) =>
      key in properties && depth < MAX_SUBSTITUTIONS ? fill(properties[key], depth + 1) : whole,
    );
  const list = (holder: unknown): Table[] =>
    asList(asTable(asTable(holder).dependencies).dependency).map(asTable);
  const nameOf = ({ groupId, artifactId }: Table): string => `${fill(groupId)}:${fill(artifactId)}`;
  const managed = new Map(
    [parent, project]
      .flatMap((one) => list(one.dependencyManagement))
      .map((one) => [nameOf(one), one.version]),
  );
  return list(project).map((one) =>
    declare(nameOf(one), fill(one.version ?? managed.get(nameOf(one))), EXACT, one.scope === 'test'),
  );
};

const COORDINATES = /(\w+)[\s(]+(?:\w*[pP]latform\()?["']([\w.-]+:[\w.-]+)(?::([^"':@]+))?[^"']*["']/g;
const NAMED_COORDINATES =
  /(\w+)[\s(]+group\s*[:=]\s*["']([\w.-]+)["'],\s*name\s*[:=]\s*["']([\w.-]+)["'](?:,\s*version\s*[:=]\s*["']([^"']+)["'])?/g;

/** A build script is a program and is not run, so only coordinates that are spelt out are found. */
export const readGradle: Reader = (text, beside) => {
  const code = text.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '');
  const assignments = [
    ...(beside('gradle.properties') ?? '').matchAll(/^([\w.]+)\s*=\s*(\S+)/gm),
    ...code.matchAll(/(\w+)\s*=\s*["']([^"']+)["']/g),
  ];
  const variables = new Map(assignments.map(([, name, value]) => [name, value]));
  const found = [
    ...[...code.matchAll(COORDINATES)].map((match) => match.slice(1)),
    ...[...code.matchAll(NAMED_COORDINATES)].map(([, configuration, group, name, version]) => [
      configuration,
      `${group}:${name}`,
      version,
    ]),
  ];
  return found
    .filter(([configuration = '']) =>
      /implementation|api|compile|runtime|classpath|processor|kapt/i.test(configuration),
    )
    .map(([configuration = '', name = '', version = '']) =>
      declare(
        name,
        version.replace(/\$\{?([\w.]+)\}?/g, (whole, key: string) => variables.get(key) ?? whole),
        EXACT,
        /test/i.test(configuration),
      ),
    );
};

export const readGradleLock: Reader = (text) =>
  [...text.matchAll(/^([\w.-]+:[\w.-]+):([^=\s]+)=(.*)/gm)].map(([, name = '', version, users = '']) => ({
    name,
    version,
    isDev: users.split(',').every((user) => /test/i.test(user)),
  }));

export const readVersionCatalog: Reader = (text) => {
  const { versions, libraries } = parseToml(text);
  return Object.values(asTable(libraries)).map((value) => {
    const library = asTable(value);
    const [group = library.group, name = library.name, written] = (asText(value) || asText(library.module))
      .split(':')
      .filter(Boolean);
    const version = written ?? asTable(versions)[asText(asTable(library.version).ref)] ?? library.version;
    return declare(`${asText(group)}:${asText(name)}`, asText(version), EXACT);
  });
};
