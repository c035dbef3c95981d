import { once } from 'node:events';
import { request } from 'node:http';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { _electron } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { bundleRenderer } from '../../scripts/bundle-renderer.mjs';
import { startAnthropic } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { prepareLaunch } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';
import {
  button,
  conversation,
  expectFile,
  expectText,
  pick,
  runInTerminal,
  send,
} from '../support/window.ts';

async function serve(root: string, env = {}) {
  await bundleRenderer();
  const lathe = makeCli(root, env);
  const child = lathe.start('serve', '--port', '0');
  onTestFinished(async () => {
    if (child.kill()) await once(child, 'exit');
  });
  const [line] = await once(createInterface(child.stdout), 'line');
  return { lathe, url: new URL(line) };
}

/** Stands in for an SSH tunnel, on a port of its own, which can be cut and restored. */
async function startTunnel(target: URL) {
  const sockets = new Set<ReturnType<typeof connect>>();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = connect(Number(target.port), target.hostname);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  function setCut(cut: boolean) {
    isCut = cut;
    for (const socket of sockets) socket.destroy();
  }
  return { url: `http://localhost:${server.address().port}/${target.search}`, setCut };
}

/** Electron's Chromium as a plain browser: no preload, and nothing of Lathe's main process. */
async function openBrowser(url: string) {
  const folder = makeFolder({
    'main.cjs': `const { app, BrowserWindow } = require('electron');
      app.setPath('userData', __dirname);
      app.whenReady().then(() => new BrowserWindow({ width: 1400, height: 860 }).loadURL(process.env.PAGE));`,
  });
  const { args, ...launch } = await prepareLaunch({ env: { PAGE: url } });
  const browser = await _electron.launch({
    ...launch,
    args: [...args.slice(0, -1), path.join(folder, 'main.cjs')],
  });
  onTestFinished(() => browser.close());
  return browser.firstWindow();
}

test('a browser works through a tunnel, and misses nothing while that is cut', async () => {
  const [root, other] = [makeFolder({ 'a.txt': 'one\n' }), makeFolder()];
  let release;
  const holdUntil = new Promise((resolve) => (release = resolve));
  const calls = [['edit_file', { file_path: 'a.txt', old_string: 'one', new_string: 'two' }]];
  const model = await startAnthropic([{ text: 'Working on it.', holdUntil, calls }, 'It now says two.']);
  const tunnel = await startTunnel((await serve(root, model.env)).url);
  const page = await openBrowser(tunnel.url);

  const screen = await runInTerminal(page, 'echo before-$((1+1))');
  await expectText(screen, 'before-2');
  await send(page, 'Change it');
  await expectText(conversation(page), 'Working on it.');

  tunnel.setCut(true);
  await page.getByText('Reconnecting').waitFor();
  release();
  await runInTerminal(page, 'echo during-$((2+2))');
  tunnel.setCut(false);
  await expectText(screen, 'during-4');
  await button(page, /^Apply/).click();
  await expectFile(root, 'a.txt', 'two\n');

  await page.reload();
  await expectText(conversation(page), 'It now says two.');
  await button(page, 'Drop a folder to add it').click();
  await pick(page, other);
  await page.getByRole('treeitem', { name: path.basename(other) }).waitFor();
});

test('the page and the socket need the token, a local Host and their own Origin', async () => {
  const { url, lathe } = await serve(makeFolder());
  const upgrade = {
    connection: 'upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': 'AAAAAAAAAAAAAAAAAAAAAA==',
  };
  const ask = (place: string, headers = {}) =>
    new Promise((resolve) => {
      const done = (response) => (response.socket.destroy(), resolve(response.statusCode));
      request(url.origin, { path: place, headers }).on('response', done).on('upgrade', done).end();
    });

  for (const [extra, accepted] of [
    [{}, 200],
    [upgrade, 101],
  ] as const) {
    expect(await ask(`/${url.search}`, { ...extra, origin: url.origin })).toBe(accepted);
    expect(await ask('/', extra)).toBe(401);
    expect(await ask('/?token=wrong', extra)).toBe(401);
    expect(await ask(`/${url.search}`, { ...extra, host: 'other.example' })).toBe(403);
    expect(await ask(`/${url.search}`, { ...extra, origin: 'http://127.0.0.1:1' })).toBe(403);
  }
  expect(await ask('/assets/..%2f..%2fcli.js')).toBe(404);
  expect(await lathe('serve', '--port', url.port)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${url.port} is in use`),
  });
});
