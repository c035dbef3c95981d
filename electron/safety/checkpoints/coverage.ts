/** What checkpoints leave out. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import createIgnore, { type Ignore } from 'ignore';

const MEGABYTE = 1024 * 1024;

/** Files that git ignores are kept only while they are small and few: `.env`, not a data set. */
export const LIMITS = {
  source: { fileBytes: 10 * MEGABYTE, totalBytes: 512 * MEGABYTE, entries: 300_000 },
  ignored: { fileBytes: MEGABYTE, totalBytes: 32 * MEGABYTE, entries: 5000 },
};

/** Tools make these again by themselves, so a change there is not worth a mention. */
const CACHES = /^(__pycache__|\.(pytest_cache|mypy_cache|ruff_cache|gradle|turbo|parcel-cache))$/;
const ALWAYS_SKIPPED = /^(\.git|\.hg|\.svn|node_modules|bower_components|\.venv|\.tox)$/;
/** A project may keep its own source under one of these names. Git's ignoring it says that it does not. */
const SKIPPED_IF_IGNORED =
  /^(dist|build|out|target|vendor|bin|obj|coverage|release|Pods|\.(cache|next|nuxt|svelte-kit|terraform))$/;
/** Python's virtual environments, and Cargo's output, whatever they are called. */
const MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

export const isCache = (folder: string): boolean => CACHES.test(path.basename(folder));
export const isHistory = (file: string): boolean => /^\.(git|hg|svn)$/.test(path.basename(file));

export function isSkipped(folder: string, isIgnored: boolean): boolean {
  const name = path.basename(folder);
  return CACHES.test(name) || ALWAYS_SKIPPED.test(name) || (isIgnored && SKIPPED_IF_IGNORED.test(name));
}

export const holdsMarker = (names: readonly string[]): boolean =>
  MARKERS.some((name) => names.includes(name));

function readRules(folder: string): Ignore | undefined {
  const file = path.join(folder, '.gitignore');
  try {
    if (!existsSync(file) || !statSync(file).isFile()) return undefined;
    return createIgnore({ allowRelativePaths: true }).add(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Reads `.gitignore` files itself, as they are needed, so that it works where there is no git. */
export function createIgnoreTest(root: string): (file: string, isFolder: boolean) => boolean {
  const rules = new Map<string, Ignore | undefined>();
  return (file, isFolder) => {
    for (let folder = file; folder !== root;) {
      folder = path.dirname(folder);
      if (!rules.has(folder)) rules.set(folder, readRules(folder));
      const verdict = rules.get(folder)?.test(path.relative(folder, file) + (isFolder ? '/' : ''));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  };
}
