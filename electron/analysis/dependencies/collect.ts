// Finds a project's dependencies in its manifests and lock files.
import path from 'node:path';
import { describeError } from '../../../shared/errors.ts';
import type { Gap } from '../../../shared/security.ts';
import { isInside } from '../../files/workspace.ts';
import type { JobContext } from '../jobs/job.ts';
import type { Declared, Ecosystem, Reader } from './declared.ts';
import { readGradle, readGradleLock, readPom, readVersionCatalog } from './jvm.ts';
import { readCargoLock, readCargoToml, readGoMod } from './native.ts';
import { readPackageJson, readPackageLock, readPnpmLock, readYarnLock } from './npm.ts';
import { readPoetryLock, readPyproject, readRequirements, readUvLock } from './python.ts';

const FORMATS: [file: RegExp, ecosystem: Ecosystem, read: Reader, isLock?: true][] = [
  [/\/package\.json$/, 'npm', readPackageJson],
  [/\/(package-lock|npm-shrinkwrap)\.json$/, 'npm', readPackageLock, true],
  [/\/pnpm-lock\.yaml$/, 'npm', readPnpmLock, true],
  [/\/yarn\.lock$/, 'npm', readYarnLock, true],
  [/\/([\w.-]*requirements[\w.-]*|requirements\/[\w.-]+)\.txt$/, 'PyPI', readRequirements],
  [/\/pyproject\.toml$/, 'PyPI', readPyproject],
  [/\/poetry\.lock$/, 'PyPI', readPoetryLock, true],
  [/\/uv\.lock$/, 'PyPI', readUvLock, true],
  [/\/pom\.xml$/, 'Maven', readPom],
  [/\/build\.gradle(\.kts)?$/, 'Maven', readGradle],
  [/\/gradle\.lockfile$/, 'Maven', readGradleLock, true],
  [/\.versions\.toml$/, 'Maven', readVersionCatalog],
  [/\/go\.mod$/, 'Go', readGoMod],
  [/\/Cargo\.toml$/, 'crates.io', readCargoToml],
  [/\/Cargo\.lock$/, 'crates.io', readCargoLock, true],
];
const DEVELOPMENT_FILE = /(^|[-_.])(dev|develop(ment)?|tests?|testing|docs|lint)[-_.].*txt$/;

export interface Dependency extends Declared {
  ecosystem: Ecosystem;
  /** The files that state it. */
  files: string[];
}

/** `target` is a folder or one manifest. A lock file gives the versions for the manifests beside and below it. */
export function readDependencies(
  { target }: { target: string },
  { project }: JobContext,
): { dependencies: Dependency[]; manifests: string[]; skipped: Gap[] } {
  const skipped: Gap[] = [];
  const read = project.allFiles().flatMap((file) => {
    const format = FORMATS.find(([pattern]) => pattern.test(file.replaceAll(path.sep, '/')));
    const [folder, isWanted] = [path.dirname(file), isInside(target, file)];
    if (!format || !(isWanted || (format[3] && isInside(folder, target)))) return [];
    const [, ecosystem, reader, isLock] = format;
    const skip = (reason: string): void => void skipped.push({ file: project.label(file), reason });
    try {
      const text = project.text(file);
      if (text === undefined) throw new Error(project.whySkipped(file) ?? 'it could not be read');
      const declared = reader(text, (name) => project.text(path.resolve(folder, name)), skip);
      return {
        file,
        folder,
        ecosystem,
        isLock,
        isWanted,
        declared: declared.map((one) => ({
          ...one,
          isDev: one.isDev || DEVELOPMENT_FILE.test(path.basename(file)),
        })),
      };
    } catch (error) {
      skip(describeError(error).split('\n')[0] ?? '');
      return [];
    }
  });
  const all = new Map<string, Dependency>();
  for (const { file, ecosystem, isLock, declared } of read.filter(({ isWanted }) => isWanted)) {
    const locks = isLock
      ? []
      : read.filter((other) => other.isLock && other.ecosystem === ecosystem && isInside(other.folder, file));
    for (const one of declared) {
      const locked = one.version
        ? []
        : locks.flatMap((lock) =>
            lock.declared
              .filter(({ name }) => name === one.name)
              .map((entry) => ({ ...entry, isDev: lock.isWanted ? entry.isDev : one.isDev })),
          );
      for (const entry of locked.length > 0 ? locked : [one]) {
        const key = `${ecosystem} ${entry.name} ${entry.version ?? entry.range}`;
        const known = all.get(key);
        all.set(key, {
          ...entry,
          ecosystem,
          isDev: entry.isDev && (known?.isDev ?? true),
          files: [...new Set([...(known?.files ?? []), project.label(file)])],
        });
      }
    }
  }
  const dependencies = [...all].sort(([a], [b]) => a.localeCompare(b)).map(([, dependency]) => dependency);
  return {
    dependencies,
    manifests: read.filter(({ isWanted }) => isWanted).map(({ file }) => project.label(file)),
    skipped,
  };
}
