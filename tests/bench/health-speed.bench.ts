// Times `lathe call health_score` as a whole process beside lizard, and then on ten times the code.
// Usage: npm run bench -- health-speed CORPUS LIZARD [ROUNDS]
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { installPath } from '../../electron/config/install.ts';
import { listFiles } from '../../electron/files/ripgrep.ts';
import { compare, measure, median } from './support/measure.ts';

const [corpus, lizard, rounds = '3'] = process.argv.slice(2) as [string, string, string?];
const scratch = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));
const home = path.join(scratch, 'home');
const { paths } = await listFiles(path.resolve(corpus), { globs: ['*.py'] });

/** Each copy ends differently, or the cache would parse only the first. */
function copyCorpus(name: string, copies: number) {
  for (let copy = 0; copy < copies; copy++) {
    for (const file of paths) {
      const target = path.join(scratch, name, `copy${copy}`, path.relative(corpus, file));
      mkdirSync(path.dirname(target), { recursive: true });
      writeFileSync(target, Buffer.concat([readFileSync(file), Buffer.from(`\n# ${copy}\n`)]));
    }
  }
  return path.join(scratch, name);
}

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

function score(cwd: string, isCold: boolean) {
  if (isCold) rmSync(home, { recursive: true, force: true });
  const args = [
    '--import',
    REPORT_USAGE,
    installPath('dist', 'cli.js'),
    'call',
    'health_score',
    '{"project_dir": "."}',
  ];
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: { ...process.env, LATHE_HOME: home },
    encoding: 'utf8',
  });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1)!);
  return {
    lines: JSON.parse(stdout).result.lines,
    megabytes: Math.round(maxRSS / 1024),
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
  };
}

function runLizard(folder: string) {
  const timed = 'TIMEFORMAT="%U %S"; time "$0" -l python "$1" >/dev/null';
  const { stderr } = spawnSync('bash', ['-c', timed, lizard, folder], { encoding: 'utf8' });
  const [user, system] = stderr.trim().split('\n').at(-1)!.split(' ').map(Number);
  return { cpuSeconds: user! + system! };
}

try {
  const cpu = { lizard: [], cold: [], warm: [] } as Record<string, number[]>;
  const one = copyCorpus('one', 1);
  const contenders = {
    lizard: () => cpu.lizard!.push(runLizard(one).cpuSeconds),
    cold: () => cpu.cold!.push(score(one, true).cpuSeconds),
    warm: () => cpu.warm!.push(score(one, false).cpuSeconds),
  };
  const { cold, warm } = await compare(contenders, Number(rounds));
  console.log(
    `cold ${(1 / cold.ratio).toFixed(2)} and warm ${(1 / warm.ratio).toFixed(1)} times as fast as lizard`,
  );
  for (const [name, all] of Object.entries(cpu)) console.log(`${name}: ${median(all).toFixed(2)} s of CPU`);
  const ten = copyCorpus('ten', 10);
  const [small, large] = [await measure(() => score(one, true)), await measure(() => score(ten, true))];
  for (const { wallMs, value } of [small, large]) console.log(`${wallMs.toFixed(0)} ms`, value);
  console.log(`ten times the code takes ${(large.wallMs / small.wallMs).toFixed(1)} times as long`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
