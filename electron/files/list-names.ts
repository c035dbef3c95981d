import { readdirSync } from 'node:fs';

/** Empty for what is no folder, or cannot be read. */
export function listNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
