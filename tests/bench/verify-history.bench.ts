// Reviews a repository's latest commits, merges aside, and reports how many changed lines of code are folded.
// Usage: npm run bench -- verify-history REPOSITORY [COUNT] [MESSAGE_PATTERN]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createHost } from '../../electron/host/host.ts';
import { computeHunks, countChangedLines } from '../../shared/hunks.ts';
import { median } from './support/measure.ts';

const [folder = '', count = '100', pattern = ''] = process.argv.slice(2);
const code = ['*.py', '*.js', '*.ts', '*.tsx', '*.go', '*.java', '*.rs'];
const log = [
  'log',
  '--no-merges',
  '--format=%h',
  '-i',
  '-E',
  `--grep=${pattern}`,
  `-${count}`,
  '--',
  ...code,
];
const hashes = execFileSync('git', log, { cwd: folder, encoding: 'utf8' }).trim().split('\n');
const home = mkdtempSync(path.join(tmpdir(), 'lathe-bench-'));
const { client, close } = await createHost({ home });
await client.call('workspace/open', { path: path.resolve(folder) });

const totals = { changed: 0, left: 0, whole: 0 };
const times: number[] = [];
for (const revision of hashes) {
  const start = performance.now();
  const { files, verdict, title, residual } = await client.call('review/revision', { revision });
  times.push(performance.now() - start);
  for (const { before, after, logic } of files.filter(({ label }) =>
    code.includes(`*${path.extname(label)}`),
  )) {
    const { added, removed } = countChangedLines(computeHunks(before ?? '', after ?? ''));
    totals.changed += added + removed;
    totals.left += logic.added + logic.removed;
  }
  if (verdict === 'mechanical') totals.whole++;
  if (verdict === 'mechanical' || pattern)
    console.log(`  ${verdict} ${title.slice(0, 70)} ${residual[0]?.reason.slice(0, 120) ?? ''}`);
}
const share = (100 * (1 - totals.left / totals.changed)).toFixed(1);
console.log(
  `${hashes.length} commits, ${totals.whole} wholly mechanical; ${totals.changed} changed lines of code, ${share}% folded; median ${median(times).toFixed(0)} ms`,
);
await close();
rmSync(home, { recursive: true });
