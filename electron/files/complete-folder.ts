import { readdir } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

const MAX_FOLDERS = 100;

/** Undefined when it is no folder, or cannot be read. */
async function listFolders(folder: string, start: string): Promise<string[] | undefined> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => undefined);
  return entries
    ?.filter((entry) => entry.isDirectory() && entry.name.toLowerCase().startsWith(start.toLowerCase()))
    .filter(({ name }) => start !== '' || !name.startsWith('.'))
    .map(({ name }) => path.join(folder, name))
    .sort();
}

/** The folder that `typed` names with those inside it, or else those whose names it starts. */
export async function completeFolder(typed: string, base: string): Promise<string[]> {
  const wanted = path.resolve(
    base,
    typed.trim().replace(/^~(?=$|[\\/])/, () => homedir()),
  );
  const inside = await listFolders(wanted, '');
  const found = inside ? [wanted, ...inside] : await listFolders(path.dirname(wanted), path.basename(wanted));
  return found?.slice(0, MAX_FOLDERS) ?? [];
}
