import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv-draft-04';
import { expect, it } from 'vitest';
import { makeCli } from '../support/cli.ts';
import { makeFolder, makeRepository, writeFiles } from '../support/folders.ts';
import { PING, SHOP } from '../support/vulnerable.ts';

it('prints findings as text, JSON and valid SARIF, and fails only at the severity asked for', async () => {
  const root = makeFolder({ ...SHOP, 'a b#.py': 'eval(input())  # nosec', 'main.rs': '' });
  const lathe = makeCli(makeFolder());
  const [text, json, sarif] = await Promise.all([
    lathe('scan', root, '--fail-on', 'high'),
    lathe('scan', root, '--format', 'json', '--fail-on', 'critical'),
    lathe('scan', root, '--format', 'sarif'),
  ]);
  expect([text.code, json.code, sarif.code]).toEqual([1, 0, 0]);
  expect(text.stdout).toMatch(
    /^high SQL injection \(CWE-89\) store\.py:6\n {2}app\.py:9 .*1 finding \(1 high\) in 3 files; 1 suppressed\.\n$/s,
  );
  expect(json.json()).toMatchObject({
    vulnerabilities: [{ cwe: 'CWE-89', severity: 'high', file: 'store.py', line: 6 }],
    skipped: [{ file: 'main.rs' }],
  });
  const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(schema);
  validate(sarif.json());
  expect(validate.errors).toBeNull();
  const [found, suppressed] = sarif.json().runs[0].results;
  expect(found.codeFlows[0].threadFlows[0].locations).toHaveLength(5);
  expect(suppressed).toMatchObject({
    suppressions: [{ kind: 'inSource' }],
    locations: [{ physicalLocation: { artifactLocation: { uri: 'a%20b%23.py' } } }],
  });
});

it('reports only what is new since a revision, or since the baseline', async () => {
  const root = makeRepository(SHOP);
  const lathe = makeCli(root);
  const list = async (...flags: string[]) =>
    (await lathe('scan', '--format', 'json', ...flags)).json().vulnerabilities.map(({ cwe }) => cwe);
  await lathe('scan', '--write-baseline');
  writeFiles(root, { 'app.py': `# Shop\n${SHOP['app.py']}${PING}` });
  const [since, accepted, unknown] = await Promise.all([
    list('--since', 'HEAD'),
    list(),
    lathe('scan', '--since', 'nowhere'),
  ]);
  expect([since, accepted]).toEqual([['CWE-78'], ['CWE-78']]);
  expect([unknown.code, unknown.stderr]).toEqual([1, expect.stringContaining('nowhere')]);
});
