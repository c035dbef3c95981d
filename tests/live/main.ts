// Gives the configured model a few small real tasks. Usage: npm run test:live -- [TASK…]
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { resolveHome } from '../../electron/config/home.ts';
import { createHost } from '../../electron/host/host.ts';
import { abbreviate } from '../../shared/text.ts';
import { textOf } from '../../shared/transcript.ts';
import { describeSpending } from '../../shared/usage.ts';
import { TASKS, TEST_COMMAND, type Task } from './tasks.ts';

// The user's settings choose the model, but the sessions go to a store of their own.
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'lathe-live-')));
const settings = path.join(resolveHome(process.env), 'config.json');
if (existsSync(settings)) copyFileSync(settings, path.join(scratch, 'config.json'));
const { client, close } = await createHost({ home: scratch, flags: { yolo: false, planMode: false } });

let answer = '';
const results = [];
client.on('sessions/entry', ({ entry: { message } }) => {
  if (message.role === 'assistant') answer = textOf(message);
  if (message.role === 'tool') results.push(message);
  const line = message.role === 'assistant' ? answer : `${message.text} ${message.compaction?.summary ?? ''}`;
  if (line.trim()) console.log(`  ${message.name ?? message.role}: ${abbreviate(line, 240)}`);
});
client.on('approvals/requested', ({ id, subject, cautions }) => {
  const staysInside =
    cautions.length === 0 || (subject.kind === 'action' && subject.detail.startsWith(scratch));
  const isAllowed = subject.kind === 'command' ? subject.command === TEST_COMMAND : staysInside;
  const decision = isAllowed
    ? { verdict: 'apply' }
    : { verdict: 'reject', reason: `Only edits in the project and \`${TEST_COMMAND}\` are allowed.` };
  void client.call('approvals/decide', { id, decision });
});

async function runTask({ name, files, prepare, requests, passes }: Task) {
  const [root, start] = [path.join(scratch, name, 'project'), Date.now()];
  mkdirSync(root, { recursive: true });
  prepare?.(root);
  results.length = 0;
  for (const [file, text] of Object.entries(files)) writeFileSync(path.join(root, file), text);
  await client.call('workspace/open', { path: root });
  const { id: sessionId } = await client.call('sessions/create', {});
  console.log(`\n${name}`);
  let outcome;
  answer = '';
  for (const text of requests) {
    const { promise, resolve } = makeDeferred();
    const stop = client.on('sessions/turn-ended', resolve);
    await client.call('sessions/send', { sessionId, text });
    ({ outcome } = await promise.finally(stop));
  }
  const isPassed = outcome === 'done' && passes({ root, answer, results });
  const { session } = await client.call('sessions/usage', { sessionId });
  console.log(
    `  ${isPassed ? 'PASS' : 'FAIL'} (${outcome}, ${Math.round((Date.now() - start) / 1000)} s, ${describeSpending(session)})`,
  );
  return isPassed;
}

function makeDeferred() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}

try {
  const wanted = process.argv.slice(2);
  const tasks = TASKS.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
  const { provider, model, ready } = await client.call('providers/status', {});
  if (!ready) throw new Error('No model is set up. Run `lathe setup`, set a key, or start Ollama.');
  if (tasks.length < wanted.length)
    throw new Error(`The tasks are: ${TASKS.map(({ name }) => name).join(', ')}.`);
  console.log(`${provider}, ${model}`);
  let passed = 0;
  for (const task of tasks) passed += Number(await runTask(task));
  console.log(`\n${passed} passed, ${tasks.length - passed} failed`);
  process.exitCode = passed === tasks.length ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await close();
  rmSync(scratch, { recursive: true, force: true });
}
