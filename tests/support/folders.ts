import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

export type FileTree = Record<string, string | Uint8Array>;

export function writeFiles(root: string, files: FileTree) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

/** A real temporary folder holding `files`, removed when the test ends. */
export function makeFolder(files: FileTree = {}) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-test-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(root, files);
  return root;
}

export function git(root: string, ...args: string[]) {
  return execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });
}

/** A real repository on branch `main` whose first commit holds `files`. */
export function makeRepository(files: FileTree = {}) {
  const root = makeFolder(files);
  git(root, 'init', '-q', '-b', 'main');
  git(root, 'config', 'user.name', 'Test');
  git(root, 'config', 'user.email', 'test@example.invalid');
  git(root, 'add', '-A');
  git(root, 'commit', '-q', '--allow-empty', '-m', 'Start');
  return root;
}
