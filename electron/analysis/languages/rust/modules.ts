import path from 'node:path';
import { findManifests, listAncestors } from '../folders.ts';
import type { ModuleHost, ModuleRules } from '../language.ts';

const FOLDER_MODULES = ['mod.rs', 'lib.rs', 'main.rs'];

/** Each file directly in one of these is a crate by itself. */
const isTargetFolder = (folder: string, host: ModuleHost): boolean =>
  folder.endsWith(`src${path.sep}bin`) ||
  (/^(tests|examples|benches)$/.test(path.basename(folder)) &&
    host.text(path.join(path.dirname(folder), 'Cargo.toml')) !== undefined);

/** The file that says `mod name;` for this one. */
function findParent(file: string, host: ModuleHost): string | undefined {
  const { dir, base, name } = path.parse(file);
  if (base === 'lib.rs' || base === 'main.rs' || (base !== 'mod.rs' && isTargetFolder(dir, host)))
    return undefined;
  const own = base === 'mod.rs' ? path.basename(dir) : name;
  const folder = listAncestors(file)[base === 'mod.rs' ? 1 : 0] ?? dir;
  const candidates = [...FOLDER_MODULES.map((parent) => path.join(folder, parent)), `${folder}.rs`].filter(
    host.has,
  );
  const declares = (parent: string): boolean => host.text(parent)?.includes(`mod ${own};`) ?? false;
  return (
    candidates.find(declares) ??
    host.filesIn(folder)?.find((other) => other !== file && declares(other)) ??
    candidates[0]
  );
}

function findCrateRoot(file: string, host: ModuleHost): string {
  const seen = new Set<string>();
  let root = file;
  for (let at: string | undefined = file; at && !seen.has(at); at = findParent(at, host))
    seen.add((root = at));
  return root;
}

function findChild(file: string, name: string, host: ModuleHost): string | undefined {
  const folders = [file.replace(/\.rs$/, ''), path.dirname(file)];
  if (FOLDER_MODULES.includes(path.basename(file))) folders.shift();
  return folders
    .flatMap((folder) => [path.join(folder, `${name}.rs`), path.join(folder, name, 'mod.rs')])
    .find(host.has);
}

/** The library of each Cargo package, by the name that code uses for it. */
function listCrates(host: ModuleHost): Map<string, string> {
  return host.remember('rust crates', () => {
    const crates = new Map<string, string>();
    for (const manifest of findManifests('Cargo.toml', ['.rs'], host)) {
      const sections = (host.text(manifest) ?? '').split(/^\s*(?=\[)/m);
      const read = (section: string, key: string): string | undefined =>
        new RegExp(`^\\s*${key}\\s*=\\s*["']([^"']+)`, 'm').exec(
          sections.find((text) => text.startsWith(section)) ?? '',
        )?.[1];
      const name = read('[lib]', 'name') ?? read('[package]', 'name');
      const root = path.resolve(path.dirname(manifest), read('[lib]', 'path') ?? 'src/lib.rs');
      if (name && host.has(root)) crates.set(name.replaceAll('-', '_'), root);
    }
    return crates;
  });
}

/** Spellings are `crate`, `super`, `super::super`, and `./name` for `mod name;`. Longer paths are names in scope. */
function locate(spelling: string, from: string, host: ModuleHost): string[] {
  let found: string | undefined = from;
  if (spelling === 'crate') found = findCrateRoot(from, host);
  else if (spelling.endsWith('.rs')) found = [path.resolve(path.dirname(from), spelling)].find(host.has);
  else if (spelling.startsWith('./')) found = findChild(from, spelling.slice(2), host);
  else if (!spelling.startsWith('super')) found = listCrates(host).get(spelling);
  else
    for (let steps = spelling.split('::').length; found && steps > 0; steps--)
      found = findParent(found, host);
  return found ? [found] : [];
}

export const modules: ModuleRules = {
  locate,
  locateGlobal: (name, _from, host) => listCrates(host).get(name),
  declaresChild: ({ module }) => module.startsWith('./') || module.endsWith('.rs'),
  macrosDeclareVariables: true,
  extensionsIn: 'project',
  exports: 'top-level',
};
