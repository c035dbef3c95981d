import path from 'node:path';
import { findManifests } from '../folders.ts';
import type { ModuleHost, ModuleRules } from '../language.ts';

/** The module path and folder of each `go.mod` in the workspace, longest path first. */
function listModules(host: ModuleHost): { name: string; folder: string }[] {
  return host.remember('go modules', () =>
    findManifests('go.mod', ['.go'], host)
      .flatMap((file) => {
        const name = /^\s*module\s+"?([^\s"]+)/m.exec(host.text(file) ?? '')?.[1];
        return name ? [{ name, folder: path.dirname(file) }] : [];
      })
      .sort((a, b) => b.name.length - a.name.length),
  );
}

export const modules: ModuleRules = {
  locate(spelling, from, host) {
    if (spelling === '' || spelling.startsWith('.')) return [path.resolve(path.dirname(from), spelling)];
    return listModules(host)
      .filter(({ name }) => `${spelling}/`.startsWith(`${name}/`))
      .map(({ name, folder }) => path.join(folder, spelling.slice(name.length)))
      .filter((folder) => host.filesIn(folder))
      .slice(0, 1);
  },
  filesDeclaring: (folder, name, host) =>
    host.filesIn(folder)?.filter((file) => file.endsWith('.go') && host.text(file)?.includes(name)) ?? [],
  extensionsIn: 'folder',
  exports: 'declared',
  impliesInterfaces: true,
};
