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

const readBoth = (language: string, main: string) =>
  [`${language}.cases`, `${language}-moves.cases`].flatMap((name) => readCases(read(name), main));

/** The `verify-oracle` benchmark runs these with each language's own tools, to check their labels. */
export const CASES: Record<string, Case[]> = {
  mixed: JSON.parse(read('verify.json')),
  python: readBoth('python', 'main.py'),
  javascript: readBoth('javascript', 'main.mjs'),
  go: withFiles(readBoth('go', 'main.go'), { 'go.mod': 'module example.com/m\n\ngo 1.22\n' }),
  java: readBoth('java', 'Main.java'),
  rust: readBoth('rust', 'src/main.rs'),
};
