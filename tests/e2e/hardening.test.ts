import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { launchApp } from '../support/electron.ts';
import { makeFolder } from '../support/folders.ts';

/** Stands for the outside world, and lists what reached it. */
async function startWitness() {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    response.end();
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { requests, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

test('the page has no Node, runs no injected script, and reaches neither network nor disk', async () => {
  const { app, page } = await launchApp();
  const witness = await startWitness();
  const marker = pathToFileURL(path.join(makeFolder({ marker: 'text' }), 'marker')).href;

  const preferences = await app.evaluate(({ webContents }) =>
    (
      webContents.getAllWebContents()[0] as unknown as { getLastWebPreferences(): object }
    ).getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);

  const scriptsRan = await page.evaluate(async (url) => {
    const script = Object.assign(document.createElement('script'), { text: 'window.injected = true' });
    document.body.append(script);
    const holder = document.createElement('div');
    holder.innerHTML = `<img src="${url}image" onerror="window.injected = true"><iframe src="${url}frame"></iframe>`;
    document.body.append(holder);
    await new Promise((resolve) => holder.firstChild!.addEventListener('error', resolve));
    return 'injected' in window;
  }, witness.url);
  expect(scriptsRan).toBe(false);

  const canFetch = (url: string) =>
    page.evaluate(
      (address) =>
        fetch(address).then(
          ({ ok }) => ok,
          () => false,
        ),
      url,
    );
  expect(await canFetch('lathe://app/index.html')).toBe(true);
  expect(existsSync(installPath('dist/desktop.js'))).toBe(true);
  for (const url of [witness.url, marker, 'lathe://app/..%2Fdesktop.js'])
    expect(await canFetch(url)).toBe(false);
  expect(witness.requests).toEqual([]);
});

test('the page cannot leave, open windows or gain permissions, and only web links open outside', async () => {
  const { app, page } = await launchApp();
  const witness = await startWitness();
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = [];
    shell.openExternal = async (url) => void urls.push(url);
    return urls;
  });

  const open = (url: string) => page.evaluate(`lathe.openExternal(${JSON.stringify(url)})`);
  await open(witness.url);
  await open('mailto:someone@example.invalid');
  for (const url of [pathToFileURL(makeFolder()).href, 'javascript:0', 'lathe://app/', 'words']) {
    await expect(open(url)).rejects.toThrow(/Only http, https and mailto/);
  }
  expect(await opened.jsonValue()).toEqual([witness.url, 'mailto:someone@example.invalid']);

  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  expect(await page.evaluate((url) => window.open(url), witness.url)).toBeNull();
  const prevented = await app.evaluate(({ webContents }, url) => {
    const contents = webContents.getAllWebContents()[0]!;
    void contents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) =>
      contents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, witness.url);
  expect(prevented).toBe(true);
  expect(app.windows().map((window) => window.url())).toEqual(['lathe://app/']);
  expect(witness.requests).toEqual([]);
});

test('a foreign page in the window is not answered', async () => {
  const { app, page } = await launchApp();
  await page.getByRole('heading', { name: 'Lathe' }).waitFor();
  const outcome = await app.evaluate(async ({ webContents }) => {
    const contents = webContents.getAllWebContents()[0]!;
    await contents.loadURL('data:text/html,foreign');
    return contents.executeJavaScript(`(async () => {
      const frames = [];
      lathe.channel.onFrame((frame) => frames.push(frame));
      lathe.channel.send({ type: 'call', id: 1, method: 'app/info', params: {} });
      const refusal = await lathe.readClipboard().catch((error) => error.message);
      await new Promise((resolve) => setTimeout(resolve, 500));
      return { frames, refusal };
    })()`);
  });
  expect(outcome).toEqual({ frames: [], refusal: expect.stringContaining('own page') });
});
