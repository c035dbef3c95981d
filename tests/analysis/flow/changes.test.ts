import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { findNewFindings } from '../../../electron/analysis/flow/compare.ts';
import { scanFiles } from '../../../electron/analysis/flow/scan.ts';
import { viewOf } from '../../support/analysis.ts';
import { PING, SHOP } from '../../support/vulnerable.ts';

async function scan(files: Record<string, string>) {
  const project = await viewOf(files);
  return scanFiles(project, project.files());
}

async function change(files: Record<string, string>, edits: Record<string, string | null>) {
  const project = await viewOf(files);
  const after = new Map(
    Object.entries(edits).map(([name, text]) => [path.join(project.roots[0], name), text]),
  );
  const before = new Map([...after.keys()].map((file) => [file, project.text(file) ?? null]));
  const { findings, suppressions } = findNewFindings(project, before, after);
  return [
    ...findings.map(({ file, line, cwe }) => `${file}:${line} ${cwe}`),
    ...suppressions.map(({ file, line }) => `${file}:${line} suppression`),
  ];
}

describe('a change', () => {
  const store = SHOP['store.py'];

  it('is followed into the files that import it, through barrels, and not into those that share its words', async () => {
    const others = Array.from({ length: 50 }, (_, index) => [`lib/other${index}.js`, 'run(); // db']);
    const run = (query: string) => `export function run(name) { pool.query('SELECT ' + ${query}); }`;
    const project = await viewOf({
      ...Object.fromEntries(others),
      'lib/db.js': run('1'),
      'lib/index.js': "export * from './db.js';",
      'web.js':
        "import { run } from './lib/index.js';\nexport const show = (req, res) => run(req.query.name);",
    });
    const edit = (query: string) => new Map([[path.join(project.roots[0], 'lib/db.js'), run(query)]]);
    expect(findNewFindings(project, edit('1'), edit('name'))).toMatchObject({
      findings: [{ cwe: 'CWE-89', source_file: 'web.js' }],
      files_analyzed: 3,
      limits: [],
    });
  });

  it('adds nothing by moving, reformatting or renaming what was already there', async () => {
    expect(
      await change(SHOP, {
        'store.py': `# Items\n\n${store.replace('(query)', '(\n        query,\n    )')}`,
      }),
    ).toEqual([]);
    expect(await change(SHOP, { 'store.py': store.replaceAll('query', 'statement') })).toEqual([]);
    expect(
      await change(SHOP, {
        'store.py': null,
        'items.py': store,
        'app.py': SHOP['app.py'].replace('store', 'items'),
      }),
    ).toEqual([]);
  });

  it('adds a finding by a second copy of a hole, or a new way into an old one', async () => {
    const app = SHOP['app.py'] + PING;
    expect(
      await change({ ...SHOP, 'app.py': app }, { 'app.py': app + PING.replace('def ping', 'def again') }),
    ).toEqual(['app.py:22 CWE-78']);
    expect(
      await change(SHOP, { 'app.py': `${SHOP['app.py']}\ndef more():\n    find(request.form["q"])\n` }),
    ).toEqual(['store.py:6 CWE-89']);
  });

  it('adds a finding by weakening a helper that only other files give input to', async () => {
    const files = {
      'clean.js': 'exports.clean = (text) => Number(text);',
      'service.js': "const { clean } = require('./clean');\nexports.run = (text) => eval(clean(text));",
      'routes.js':
        "const service = require('./service');\nexports.get = (req, res) => service.run(req.query.q);",
    };
    expect(await change(files, { 'clean.js': 'exports.clean = (text) => text.trim();' })).toEqual([
      'service.js:2 CWE-94',
    ]);
  });

  it('is not blamed for old findings when the time runs out before the old version is scanned', async () => {
    const project = await viewOf(SHOP);
    const file = path.join(project.roots[0], 'app.py');
    let files = 0;
    const [before, after] = [SHOP['app.py'], SHOP['app.py'] + PING].map((text) => new Map([[file, text]]));
    const { findings, limits } = findNewFindings(project, before, after, { isOutOfTime: () => ++files > 1 });
    expect(findings.map(({ cwe }) => cwe)).toEqual(['CWE-78']);
    expect(limits).toEqual([
      { file: 'store.py', reason: expect.stringMatching(/^SQL injection at line 6 may be new/) },
    ]);
  });

  it('cannot hide its own finding unnoticed', async () => {
    expect(await change(SHOP, { 'app.py': SHOP['app.py'] + PING.replace('"])', '"])  # nosec') })).toEqual([
      'app.py:16 suppression',
    ]);
    expect(
      await change(SHOP, { 'app.py': SHOP['app.py'] + PING, '.lathe/security.yaml': 'exclude: [app.py]' }),
    ).toEqual(['app.py:16 CWE-78', '.lathe/security.yaml:1 suppression']);
  });
});

it('suppresses by a comment on or above the line, only for the kinds that it names', async () => {
  const lines = [
    'eval(input())  # lathe-ignore',
    '# lathe-ignore CWE-94: a calculator',
    'eval(input())',
    'eval(input())  # lathe-ignore sql_injection',
    'eval(input("# lathe-ignore"))',
  ];
  const { vulnerabilities, suppressed } = await scan({ 'a.py': lines.join('\n') });
  expect([suppressed, vulnerabilities].map((list) => list.map(({ line }) => line))).toEqual([
    [1, 3],
    [4, 5],
  ]);
});

it("uses a project's own sources, sinks, sanitisers and exclusions", async () => {
  const { vulnerabilities } = await scan({
    '.lathe/security.yaml': `exclude: [old]
python:
  sources: [{ names: queue_client.receive }]
  sinks: [{ names: 'db.py:run', kind: sql, at: 1 }]
  sanitizers: [{ names: db.quote, safe: sql }]`,
    'db.py': 'def run(name, text): pass\ndef quote(text): return text',
    'a.py':
      'import db, queue_client\ntext = queue_client.receive()\ndb.run("a", text)\ndb.run(text, "a")\ndb.run("a", db.quote(text))',
    'old/b.py': 'eval(input())',
  });
  expect(vulnerabilities.map(({ file, line }) => `${file}:${line}`)).toEqual(['a.py:3']);
});

it('never repeats a secret', async () => {
  const token = `ghp_${'aB3d'.repeat(9)}`;
  const report = await scan({ 'a.py': `password = "k3Jx9!vQ2m"\nlogin("${token}")` });
  expect(report.vulnerabilities).toHaveLength(2);
  expect(JSON.stringify(report)).not.toMatch(/k3Jx9|aB3d/);
});

it('lists a function whose calls it could not follow to the end', async () => {
  const calls = Array.from(
    { length: 30 },
    (_, n) => `def f${n}(x):\n    f${n + 1}(x)\n    f${n + 1}(x)\n`,
  ).join('');
  const { limits } = await scan({ 'a.py': `${calls}def main():\n    f0(input())` });
  expect(limits).toEqual([
    { file: 'a.py', reason: expect.stringMatching(/^main \(line 91\) was not followed to the end/) },
  ]);
});
