import { readFileSync } from 'node:fs';
import { installPath } from '../../../electron/config/install.ts';
import { readCases, type Case, type Files } from './support.ts';

const read = (name: string) => readFileSync(installPath('tests/analysis/equivalence/fixtures', name), 'utf8');

const withFiles = (cases: Case[], files: Files) =>
  cases.map((each) => ({
    ...each,
    before: { ...files, ...each.before },
    after: { ...files, ...each.after },
  }));

/** The `verify-oracle` benchmark runs these with each language's own tools, to check their labels. */
export const CASES: Record<string, Case[]> = {
  mixed: JSON.parse(read('verify.json')),
  python: readCases(read('python.cases'), 'main.py'),
  javascript: readCases(read('javascript.cases'), 'main.mjs'),
  go: withFiles(readCases(read('go.cases'), 'main.go'), { 'go.mod': 'module example.com/m\n\ngo 1.22\n' }),
  java: readCases(read('java.cases'), 'Main.java'),
  rust: readCases(read('rust.cases'), 'src/main.rs'),
};
