// Times a cold `lathe scan` against Bandit on one folder of Python, and the scan of one edit once the workers are warm.
// Usage: npm run bench -- security FOLDER BANDIT [FILE[:FUNCTION]...]
// BANDIT is the path of its executable. It needs GNU time. Each FILE in turn gains an unsafe function, in memory.
// A FUNCTION in it is changed too, which has its callers scanned.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { installPath } from '../../electron/config/install.ts';
import { createHost } from '../../electron/host/host.ts';
import { measure, median } from './support/measure.ts';

const [spelling = '.', bandit = 'bandit', ...edited] = process.argv.slice(2);
const folder = path.resolve(spelling);
const home = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));

function time(name: string, command: string[]) {
  const { stderr } = spawnSync('time', ['-f', '%e %U %S %M', ...command], {
    env: { ...process.env, LATHE_HOME: home },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  const [wall, user, system, kilobytes] = stderr.trim().split('\n').at(-1)!.split(' ').map(Number);
  console.log(`${name}: ${wall} s, ${(user + system).toFixed(1)} s CPU, ${Math.round(kilobytes / 1024)} MB`);
  return { wall, cpu: user + system };
}

const own = time('lathe scan', [
  process.execPath,
  installPath('dist', 'cli.js'),
  'scan',
  folder,
  '--format',
  'json',
]);
const other = time('bandit', [bandit, '-q', '-r', folder, '-f', 'json']);
console.log(
  `Lathe is ${(other.wall / own.wall).toFixed(2)}x as fast, on ${(own.cpu / other.cpu).toFixed(2)}x the CPU time`,
);

const host = await createHost({ home, env: process.env });
await host.client.call('workspace/open', { path: folder });
for (const edit of edited) {
  const [file, name] = edit.split(':');
  const before = readFileSync(path.join(folder, file), 'utf8');
  const timings = [];
  for (let round = 0; round < 10; round++) {
    const touched = before.replace(`def ${name}(`, `def ${name}(${' '.repeat(round + 1)}`);
    const after = `${touched}\n\ndef added_${round}():\n    eval(input())\n`;
    timings.push(
      await measure(() => host.client.call('security/review', { files: [{ path: file, before, after }] })),
    );
  }
  const [wall, cpu] = (['wallMs', 'cpuMs'] as const).map((key) =>
    median(timings.slice(3).map((timing) => timing[key])).toFixed(0),
  );
  console.log(
    `An edit of ${edit} (${before.split('\n').length} lines): ${wall} ms, ${cpu} ms CPU; ${timings[0].wallMs.toFixed(0)} ms the first time`,
  );
}
await host.close();
rmSync(home, { recursive: true });
