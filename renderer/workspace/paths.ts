import { useWorkspace } from './store.ts';

const projectRoot = (): string => useWorkspace.getState().workspace?.roots[0]?.path ?? '';
/** The host's, which in a browser need not be this machine's. */
const separator = (): string => (projectRoot().startsWith('/') ? '/' : '\\');

export function nameOf(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf(separator())) + 1);
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.length - nameOf(path).length - 1));
}

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + separator());
}

export function toAbsolute(path: string, base = projectRoot()): string {
  if (/^([\\/]|[a-z]:[\\/])/i.test(path)) return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  return path
    .split('/')
    .filter((part) => part !== '.' && part !== '')
    .reduce((folder, part) => (part === '..' ? parentOf(folder) : folder + separator() + part), base);
}

/** Relative to the project where it lies inside, and with `/`. */
export function toLabel(path: string): string {
  const root = projectRoot();
  return isWithin(root, path) ? path.slice(root.length + 1).replaceAll(separator(), '/') || '.' : path;
}

/** How a message names a file, so that it is attached. */
export function toMention(path: string): string {
  const label = toLabel(path);
  return /\s/.test(label) ? `@"${label}"` : `@${label}`;
}

/** For labels, in which the project itself is the empty folder. */
export const isUnder = (folder: string, file: string): boolean =>
  folder === '' || file === folder || file.startsWith(`${folder}/`);
