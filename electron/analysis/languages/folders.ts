import path from 'node:path';
import type { ModuleHost } from './language.ts';

/** The folders that hold `file`, nearest first, up to the root of the disk. */
export function listAncestors(file: string): string[] {
  const folders = [];
  for (let at = file; path.dirname(at) !== at; at = path.dirname(at)) folders.push(path.dirname(at));
  return folders;
}

/** The nearest file called `name` beside or above `from`. */
export function findUpwards(name: string, from: string, host: ModuleHost): string | undefined {
  return host.remember(`upwards ${name} ${path.dirname(from)}`, () =>
    listAncestors(from)
      .map((folder) => path.join(folder, name))
      .find((file) => host.text(file) !== undefined),
  );
}

/** Every file called `name` that stands above a source file with one of these extensions. */
export function findManifests(name: string, extensions: string[], host: ModuleHost): string[] {
  return host.remember(`manifests ${name} ${extensions.join()}`, () => {
    const sources = host.files().filter((file) => extensions.includes(path.extname(file)));
    const onePerFolder = new Map(sources.map((file) => [path.dirname(file), file]));
    const folders = new Set([...onePerFolder.values()].flatMap(listAncestors));
    return [...folders]
      .map((folder) => path.join(folder, name))
      .filter((file) => host.text(file) !== undefined);
  });
}
