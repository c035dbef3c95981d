import { describe, expect, it } from 'vitest';
import { readDependencies } from '../../../electron/analysis/dependencies/collect.ts';
import { scoreVector } from '../../../electron/tools/security/cvss.ts';
import { jobContextOf } from '../../support/analysis.ts';
import { openProject } from '../../support/host.ts';
import { startOsv } from '../../support/osv.ts';

const MANIFEST = '{"dependencies": {"a": "^1.0.0"}, "devDependencies": {"@s/b": "^2.0.0"}}';
const NPM = ['@s/b 2.1.0 dev', 'a 1.2.0', 'c 3.0.0'];

const FORMATS = {
  'package.json alone': [
    {
      'package.json':
        '{"dependencies": {"a": "1.2.0", "b": "^2", "own": "workspace:*", "x": "npm:c@3.0.0"},}',
    },
    ['a 1.2.0', 'b ^2', 'c 3.0.0'],
  ],
  'npm 3': [
    {
      'package.json': MANIFEST,
      'package-lock.json': JSON.stringify({
        packages: {
          '': {},
          'node_modules/a': { version: '1.2.0' },
          'node_modules/@s/b': { version: '2.1.0', dev: true },
          'node_modules/a/node_modules/c': { version: '3.0.0' },
          'node_modules/own': { link: true },
        },
      }),
    },
    NPM,
  ],
  'npm 1': [
    {
      'package-lock.json': JSON.stringify({
        dependencies: {
          a: { version: '1.2.0', dependencies: { c: { version: '3.0.0' } } },
          '@s/b': { version: '2.1.0', dev: true },
        },
      }),
    },
    NPM,
  ],
  'pnpm 9': [
    {
      'pnpm-lock.yaml':
        "importers:\n  .:\n    dependencies:\n      a: {specifier: ^1.0.0, version: 1.2.0(c@3.0.0)}\nsnapshots:\n  a@1.2.0(c@3.0.0):\n    dependencies: {c: 3.0.0}\n  '@s/b@2.1.0': {}\n  c@3.0.0: {}\n",
    },
    NPM,
  ],
  'pnpm 5 and 6': [
    {
      'pnpm-lock.yaml':
        'packages:\n  /a/1.2.0_c@3.0.0: {dev: false}\n  /@s/b@2.1.0: {dev: true}\n  /c@3.0.0: {}\n',
    },
    NPM,
  ],
  'yarn 1': [
    {
      'package.json': MANIFEST,
      'yarn.lock':
        '# yarn lockfile v1\n\n"@s/b@^2.0.0":\n  version "2.1.0"\n\na@^1, a@^1.0.0:\n  version "1.2.0"\n  dependencies:\n    c "~3"\n\nc@~3:\n  version "3.0.0"\n',
    },
    NPM,
  ],
  'yarn 4': [
    {
      'package.json': MANIFEST,
      'yarn.lock':
        '__metadata:\n  version: 8\n\n"@s/b@npm:^2.0.0":\n  version: 2.1.0\n\n"a@npm:^1.0.0":\n  version: 1.2.0\n  dependencies:\n    c: "npm:~3"\n\n"c@npm:~3":\n  version: 3.0.0\n\n"own@workspace:.":\n  version: 0.0.0-use.local\n',
    },
    NPM,
  ],
  pip: [
    {
      'requirements.txt':
        '# pinned\nFlask_Login[extra]==0.6.0 ; python_version > "3" \\\n  --hash=sha256:00\nrequests>=2  # any\n-r more.in\n-e .\n',
      'more.in': 'six == 1.16.0',
      'requirements-dev.txt': 'pytest==8.0.0\n-r more.in',
    },
    ['flask-login 0.6.0', 'pytest 8.0.0 dev', 'requests >=2', 'six 1.16.0'],
  ],
  Poetry: [
    {
      'pyproject.toml': '[tool.poetry.dependencies]\npython = "^3.11"\nFlask = "^3"\n',
      'poetry.lock':
        '[[package]]\nname = "flask"\nversion = "3.0.0"\ngroups = ["main"]\n[[package]]\nname = "pytest"\nversion = "8.0.0"\ngroups = ["dev"]\n',
    },
    ['flask 3.0.0', 'pytest 8.0.0 dev'],
  ],
  uv: [
    {
      'pyproject.toml': '[project]\ndependencies = ["flask>=3"]\n[dependency-groups]\ndev = ["pytest"]',
      'uv.lock':
        '[[package]]\nname = "own"\nsource = { editable = "." }\ndependencies = [{ name = "flask" }]\n[[package]]\nname = "flask"\nversion = "3.0.0"\n[[package]]\nname = "pytest"\nversion = "8.0.0"\n',
    },
    ['flask 3.0.0', 'pytest 8.0.0 dev'],
  ],
  Maven: [
    {
      'pom.xml':
        '<project><properties><v>2.10</v></properties><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version></dependency><!-- <dependency/> --><dependency><groupId>g</groupId><artifactId>t</artifactId><scope>test</scope></dependency></dependencies></project>',
    },
    ['g:a 2.10', 'g:t * dev'],
  ],
  Gradle: [
    {
      'build.gradle':
        "def v = '1.0'\ndependencies {\n implementation \"g:a:$v\"\n // api 'g:gone:1'\n testImplementation group: 'g', name: 't', version: '4.1'\n api('g:l:+')\n}",
      'gradle.lockfile': 'g:l:2.0=runtimeClasspath\nempty=\n',
      'gradle/libs.versions.toml':
        '[versions]\nk = "5.0"\n[libraries]\nk = { module = "g:k", version.ref = "k" }',
    },
    ['g:a 1.0', 'g:k 5.0', 'g:l 2.0', 'g:t 4.1 dev'],
  ],
  Go: [
    {
      'go.mod':
        'module own\nrequire x.org/a v1.2.0\nrequire (\n\tx.org/b v0.1.0 // indirect\n\tx.org/c v1.0.0\n)\nreplace x.org/b => x.org/fork v0.2.0\nreplace x.org/c => ../c\n',
    },
    ['x.org/a 1.2.0', 'x.org/fork 0.2.0'],
  ],
  Cargo: [
    {
      'Cargo.toml': '[dependencies]\nserde = { version = "1" }',
      'Cargo.lock':
        '[[package]]\nname = "own"\nversion = "0.1.0"\n[[package]]\nname = "serde"\nversion = "1.0.9"\nsource = "registry+x"',
    },
    ['serde 1.0.9'],
  ],
};

