// Runs both sides of every verification case with the language's own tools, to check the cases' labels.
// With PATTERN, only the cases whose names match it.
// Usage: npm run bench -- verify-oracle [LANGUAGE] [PATTERN]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CASES } from '../analysis/equivalence/cases.ts';
import type { Files } from '../analysis/equivalence/support.ts';

const COMMANDS: Record<string, string> = {
  'main.py': 'python3 -B main.py',
  'main.mjs': 'node main.mjs',
  'main.cjs': 'node main.cjs',
  'main.go': 'go run .',
  'Main.java': "javac -d out $(find . -name '*.java') && java -cp out Main",
  'src/main.rs': 'rustc --edition 2021 -A warnings src/main.rs -o main && ./main',
};

function run(files: Files, command: string) {
  const folder = mkdtempSync(path.join(tmpdir(), 'lathe-oracle-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: folder, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  // Go's `println` writes to standard error.
  return { works: status === 0, output: status === 0 ? stdout + stderr : 'failed' };
}

for (const [language, cases] of Object.entries(CASES).filter(
  ([name]) => name === (process.argv[2] ?? name),
)) {
  let [confirmed, runnable, unrunnable] = [0, 0, 0];
  for (const { name, mechanical, before, after } of cases.filter((each) =>
    each.name.match(process.argv[3] ?? ''),
  )) {
    const command = Object.entries(COMMANDS).find(([main]) => main in before)?.[1];
    if (!command) {
      unrunnable++;
      continue;
    }
    runnable++;
    const [old, current] = [run(before, command), run(after, command)];
    if (old.works && (old.output === current.output) === mechanical) confirmed++;
    else console.log(`  not confirmed: ${name}: ${JSON.stringify([old.output, current.output])}`);
  }
  console.log(`${language}: ${confirmed} of ${runnable} labels confirmed; ${unrunnable} cases cannot be run`);
  if (confirmed < runnable) process.exitCode = 1;
}
