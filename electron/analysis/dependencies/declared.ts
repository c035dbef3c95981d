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

/** Reads one kind of file. `beside` gives the text of another file, by a path relative to this one. */
export type Reader = (text: string, beside: (name: string) => string | undefined) => Declared[];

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
