import path from 'node:path';
import { listAncestors } from '../folders.ts';
import type { ModuleHost, ModuleRules } from '../language.ts';

const MANIFESTS = ['pyproject.toml', 'setup.py', 'setup.cfg'];

/** A package's `__init__.py`, a module's file, or the folder of a package that has no `__init__.py`. */
function findModuleAt(base: string, host: ModuleHost): string | undefined {
  const files = ['.py', '.pyi'].flatMap((extension) => [
    path.join(base, `__init__${extension}`),
    base + extension,
  ]);
  return files.find(host.has) ?? (host.filesIn(base) ? base : undefined);
}

const isPackage = (folder: string, host: ModuleHost): boolean => host.has(path.join(folder, '__init__.py'));

/** The folders that hold a top-level package, and those of projects, such as each part of a monorepo. */
function listSourceRoots(host: ModuleHost): string[] {
  return host.remember('python roots', () => {
    const packages = host.files().filter((file) => path.basename(file) === '__init__.py');
    const parents = new Set(packages.map((file) => path.dirname(path.dirname(file))));
    const isProject = (folder: string): boolean =>
      MANIFESTS.some((name) => host.text(path.join(folder, name)) !== undefined);
    const declared = [...parents].filter(
      (folder) =>
        !isPackage(folder, host) && (/^(src|lib)$/.test(path.basename(folder)) || isProject(folder)),
    );
    return [...host.roots.flatMap((root) => [root, path.join(root, 'src')]), ...declared];
  });
}

/** Where Python could be started from to run this file, then the roots of the rest of the workspace. */
function listSearchPath(from: string, host: ModuleHost): string[] {
  return host.remember(`python path ${path.dirname(from)}`, () => {
    const inWorkspace = (folder: string): boolean => host.roots.some((root) => folder.startsWith(root));
    const ancestors = listAncestors(from);
    const own = ancestors.filter(
      (folder, index) =>
        !isPackage(folder, host) &&
        (index === 0 || inWorkspace(folder) || isPackage(ancestors[index - 1] ?? folder, host)),
    );
    return [
      ...new Set([...own.flatMap((folder) => [folder, path.join(folder, 'src')]), ...listSourceRoots(host)]),
    ];
  });
}

function locate(spelling: string, from: string, host: ModuleHost): string[] {
  const dots = /^\.*/.exec(spelling)?.[0].length ?? 0;
  const parts = spelling.slice(dots).split('.').filter(Boolean);
  const bases = dots > 0 ? listAncestors(from).slice(dots - 1, dots) : listSearchPath(from, host);
  const found = bases.flatMap((base) => findModuleAt(path.join(base, ...parts), host) ?? []);
  // As in Python, a bare folder is a package only if no real module has the name.
  const best = found.find(host.has);
  return best ? [best] : found;
}

export const modules: ModuleRules = {
  locate,
  submodule(module, name, host) {
    if (!host.has(module)) return findModuleAt(path.join(module, name), host);
    return path.parse(module).name === '__init__'
      ? findModuleAt(path.join(path.dirname(module), name), host)
      : undefined;
  },
  extensionsIn: 'file',
  exports: 'top-level',
  passesStar: ({ exports }, name) =>
    exports.length > 0 ? exports.some((listed) => listed.name === name) : !name.startsWith('_'),
  constructorName: '__init__',
};
