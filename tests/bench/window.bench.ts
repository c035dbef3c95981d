// How long the window takes to open, and whether a long session makes it slower.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { installPath } from '../../electron/config/install.ts';
import { openStore } from '../../electron/store/store.ts';
import { serveAnthropic } from '../support/anthropic.ts';
import { compare, measure, median } from './support/measure.ts';

const LAUNCHES = 5;
const SESSIONS = { Short: 10, Long: 5000 };

// These find files beside their own source, so they stay out of the benchmark's bundle.
const { _electron } = createRequire(import.meta.url)('playwright');
const loadScript = (name: string) => import(pathToFileURL(installPath('scripts', name)).href);
await (await loadScript('bundle-renderer.mjs')).bundleRenderer();
const executablePath = (await loadScript('setup/electron.mjs')).ensureElectron();
const { hasDisplay, startVirtualDisplay } = await loadScript('setup/display.mjs');
const display = hasDisplay() ? undefined : await startVirtualDisplay();

const [root, home] = [0, 1].map(() => realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-bench-'))));
const store = openStore(home, console.warn);
for (const [title, length] of Object.entries(SESSIONS)) {
  const model = { provider: 'anthropic', model: 'claude-sonnet-5-6' };
  const { id } = store.sessions.create(store.projects.open(root), { title, ...model });
  for (let number = 0; number < length / 2; number++) {
    const blocks = [{ type: 'text' as const, text: `Answer **${number}**.` }];
    store.messages.append(id, { role: 'user', text: `Question ${number}.` });
    store.messages.append(id, { role: 'assistant', blocks, stop: 'end', ...model });
  }
}
store.close();

const model = await serveAnthropic([]);
async function launch() {
  const app = await _electron.launch({
    executablePath,
    args: [
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-gpu',
      '--disable-background-networking',
      '--disable-component-update',
      installPath(),
      root,
    ],
    env: {
      PATH: process.env.PATH,
      DISPLAY: process.env.DISPLAY,
      HOME: home,
      TERM: 'xterm',
      LATHE_HOME: home,
      LATHE_KEYCHAIN: 'off',
      LATHE_DISCOVERY: 'off',
      ...display?.env,
      ...model.env,
    },
  });
  const page = await app.firstWindow();
  await page.getByRole('textbox', { name: 'Message' }).click();
  return { app, page };
}

const launchTimes = [];
for (let round = 0; round < LAUNCHES; round++) {
  const { wallMs, value } = await measure(launch);
  launchTimes.push(wallMs);
  await value.app.close();
}
console.log(`Launch to a click in the composer: ${median(launchTimes).toFixed(0)} ms`);

const { app, page } = await launch();
let replies = 0;
async function openAndAsk(title: string) {
  const reply = `Reply ${++replies}.`;
  model.script.push(reply);
  await page.getByRole('option', { name: title }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('Go on');
  await page.keyboard.press('Enter');
  await page.waitForFunction(
    (text) => document.querySelector('[role=log]')?.textContent.includes(text),
    reply,
  );
}
console.log('Open a session, send a message and see the reply:');
await compare({ '10 messages': () => openAndAsk('Short'), '5,000 messages': () => openAndAsk('Long') });

await app.close();
model.close();
display?.stop();
for (const folder of [root, home]) rmSync(folder, { recursive: true, force: true });
