// The app beside a bare Electron window, then in a huge project, then under a flood of terminal output. Linux only.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installPath } from '../../electron/config/install.ts';
import { prepareDesktop, typeDuring } from './support/app.ts';
import { measure, median } from './support/measure.ts';

/** V8 collects its garbage once in the first half minute of quiet, which is no part of staying idle. */
const SETTLE_MS = 30_000;
const [LAUNCHES, IDLE_MS] = [7, 20_000];
const { makeFolder, launch, close } = await prepareDesktop();

function makeProject(fileCount: number) {
  const root = makeFolder();
  for (let index = 0; index < fileCount; index++) {
    const folder = path.join(root, `package-${index % 50}`, `module-${index % 2000}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      path.join(folder, `file-${index}.js`),
      `export function step${index}(value) {\n  return value + ${index};\n}\n`,
    );
  }
  return root;
}

const bare = makeFolder();
writeFileSync(
  path.join(bare, 'main.cjs'),
  `const { app, BrowserWindow } = require('electron');
   app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,<textarea aria-label=Message>'));`,
);
const contenders = { bare: [path.join(bare, 'main.cjs')], Lathe: [installPath(), makeProject(200)] };

/** Of all the app's processes. Shared memory is divided among those that share it. */
async function readUse(app) {
  const pids = await app.evaluate(({ app: electron }) =>
    electron.getAppMetrics().map((metric) => metric.pid),
  );
  const sum = (read) => pids.reduce((total, pid) => total + read(pid), 0);
  const ticksOf = (pid) =>
    readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13).map(Number);
  return {
    cpuMs: sum((pid) => 10 * (ticksOf(pid)[0] + ticksOf(pid)[1])),
    megabytes: sum(
      (pid) => Number(/Pss:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1]) / 1024,
    ),
  };
}

async function compareWithBare() {
  const times = { bare: [], Lathe: [] };
  for (let round = 0; round < LAUNCHES; round++) {
    for (const [name, args] of Object.entries(contenders)) {
      const { wallMs, value } = await measure(() => launch(args));
      times[name].push(wallMs);
      await value.app.close();
    }
  }
  for (const [name, args] of Object.entries(contenders)) {
    const { app } = await launch(args);
    await sleep(SETTLE_MS);
    const before = await readUse(app);
    await sleep(IDLE_MS);
    const { cpuMs, megabytes } = await readUse(app);
    const idle = (100 * (cpuMs - before.cpuMs)) / IDLE_MS;
    console.log(
      `${name}: launch ${median(times[name]).toFixed(0)} ms, idle ${idle.toFixed(1)}% CPU, ${megabytes.toFixed(0)} MB`,
    );
    await app.close();
  }
}

/** The small project shows how much of the worst delay is the start itself. */
async function typeAfterLaunch() {
  for (const fileCount of [200, 100_000]) {
    const root = makeProject(fileCount);
    // Otherwise the system would be writing those files out meanwhile.
    execFileSync('sync', ['--file-system', root]);
    const {
      wallMs,
      value: { app, page },
    } = await measure(() => launch([installPath(), root]));
    console.log(
      `${fileCount} files: launch ${wallMs.toFixed(0)} ms; for the next 20 s ${await typeDuring(page, sleep(20_000))}`,
    );
    await app.close();
  }
}

async function floodTerminal() {
  const { app, page } = await launch(contenders.Lathe);
  const screen = page.locator('.terminal-screen:visible');
  await screen.locator('.xterm-rows').getByText(/[$#]/).waitFor();
  await screen.click();
  await page.keyboard.type(
    'yes "a line of output from a noisy build, about sixty letters long" | head -c 100000000; echo end-$((1+1))\n',
  );
  const { wallMs, value } = await measure(() =>
    typeDuring(page, screen.getByText('end-2').waitFor({ timeout: 600_000 })),
  );
  console.log(`100 MB through the terminal: ${(wallMs / 1000).toFixed(1)} s, during which ${value}`);
  await app.close();
}

try {
  for (const part of [compareWithBare, typeAfterLaunch, floodTerminal]) await part();
} finally {
  close();
}
