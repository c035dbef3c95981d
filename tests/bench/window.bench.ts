// Whether a long session makes the window slower.
import { setTimeout as sleep } from 'node:timers/promises';
import { installPath } from '../../electron/config/install.ts';
import { openStore } from '../../electron/store/store.ts';
import { serveAnthropic } from '../support/anthropic.ts';
import { prepareDesktop, typeDuring } from './support/app.ts';
import { compare } from './support/measure.ts';

const SESSIONS = { Short: 10, Long: 5000 };

const { home, makeFolder, launch, close } = await prepareDesktop();
const root = makeFolder();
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
const { app, page } = await launch([installPath(), root], model.env);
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
console.log(`In the long session ${await typeDuring(page, sleep(3000))}.`);

await app.close();
model.close();
close();
