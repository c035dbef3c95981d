import path from 'node:path';
import { expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';

async function examine(env, files = {}) {
  const { code, json } = await makeCli(makeFolder(files), env)('doctor', '--json');
  return { code, ...Object.fromEntries(json().map((finding) => [finding.name, finding])) };
}

it('finds no fault in a sound installation', async () => {
  const found = await examine((await startAnthropic()).env);
  expect(found).toMatchObject({
    code: 0,
    Provider: { state: 'ok' },
    Analysis: { state: 'ok' },
    Keychain: { state: 'warning' },
  });
});

it('names a wrong key, a missing git and a missing sandbox, each with its remedy', async () => {
  const found = await examine({
    ...(await startAnthropic()).env,
    ANTHROPIC_API_KEY: 'wrong',
    PATH: makeFolder(),
  });
  expect(found).toMatchObject({
    code: 1,
    Store: { state: 'ok' },
    Provider: { state: 'fault', detail: expect.stringContaining('refused the API key') },
    Git: { state: 'fault', remedy: expect.stringContaining('Install git') },
    ...(process.platform === 'linux' && {
      Sandbox: { state: 'warning', detail: expect.stringContaining('bubblewrap') },
    }),
  });
});

it('still runs when the settings are broken, and names the line', async () => {
  const found = await examine({}, { '.lathe/config.json': '{\n"model": 3}' });
  expect(found).toMatchObject({
    code: 1,
    Settings: { state: 'fault', detail: expect.stringContaining('config.json:2') },
  });
});

it('searches with the ripgrep that AG_PATH names, and says when it names another program', async () => {
  const [missing, other] = await Promise.all(
    ['rg', 'ag'].map((name) => examine({ AG_PATH: path.join(makeFolder(), name) })),
  );
  expect(missing.Search).toMatchObject({ state: 'fault', remedy: expect.stringContaining('AG_PATH') });
  expect(other.Search).toMatchObject({ state: 'warning', detail: expect.stringContaining("Lathe's own") });
});
