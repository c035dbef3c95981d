import { expect, it } from 'vitest';
import { writeFiles } from '../../support/folders.ts';
import { openProject } from '../../support/host.ts';
import { SHOP } from '../../support/vulnerable.ts';

it('scans a file, a fragment and a project, with the path from source to sink', async () => {
  const { callTool } = await openProject({ ...SHOP, 'broken.py': 'def (', 'main.rs': 'fn main() {}' });
  const scan = async (input) => (await callTool('security_scan', input)).result;
  const { vulnerabilities, ...totals } = await scan({ file_path: 'app.py' });
  expect(totals).toMatchObject({ has_vulnerabilities: true, vulnerability_count: 1, risk_level: 'high' });
  expect(vulnerabilities).toMatchObject([
    { type: 'sql_injection', cwe: 'CWE-89', file: 'store.py', line: 6, source_file: 'app.py' },
  ]);
  expect(vulnerabilities[0].flow.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'app.py:9',
    'app.py:10',
    'store.py:4',
    'store.py:5',
    'store.py:6',
  ]);

  expect(await scan({ file_path: 'store.py' })).toMatchObject({ risk_level: 'none' });
  expect(await scan({ file_path: 'store.py', confidence_threshold: 0.5 })).toMatchObject({
    vulnerability_count: 1,
  });
  expect(await scan({ file_path: 'main.rs' })).toMatchObject({ risk_level: 'unknown' });
  expect(await scan({ code: 'import os\nos.system(input())' })).toMatchObject({ risk_level: 'medium' });
  const java =
    'void run(HttpServletRequest r) throws Exception {\n  Runtime.getRuntime().exec(r.getParameter("c"));\n}';
  expect((await scan({ code: java })).vulnerabilities).toMatchObject([{ cwe: 'CWE-78', line: 2 }]);

  const { result, metadata } = await callTool('cross_file_security_scan');
  expect(result).toMatchObject({
    files_analyzed: 3,
    taint_flows: [{ source_line: 9, sink_line: 6 }],
    skipped: [{ file: 'main.rs' }],
    limits: [{ file: 'broken.py' }],
  });
  expect(result.mermaid).toContain('n3 --> n4');
  expect(metadata.warnings).toHaveLength(2);
  expect(
    (await callTool('cross_file_security_scan', { entry_points: ['app.py:items'] })).result
      .vulnerability_count,
  ).toBe(1);
  expect(
    (await callTool('cross_file_security_scan', { entry_points: ['app.py:gone'] })).metadata.errors,
  ).toEqual(['app.py defines no gone.']);
  expect((await callTool('cross_file_security_scan', { max_modules: 1 })).result.skipped).toHaveLength(3);
});

it('lists sinks in every language, through aliases and not in comments or texts', async () => {
  const { callTool } = await openProject();
  const list = async (code: string) => {
    const { result } = await callTool('unified_sink_detect', { code });
    return result.sinks.map(({ line, cwe_id }) => `${result.language} ${line} ${cwe_id}`);
  };
  expect(
    await list(
      'from os import system as run\n# eval(x)\ndef f(x):\n    print("eval(x)")\n    run(x)\n    cursor.execute(x)',
    ),
  ).toEqual(['python 5 CWE-78', 'python 6 CWE-89']);
  expect(await list('const f = (x) => {\n  node.innerHTML = x;\n  eval(x);\n};')).toEqual([
    'javascript 2 CWE-79',
    'javascript 3 CWE-94',
  ]);
  expect(
    await list('class A { void f(Statement s, String q) throws Exception { s.executeQuery(q); } }'),
  ).toEqual(['java 1 CWE-89']);
  expect(await list('package a\nfunc f(x string) { exec.Command(x) }')).toEqual(['go 2 CWE-78']);
  expect(
    await list(
      'use std::process::Command as Run;\nfn f(x: &str) {\n    Run::new(x).spawn();\n    std::fs::read(x);\n}',
    ),
  ).toEqual(['rust 3 CWE-78', 'rust 4 CWE-22']);
});

it('pairs unchecked casts with the routes that trust them', async () => {
  const frontend = `async function save(id: string) {
  const role = (document.getElementById('role') as HTMLInputElement).value as Role;
  const response = await fetch(\`/api/users/\${id}/role\`, { method: 'POST', body: JSON.stringify({ role }) });
  const raw = await response.json();
  if (isUser(raw)) return raw as User;
  return UserSchema.parse(raw) as User;
}
const load = async () => (await (await fetch('/api/users')).json()) as User[];
`;
  const route = (check: string) => `from flask import Flask, request
@app.route("/api/users/<id>/role", methods=["POST"])
def set_role(id):
    role = request.get_json()["role"]
    ${check}
    return save(id, role)
`;
  const { callTool } = await openProject({ 'web/save.ts': frontend, 'api/app.py': route('pass') });
  const { result } = await callTool('type_evaporation_scan');
  expect(result).toMatchObject({
    frontend_vulnerabilities: 2,
    backend_vulnerabilities: 1,
    cross_file_issues: 1,
  });
  expect(result.vulnerabilities.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'api/app.py:4',
    'web/save.ts:2',
    'web/save.ts:8',
    'api/app.py:4',
  ]);
  const checked = await callTool('type_evaporation_scan', {
    frontend_code: frontend,
    backend_code: route('if role not in ROLES: abort(400)'),
  });
  expect(checked.result).toMatchObject({
    backend_vulnerabilities: 0,
    cross_file_issues: 0,
    matched_endpoints: [{ method: 'POST', path: '/api/users/*/role', backend_validates: true }],
  });
});

it('checks a policy by resolved names, and notices when a trusted policy changes', async () => {
  const policy =
    '{\n// why\n"banned_calls": [{"name": "os.system", "except": ["scripts/**"]}], "banned_imports": ["xml"], "limits": {"parameters": 1},}';
  const code = 'from os import system as run\nimport xml.dom\n\ndef f(a, b):\n    run(a)\n    a.system()\n';
  const { callTool, client, root } = await openProject({
    '.lathe/policy.json': policy,
    'a.py': code,
    'scripts/b.py': 'import os\nos.system("ls")',
  });
  const check = async (input) =>
    (await callTool('code_policy_check', input)).result.violations.map(
      ({ file, line, rule }) => `${file}:${line} ${rule}`,
    );
  expect(await check({ paths: ['.'] })).toEqual([
    'a.py:2 banned_imports',
    'a.py:4 parameters',
    'a.py:5 banned_calls',
  ]);
  expect(await check({ paths: ['a.py'], rules: ['parameters'] })).toEqual(['a.py:4 parameters']);

  const verify = async () => (await callTool('verify_policy_integrity')).result;
  expect(await verify()).toMatchObject({ verified: false, status: 'never trusted' });
  await client.call('trust/grant', await client.call('trust/status', {}));
  expect(await verify()).toMatchObject({ verified: true, policies_verified: 1 });
  writeFiles(root, { '.lathe/policy.json': '{}' });
  expect(await verify()).toMatchObject({
    verified: false,
    files: [{ file: '.lathe/policy.json', state: 'changed' }],
  });
  const empty = await callTool('code_policy_check', { paths: ['.'] });
  expect([empty.result.passed, empty.metadata.warnings]).toEqual([
    false,
    ['.lathe/policy.json has no rules, so nothing was checked.'],
  ]);

  const { result, metadata } = await callTool('get_capabilities', {
    tier: 'pro',
    tool_name: 'security_scan',
  });
  expect([result.tools[0].name, result.security_findings.length, metadata.warnings.length]).toEqual([
    'security_scan',
    24,
    1,
  ]);
});
