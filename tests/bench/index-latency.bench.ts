// Times what the editor waits for in a running host, and how long the main thread is ever held up.
// Usage: npm run bench -- index-latency CORPUS
import { appendFileSync, cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { createHost } from '../../electron/host/host.ts';
import { listFiles } from '../../electron/files/ripgrep.ts';
import { measure, median } from './support/measure.ts';

const FILES = 40;

const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-')));
const root = path.join(scratch, 'project');
cpSync(process.argv[2]!, root, { recursive: true });
const host = await createHost({ home: path.join(scratch, 'home') });
const { client } = host;
const untilReady = () =>
  new Promise<void>((resolve) => {
    const stop = client.on('analysis/status-changed', ({ state }) => {
      if (state !== 'ready') return;
      stop();
      resolve();
    });
  });

try {
  await client.call('workspace/open', { path: root });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const first = await measure(() => Promise.all([untilReady(), client.call('analysis/status', {})]));
  const { files } = await client.call('analysis/status', {});
  console.log(`first index of ${files} files: ${first.wallMs.toFixed(0)} ms`);

  const { paths } = await listFiles(root, { globs: ['*.py', '*.js', '*.ts', '*.java', '*.go', '*.rs'] });
  const times = { 'saved file indexed and outlined': [], references: [], 'references again': [] } as Record<
    string,
    number[]
  >;
  for (const file of paths.filter((_, index) => index % Math.ceil(paths.length / FILES) === 0)) {
    const indexed = untilReady();
    appendFileSync(file, '\n');
    const { wallMs, value: outline } = await measure(() => client.call('analysis/outline', { path: file }));
    times['saved file indexed and outlined']!.push(wallMs);
    await indexed;
    const entry = outline.find(({ kind }) => kind !== 'variable');
    for (const name of entry ? ['references', 'references again'] : []) {
      const position = { path: file, line: entry!.nameLine, column: entry!.nameColumn };
      times[name]!.push((await measure(() => client.call('analysis/references', position))).wallMs);
    }
  }
  for (const [name, all] of Object.entries(times)) {
    const ninetieth = all.toSorted((a, b) => a - b)[Math.floor(all.length * 0.9)]!;
    console.log(`${name}: median ${median(all).toFixed(1)} ms, 90% within ${ninetieth.toFixed(1)} ms`);
  }
  await client.call('analysis/health', {});
  console.log(`longest stall of the main thread: ${(delay.max / 1e6).toFixed(1)} ms`);
  console.log(`peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
} finally {
  await host.close();
  rmSync(scratch, { recursive: true, force: true });
}
