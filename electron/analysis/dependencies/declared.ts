export type Ecosystem = 'npm' | 'PyPI' | 'Maven' | 'Go' | 'crates.io';

/** One dependency as one file states it. */
export interface Declared {
  name: string;
  /** Absent when the file gives a range, or no version at all. */
  version?: string;
  /** As written, when it is not one version. */
  range?: string;
  isDev: boolean;
}

/** Gives the text of another file, by a path relative to the one being read. */
type Beside = (name: string) => string | undefined;

/** Reads one kind of file. `skip` is told of each part that states dependencies which cannot be listed. */
export type Reader = (text: string, beside: Beside, skip: (reason: string) => void) => Declared[];

export type Table = Record<string, unknown>;

export const asTable = (value: unknown): Table =>
  typeof value === 'object' && value !== null ? (value as Table) : {};
export const asList = (value: unknown): unknown[] =>
  Array.isArray(value) ? value : value === undefined ? [] : [value];
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

/** `exact` captures the version from a requirement that allows only one. */
export function declare(name: string, requirement: string, exact: RegExp, isDev = false): Declared {
  const version = exact.exec(requirement.trim())?.[1];
  return version ? { name, version, isDev } : { name, range: requirement.trim() || '*', isDev };
}
