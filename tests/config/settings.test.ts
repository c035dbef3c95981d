import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { resolveSettings, saveSettings } from '../../electron/config/settings.ts';
import { recordTrust, takeFingerprint } from '../../electron/config/trust.ts';
import { makeFolder, writeFiles } from '../support/folders.ts';

function setUp({ user, rc, project, env = {}, flags = {} }) {
  const asFile = (name, value) =>
    value === undefined ? {} : { [name]: value.constructor === Object ? JSON.stringify(value) : value };
  const [home, HOME, root] = [
    asFile('config.json', user),
    asFile('.codeagentrc', rc),
    asFile('.lathe/config.json', project),
  ].map((files) => makeFolder(files));
  const sources = { home, env: { HOME, ...env }, flags };
  return {
    sources,
    root,
    resolve: () => resolveSettings(sources, root),
    userFile: path.join(home, 'config.json'),
  };
}

it('stacks flags, variables, the project, the user and defaults, and says which won', () => {
  const { resolve, userFile } = setUp({
    user: { model: 'user', logLevel: 'warn', maxIterationsPerTurn: 3, planningEnabled: false },
    project: { model: 'project', maxIterationsPerTurn: 4, planningEnabled: false },
    env: { LLM_MODEL: 'variable' },
    flags: { planningEnabled: true, model: undefined },
  });
  expect(resolve()).toMatchObject({
    values: {
      model: 'variable',
      logLevel: 'warn',
      maxIterationsPerTurn: 4,
      planningEnabled: true,
      allowedWritePaths: ['.'],
    },
    origins: {
      model: { source: 'LLM_MODEL' },
      logLevel: { source: userFile },
      maxIterationsPerTurn: { layer: 'project' },
      planningEnabled: { layer: 'flag' },
    },
  });
});

it("leaves one provider's model and key variable behind when a higher layer chooses another", () => {
  const { values } = setUp({
    rc: { provider: 'anthropic', model: 'claude', apiKeyEnvVar: 'WORK_KEY' },
    project: { provider: 'groq' },
  }).resolve();
  expect([values.provider, values.model, values.apiKeyEnvVar]).toEqual(['groq', undefined, undefined]);
});

it('ignores what a project loosens or redirects until it is trusted, and again after a change', () => {
  const loose = {
    yolo: true,
    planMode: false,
    maxTokenBudgetPerSession: 9000,
    allowedWritePaths: ['src', '../other'],
    providers: { groq: { baseUrl: 'https://models.test' } },
  };
  const user = { planMode: true, maxTokenBudgetPerSession: 10, providers: { groq: { model: 'mine' } } };
  const { resolve, sources, root } = setUp({ user, project: loose });
  expect(resolve().ignored.toSorted()).toEqual(Object.keys(loose).toSorted());
  expect(resolve().values).toMatchObject({ ...user, yolo: false });
  recordTrust(sources.home, root, { settings: takeFingerprint(root, 'settings') });
  expect(resolve().values).toMatchObject({
    ...loose,
    providers: { groq: { model: 'mine', baseUrl: 'https://models.test' } },
  });
  writeFiles(root, { '.lathe/config.json': '{"yolo": true}' });
  expect(resolve().values.yolo).toBe(false);
});

it('lets an untrusted project tighten', () => {
  const project = { planMode: true, yolo: false, allowedWritePaths: ['src'], maxCostPerSession: 1 };
  expect(setUp({ user: { yolo: true }, project }).resolve()).toMatchObject({ values: project, ignored: [] });
});

it('warns of an unknown key at any depth, with a suggestion', () => {
  expect(setUp({ user: { planmode: true, providers: { groq: { modle: 'x' } } } }).resolve().warnings).toEqual(
    [
      expect.stringMatching(/config\.json: "planmode".*Did you mean planMode/),
      expect.stringMatching(/"providers\.groq\.modle".*Did you mean model/),
    ],
  );
});

it.each([
  ['{\n"maxIterationsPerTurn": "ten"}', /config\.json:2: "maxIterationsPerTurn": expected number/],
  ['{"provider": "grok"}', /config\.json: "provider".*Did you mean groq/],
  [
    '{"apiKeyEnvVar": "sk-secret"}',
    /"apiKeyEnvVar": expected the name of an environment variable, not a key$/,
  ],
  ['{"model": ', /config\.json:1: not valid JSON/],
])('names the file and the key at fault in %s', (user, message) => {
  expect(setUp({ user }).resolve).toThrow(message);
});

it('reads a file with a byte order mark, UTF-16, comments, a trailing comma and a null', () => {
  const user = Buffer.from('\uFEFF{\r\n// Mine\r\n"model": "é", "logLevel": null,\r\n}', 'utf16le');
  expect(setUp({ user }).resolve().values).toMatchObject({ model: 'é', logLevel: 'info' });
});

it("keeps comments when it writes, and carries Codeagent's file over without altering it", () => {
  const rc =
    '{\n  // Why\n  "providers": {\n    // At work\n    "groq": { "model": "a" }\n  },\n  "yolo": true\n}\n';
  const { sources, resolve, userFile } = setUp({ rc });
  saveSettings(sources, (saved) => ({
    yolo: undefined,
    providers: { ...saved.providers, mistral: { model: 'b' } },
  }));
  expect(readFileSync(userFile, 'utf8')).toMatch(/\/\/ Why[^]*\/\/ At work/);
  expect(resolve().values).toMatchObject({
    yolo: false,
    providers: { groq: { model: 'a' }, mistral: { model: 'b' } },
  });
  expect(readFileSync(path.join(sources.env.HOME, '.codeagentrc'), 'utf8')).toBe(rc);
});

it.each([{ provider: 'grok' }, { logLevel: 'loud' }, { modle: 'x' }])('refuses to write %j', (change) => {
  const { sources, userFile } = setUp({ user: '{}' });
  expect(() => saveSettings(sources, () => change)).toThrow(Object.keys(change)[0]);
  expect(readFileSync(userFile, 'utf8')).toBe('{}');
});
