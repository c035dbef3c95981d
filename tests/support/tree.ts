import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';

/** Every path under `root` with its kind, permissions and bytes. Links are not followed. */
export function readTree(root: string, folder = ''): Record<string, string> {
  const entries = readdirSync(path.join(root, folder)).flatMap((name) => {
    const label = path.posix.join(folder, name);
    const file = path.join(root, label);
    const stats = lstatSync(file);
    const mode = stats.mode.toString(8);
    if (stats.isSymbolicLink()) return [[label, `-> ${readlinkSync(file)}`]];
    if (stats.isDirectory()) return [[label, mode], ...Object.entries(readTree(root, label))];
    return [[label, `${mode} ${readFileSync(file, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}
