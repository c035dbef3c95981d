// What a folder of skills adds to the first request.
// Usage: npm run bench -- skills SKILLS_FOLDER
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createHost } from '../../electron/host/host.ts';
import { serveAnthropic } from '../support/anthropic.ts';

async function measure(skills?: string) {
  const [home, root] = ['home', 'project'].map((name) => mkdtempSync(path.join(tmpdir(), `lathe-${name}-`)));
  if (skills) cpSync(skills, path.join(home, 'skills'), { recursive: true });
  const model = await serveAnthropic(['Hello']);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    LATHE_KEYCHAIN: 'off',
    LATHE_DISCOVERY: 'off',
    ...model.env,
  };
  const { client, close } = await createHost({ home, env });
  await client.call('workspace/open', { path: root });
  const { id: sessionId } = await client.call('sessions/create', {});
  const ended = new Promise((resolve) => client.on('sessions/turn-ended', resolve));
  await client.call('sessions/send', { sessionId, text: 'hi' });
  await ended;
  const { skills: found, warnings } = await client.call('skills/list', {});
  await close();
  model.close();
  for (const folder of [home, root]) rmSync(folder, { recursive: true });
  const request = JSON.stringify(model.requests[0]);
  const loaded = found.filter(({ source }) => source === 'user');
  const named = loaded.filter(({ name }) => request.includes(name));
  return {
    characters: request.length,
    loaded: loaded.length,
    named: named.length,
    warnings: warnings.length,
  };
}

const [folder] = process.argv.slice(2);
console.log(`${readdirSync(folder).length} folders`);
console.table({ without: await measure(), with: await measure(folder) });
