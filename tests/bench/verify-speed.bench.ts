// Times a rename in a 2,600-line file and a 100-file commit, through the protocol of a running host.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createHost } from '../../electron/host/host.ts';
import { measure, median, type Timing } from './support/measure.ts';

const ROUNDS = 7;
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-')));
const root = path.join(scratch, 'project');
const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.invalid', ...args], {
    cwd: root,
  });
const write = (name: string, text: string) => writeFileSync(path.join(root, name), text);

const writeFunctions = (count: number, callee: string, seed: number) =>
  Array.from(
    { length: count },
    (_, at) => `
def step_${seed}_${at}(items, limit=${at}):
    total = 0
    for item in items:
        if item.size > limit and item.kind != "skip":
            total += ${at % 10 === 0 ? callee : 'abs'}(item.size) * ${at + 1}
        else:
            total -= len(item.name)
    return {"total": total, "count": len(items)}
`,
  )
    .join('\n')
    .replaceAll('\n\n\n', '\n\n');
const define = (name: string) => `def ${name}(size):\n    return size * 2\n`;

function commitVersion(round: number) {
  write('library.py', define(`weigh_${round}`));
  for (let at = 1; at < 100; at++)
    write(`part_${at}.py`, `from library import weigh_${round}\n${writeFunctions(20, `weigh_${round}`, at)}`);
  git('add', '-A');
  git('commit', '-qm', `Version ${round}`);
}

function report(name: string, [first, ...rest]: Timing[]) {
  const [wall, cpu] = [median(rest.map(({ wallMs }) => wallMs)), median(rest.map(({ cpuMs }) => cpuMs))];
  console.log(
    `${name}: ${wall.toFixed(0)} ms, ${cpu.toFixed(0)} ms CPU (the first: ${first!.wallMs.toFixed(0)} ms, ${first!.cpuMs.toFixed(0)} ms CPU)`,
  );
}

mkdirSync(root);
git('init', '-q');
commitVersion(0);
const { client, close } = await createHost({ home: path.join(scratch, 'home') });
await client.call('workspace/open', { path: root });

const timings: Record<string, Timing[]> = { file: [], commit: [] };
for (let round = 1; round <= ROUNDS; round++) {
  // Both texts are new in each round, so that no cache holds either.
  for (const name of ['old', 'new'])
    writeFileSync(path.join(scratch, `${name}.py`), define(name) + writeFunctions(260, name, round));
  const timing = await measure(() =>
    client.call('review/files', {
      before: path.join(scratch, 'old.py'),
      after: path.join(scratch, 'new.py'),
    }),
  );
  if (timing.value.verdict !== 'mechanical') throw new Error('The rename was not recognised.');
  timings.file!.push(timing);
}
for (let round = 1; round <= ROUNDS; round++) {
  commitVersion(round * 2);
  commitVersion(round * 2 + 1);
  const timing = await measure(() => client.call('review/revision', { revision: 'HEAD' }));
  if (timing.value.verdict !== 'mechanical') throw new Error('The commit was not recognised.');
  timings.commit!.push(timing);
}
report('One rename in a 2,600-line file', timings.file!);
report('One rename across 100 files of 200 lines', timings.commit!);
await close();
rmSync(scratch, { recursive: true });
