import path from 'node:path';
import type { ModuleHost, ModuleRules } from '../language.ts';

const listSources = (folder: string, host: ModuleHost): string[] =>
  host.filesIn(folder)?.filter((file) => file.endsWith('.java')) ?? [];

/** By the package that their files declare, which need not match the folder's path. */
function groupFolders(host: ModuleHost): Map<string, string[]> {
  return host.remember('java packages', () => {
    const onePerFolder = new Map(
      host.files().flatMap((file) => (file.endsWith('.java') ? [[path.dirname(file), file]] : [])),
    );
    const packages = new Map<string, string[]>();
    for (const [folder, file] of onePerFolder) {
      const name = host.facts(file)?.package ?? '';
      packages.set(name, [...(packages.get(name) ?? []), folder]);
    }
    return packages;
  });
}

export const modules: ModuleRules = {
  locate(spelling, from, host) {
    if (spelling !== '') return groupFolders(host).get(spelling) ?? [];
    const own = host.facts(from)?.package;
    return [...new Set([path.dirname(from), ...((own && groupFolders(host).get(own)) || [])])];
  },
  filesDeclaring(folder, name, host) {
    const named = path.join(folder, `${name}.java`);
    if (host.has(named)) return [named];
    // A class that is not public can be in any file. This only narrows the search; the facts decide.
    const declarations = ['class', 'interface', 'enum', 'record'].map((keyword) => `${keyword} ${name}`);
    return listSources(folder, host).filter((file) =>
      declarations.some((text) => host.text(file)?.includes(text)),
    );
  },
  nameFile: (words) => words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(''),
  extensionsIn: 'file',
  exports: 'declared',
  inheritsBareNames: true,
};