it.each(Object.entries(FORMATS))('reads the dependencies of %s', async (_name, [files, expected]) => {
  const job = await jobContextOf(files);
  const { dependencies, skipped } = readDependencies({ target: job.project.roots[0] }, job);
  expect(skipped).toEqual([]);
  expect(
    dependencies.map(
      ({ name, version, range, isDev }) => `${name} ${version ?? range}${isDev ? ' dev' : ''}`,
    ),
  ).toEqual(expected);
});

it('says which requirements it could not list, and follows includes from where they stand', async () => {
  const job = await jobContextOf({
    'requirements.txt':
      '-r pins/all.in\n-r gone.txt\n-e .\n-e git+https://example.test/a.git#egg=My_Fork\nhttps://example.test/b.zip\n',
    'pins/all.in': '-r web.in\n-r all.in\n',
    'pins/web.in': 'flask==1.0\n',
  });
  const { dependencies, skipped } = readDependencies({ target: job.project.roots[0] }, job);
  expect(dependencies.map(({ name, version }) => [name, version])).toEqual([
    ['flask', '1.0'],
    ['my-fork', undefined],
  ]);
  expect(skipped.map(({ reason }) => reason)).toEqual([
    'it includes gone.txt, which could not be read',
    'it names requirements only by their address',
  ]);
});

