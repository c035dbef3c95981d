// A thousand turns in one process, then 200 turns that are each killed at a random point. Linux only.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapCodeStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { installPath } from '../../electron/config/install.ts';
import { createHost } from '../../electron/host/host.ts';
import { openSqlite } from '../../electron/store/sqlite.ts';
import { serveAnthropic } from '../support/anthropic.ts';

const [TURNS, TURNS_A_SESSION, KILLS] = [1000, 50, 200];
const NAMES = Array.from({ length: 12 }, (_, index) => `file-${index}.txt`);

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-')));
const model = await serveAnthropic([]);

function prepare(name: string) {
  const [root, home] = ['project', 'home'].map((part) => path.join(scratch, name, part));
  mkdirSync(root, { recursive: true });
  for (const file of NAMES) writeFileSync(path.join(root, file), 'start\n');
  return {
    root,
    home,
    env: {
      PATH: process.env.PATH,
      HOME: scratch,
      TERM: 'xterm',
      LATHE_HOME: home,
      LATHE_KEYCHAIN: 'off',
      ...model.env,
    },
  };
}

const rewrite = (names: string[], content: string) =>
  names.flatMap((file) => [
    ['read_file', { path: file }],
    ['write_file', { path: file, content }],
  ]);

async function runManyTurns() {
  const { root, home, env } = prepare('turns');
  const { client, close } = await createHost({ home, env, flags: { yolo: true } });
  await client.call('workspace/open', { path: root });
  let sessionId;
  for (let turn = 0; turn < TURNS; turn++) {
    if (turn % TURNS_A_SESSION === 0) sessionId = (await client.call('sessions/create', {})).id;
    const calls = [
      ...rewrite(NAMES.slice(0, 1), `${turn}\n`),
      ['search_code', { query: 'start' }],
      ['run_bash', { command: `echo ${turn} > made.txt` }],
    ];
    model.script.push({ calls }, 'Done');
    const outcome = await new Promise((resolve) => {
      const stop = client.on('sessions/turn-ended', (event) => (stop(), resolve(event.outcome)));
      void client.call('sessions/send', { sessionId, text: `Turn ${turn}` });
    });
    assert.deepEqual([outcome, readFileSync(path.join(root, 'made.txt'), 'utf8')], ['done', `${turn}\n`]);
    model.requests.length = 0;
    if ((turn + 1) % 200 > 0) continue;
    await sleep(300);
    collectGarbage();
    const { heapUsed, rss } = process.memoryUsage();
    const { code_and_metadata_size: machineCode, bytecode_and_metadata_size: bytecode } =
      getHeapCodeStatistics();
    const megabytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
    const children =
      spawnSync('pgrep', ['-P', String(process.pid)], { encoding: 'utf8' }).stdout.split('\n').length - 1;
    const handles = readdirSync('/proc/self/fd').length;
    console.log(
      `${turn + 1} turns: heap ${megabytes(heapUsed - machineCode - bytecode)} and ${megabytes(machineCode + bytecode)} of compiled code, resident ${megabytes(rss)}, ${handles} handles, ${children} children`,
    );
  }
  await close();
}

/** A message is complete once a request has carried it. All that any request carried must be in the store. */
async function killAtRandom() {
  const { root, home, env } = prepare('kills');
  const lathe = (...args: string[]) =>
    spawn(process.execPath, [installPath('dist', 'cli.js'), ...args], { cwd: root, env, stdio: 'ignore' });
  let [duration, recoveries, interrupted, summaries] = [0, 0, 0, 0];
  for (const [round, share] of [
    Infinity,
    ...fc.sample(fc.noBias(fc.integer({ min: 0, max: 1000 })), { seed: 5, numRuns: KILLS }),
  ].entries()) {
    let onFirstRequest;
    const started = new Promise((resolve) => (onFirstRequest = resolve));
    const step = (text) => ({ text, calls: rewrite(NAMES, `${text}\n`.repeat(2000)) });
    const replies = [step(`${round}-a`), step(`${round}-b`), step(`${round}-c`), 'Done'];
    // A resumed session outgrows the window. A request for its summary has no tools, and takes no step.
    const answer = (request) => {
      onFirstRequest();
      model.script.push(answer);
      summaries += Number(!request.tools);
      return request.tools ? replies.shift() : 'Twelve files were rewritten.';
    };
    model.script.splice(0, Infinity, answer);
    model.requests.length = 0;
    const child = lathe('--yolo', ...(round % 2 === 0 ? [] : ['--resume', 'last']), `Round ${round}`);
    const ended = once(child, 'exit');
    await started;
    const startedAt = performance.now();
    const timer =
      share < Infinity ? setTimeout(() => child.kill('SIGKILL'), (duration * share) / 1000) : undefined;
    interrupted += Number((await ended)[1] === 'SIGKILL');
    clearTimeout(timer);
    duration ||= performance.now() - startedAt;

    const { stderr } = spawnSync(process.execPath, [installPath('dist', 'cli.js'), 'sessions'], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    recoveries += Number(stderr.includes('rolled back'));
    const database = openSqlite(path.join(home, 'lathe.db'));
    assert.equal(database.pragma('quick_check', { simple: true }), 'ok');
    const stored = database
      .prepare('SELECT body FROM messages ORDER BY id DESC LIMIT 200')
      .pluck()
      .all()
      .join();
    database.close();
    for (const id of JSON.stringify(model.requests.at(-1)).match(/toolu_\w+/g) ?? [])
      assert.ok(stored.includes(`"callId":"${id}"`), id);
    assert.ok(stored.includes(`Round ${round}`));
    assert.deepEqual(readdirSync(root).sort(), NAMES.toSorted());
    assert.equal(new Set(NAMES.map((file) => readFileSync(path.join(root, file), 'utf8'))).size, 1);
    assert.deepEqual(model.faults, []);
  }
  console.log(
    `${KILLS} kills, ${interrupted} before the turn ended and ${recoveries} in the middle of a write, with ${summaries} requests for a summary: no message lost, no file damaged`,
  );
}

try {
  await runManyTurns();
  await killAtRandom();
} finally {
  model.close();
  rmSync(scratch, { recursive: true, force: true });
}
