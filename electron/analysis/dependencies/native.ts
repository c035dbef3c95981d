// Go modules and Rust crates.
import { parse as parseToml } from 'smol-toml';
import { asList, asTable, asText, declare, type Reader } from './declared.ts';

/** The arguments of each directive of one kind, whether it stands alone or in a block. */
function listDirectives(text: string, kind: string): string[][] {
  const code = text.replace(/\/\/.*/g, '').replaceAll('"', '');
  return [...code.matchAll(new RegExp(`^\\s*${kind}\\s*(?:\\(([^)]*)\\)|(.+))`, 'gm'))]
    .flatMap(([, block, line]) => (block ?? line ?? '').split('\n'))
    .filter((line) => line.trim() !== '')
    .map((line) => line.trim().split(/\s+/));
}

export const readGoMod: Reader = (text) => {
  const replacements = listDirectives(text, 'replace');
  return listDirectives(text, 'require').flatMap(([required = '', wanted = '']) => {
    const replacement = replacements.find(
      ([name, next]) => name === required && (next === '=>' || next === wanted),
    );
    const [name = '', version] = replacement
      ? replacement.slice(replacement.indexOf('=>') + 1)
      : [required, wanted];
    // OSV spells Go's versions without the `v`. A replacement with no version is a local folder.
    return version ? { name, version: version.replace(/^v/, ''), isDev: false } : [];
  });
};

export const readCargoToml: Reader = (text) => {
  const manifest = parseToml(text);
  const holders = [manifest, manifest.workspace, ...Object.values(asTable(manifest.target))].map(asTable);
  return holders.flatMap((holder) =>
    ['dependencies', 'build-dependencies', 'dev-dependencies'].flatMap((section) =>
      Object.entries(asTable(holder[section])).flatMap(([name, value]) => {
        const entry = asTable(value);
        if (entry.path ?? entry.workspace) return [];
        return declare(
          asText(entry.package) || name,
          asText(value) || asText(entry.version),
          /^=\s*(\d+\.\d+\.\d+\S*)$/,
          section === 'dev-dependencies',
        );
      }),
    ),
  );
};

export const readCargoLock: Reader = (text) =>
  asList(parseToml(text).package)
    .map(asTable)
    .filter(({ source }) => source !== undefined)
    .map(({ name, version }) => ({ name: asText(name), version: asText(version), isDev: false }));