it('scores CVSS 3 vectors as the specification does', () => {
  const vectors = [
    'AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H',
    'AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N',
    'AV:L/AC:L/PR:L/UI:N/S:U/C:N/I:N/A:H',
    'AV:N',
  ];
  expect(vectors.map((vector) => scoreVector(`CVSS:3.1/${vector}`))).toEqual([9.8, 6.1, 5.5, undefined]);
});

describe('scan_dependencies', () => {
  const affects = ['PyPI flask 1.0'];
  const ADVISORIES = [
    { id: 'PYSEC-1', aliases: ['CVE-1'], affects },
    {
      id: 'GHSA-1',
      aliases: ['CVE-1'],
      summary: 'Leaks cookies',
      database_specific: { severity: 'MODERATE' },
      affects,
      affected: [
        {
          package: { name: 'Flask' },
          ranges: [{ type: 'ECOSYSTEM', events: [{ introduced: '0' }, { fixed: '2.2.5' }] }],
        },
      ],
    },
    { id: 'GHSA-2', withdrawn: '2024-02-01T00:00:00Z', affects: [...affects, 'PyPI six 1.16.0'] },
    {
      id: 'GHSA-3',
      severity: [{ type: 'CVSS_V3', score: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H' }],
      affects,
    },
  ];

  it('follows pages, merges aliases, drops withdrawn advisories, and then answers from its cache', async () => {
    const osv = await startOsv(ADVISORIES);
    const filler = Array.from({ length: 1200 }, (_, index) => `p${index}==1.0`).join('\n');
    const { callTool } = await openProject(
      { 'requirements.txt': `\uFEFFflask==1.0\r\nsix==1.16.0\r\nrequests\r\n${filler}` },
      osv,
    );
    const { result } = await callTool('scan_dependencies');
    expect(result).toMatchObject({
      status: 'partly checked',
      total_dependencies: 1203,
      vulnerable_count: 1,
      unchecked_count: 1,
      severity_summary: { critical: 1, medium: 1, unknown: 0 },
    });
    expect(result.dependencies[0].vulnerabilities).toMatchObject([
      { id: 'GHSA-3', severity: 'critical' },
      { id: 'GHSA-1', severity: 'medium', fixed_versions: ['2.2.5'] },
    ]);
    const asked = osv.requests.length;
    const again = await callTool('scan_dependencies');
    expect([again.result, again.metadata.cached, osv.requests.length]).toEqual([result, true, asked]);
  });

  it('says "not checked" when OSV cannot be reached, and names a manifest that it cannot read', async () => {
    const osv = await startOsv([]);
    osv.close();
    const { callTool } = await openProject(
      { 'requirements.txt': 'flask==1.0', 'package.json': '{"dependencies":' },
      osv,
    );
    const { result, metadata } = await callTool('scan_dependencies');
    expect(result).toMatchObject({
      status: 'not checked',
      dependencies: [{ status: 'not checked' }],
      skipped: [{ file: 'package.json' }],
    });
    expect(metadata.warnings.join()).toMatch(/OSV could not be asked.*ECONNREFUSED/);
  });

  it('still reports an advisory whose details do not come, and asks nothing when told not to', async () => {
    const osv = await startOsv([{ id: 'GHSA-1', affects }]);
    osv.state.failsDetails = true;
    const { callTool } = await openProject(
      { 'requirements.txt': 'flask==1.0', 'requirements-dev.txt': 'pytest==8.0' },
      osv,
    );
    expect(
      (await callTool('scan_dependencies', { scan_vulnerabilities: false, include_dev: false })).result,
    ).toMatchObject({ status: 'not checked', total_dependencies: 1 });
    expect(osv.requests).toEqual([]);
    expect((await callTool('scan_dependencies', { path: 'requirements.txt' })).result).toMatchObject({
      vulnerable_count: 1,
      severity_summary: { unknown: 1 },
    });
  });
});
