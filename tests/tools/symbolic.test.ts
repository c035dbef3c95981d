import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { applyUnifiedPatch } from '../../electron/tools/symbolic/patch.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';
import { openProject } from '../support/host.ts';

const ADD = 'def add(a, b):\n    return a + b\n';
const PYTHON = `from dataclasses import dataclass

class Refused(Exception):
    pass

@dataclass
class Line:
    price: int

def charge(lines: list[Line], code: str = ""):
    if code == 'say "no"\\n':
        raise Refused(code)
    lines.append(Line(0))
    return lines[1].price >= 10

def scale(box, by: float):
    return float("nan") if by == 0 else (box.width / by, {box.width})

class Meter:
    def __init__(self, value: int):
        self.value = value

    def bump(self):
        self.value += 1 if self.value < 9 else 0
`;
const JAVASCRIPT = `class Refused extends Error {}
function take(list, count = 1) {
  if (count < 0) throw new RangeError("can't take " + count);
  if (count === 7) throw new Refused('seven');
  if (count === 8) throw 'eight';
  return { taken: list.splice(0, count), ratio: -0 / count };
}
const sign = (n) => (n >= 10 ? new Set([n]) : n < 0 ? undefined : null);
function hidden() {}
`;

function run(root: string, command: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd: root,
    encoding: 'utf8',
    env: { PATH: process.env.PATH, HOME: root, PYTHONDONTWRITEBYTECODE: '1' },
  });
  return { status, output: stdout + stderr };
}

describe('generate_unit_tests', () => {
  test('writes Python tests that pass, and that fail once a boundary moves', async () => {
    const { root, callTool } = await openProject({ 'shop/cart.py': PYTHON });
    for (const isTable of [false, true]) {
      const { result } = await callTool('generate_unit_tests', {
        file_path: 'shop/cart.py',
        data_driven: isTable,
      });
      expect(result.test_cases[0]).toMatchObject({
        path_id: 0,
        inputs: {},
        path_conditions: expect.any(Array),
      });
      writeFileSync(path.join(root, `test_p${+isTable}.py`), result.pytest_code);
      writeFileSync(path.join(root, `test_u${+isTable}.py`), result.unittest_code);
    }
    // Debian's package is for the system's Python, which need not be the first on the path.
    const pytest = run(root, 'pytest', '--version').status === 0 ? 'pytest' : 'pytest-3';
    const runBoth = () => [
      run(root, 'python3', '-m', 'unittest', 'test_u0', 'test_u1'),
      run(root, pytest, '-q', 'test_p0.py', 'test_p1.py'),
    ];
    expect(runBoth()).toMatchObject([{ status: 0 }, { status: 0 }]);
    writeFileSync(path.join(root, 'shop/cart.py'), PYTHON.replace('< 9', '<= 9'));
    expect(runBoth()).toMatchObject([{ status: 1 }, { status: 1 }]);
  }, 120_000);

  test('writes node:test and Vitest tests that pass, for both kinds of module', async () => {
    const { root, callTool } = await openProject({
      'common.js': `${JAVASCRIPT}module.exports = { take, signOf: sign, Refused };\n`,
      'lib/typed.ts': `${JAVASCRIPT}export { take };\nexport default sign;\n`,
      'module.mjs': `${JAVASCRIPT}export { take, sign as signOf };\n`,
    });
    const files = [];
    for (const [file, isTable] of [
      ['common.js', false],
      ['module.mjs', true],
      ['lib/typed.ts', false],
      ['lib/typed.ts', true],
    ]) {
      const { result, metadata } = await callTool('generate_unit_tests', {
        file_path: file,
        data_driven: isTable,
      });
      expect(metadata.warnings.join()).toContain('hidden is not exported');
      writeFileSync(path.join(root, result.test_file), result.test_code);
      files.push(result.test_file);
    }
    expect(files).toEqual(['common.test.js', 'module.test.mjs', 'lib/typed.test.ts', 'lib/typed_2.test.ts']);
    expect(run(root, process.execPath, '--test', ...files.slice(0, 2))).toMatchObject({ status: 0 });
    symlinkSync(installPath('node_modules'), path.join(root, 'node_modules'));
    expect(
      run(
        root,
        process.execPath,
        'node_modules/vitest/vitest.mjs',
        'run',
        '--no-cache',
        '--maxWorkers=1',
        'lib',
      ),
    ).toMatchObject({ status: 0 });
  }, 120_000);
});

test('simulate_refactor is safe only for a mechanical or equivalent change without a serious finding', async () => {
  const { callTool } = await openProject();
  const simulate = async (original_code: string, change: object) =>
    (await callTool('simulate_refactor', { original_code, ...change })).result;

  const differs = await simulate(ADD, { new_code: ADD.replace('+', '-') });
  expect(differs).toMatchObject({
    is_safe: false,
    status: 'unsafe',
    structural_changes: { functions_modified: ['add'] },
  });
  expect(differs.behaviour.differences[0]).toMatchObject({
    input: { a: 3, b: 2 },
    before: { value: 5 },
    after: { value: 1 },
  });
  expect(
    await simulate(ADD, {
      patch: '@@ -1,9 +1,9 @@\n def add(a, b):\n-    return a + b\n+    total = b + a\n+    return total\n',
    }),
  ).toMatchObject({
    is_safe: true,
    status: 'safe',
    behaviour: { verdict: 'equivalent' },
  });
  const reads = 'def load(p):\n    return open(p).read()\n';
  expect(await simulate(reads, { new_code: `# Loads.\n${reads}` })).toMatchObject({
    is_safe: true,
    reason: 'Verified mechanical.',
  });
  expect(await simulate(reads, { new_code: reads.replace('read()', 'readline()') })).toMatchObject({
    is_safe: false,
    status: 'warning',
  });
  expect(await simulate(ADD, { new_code: 'def add(a, b:\n' })).toMatchObject({
    is_safe: false,
    status: 'error',
    syntax: { valid: false },
  });
  const hole = await simulate(`import os\n${ADD}`, {
    new_code: `import os\n${ADD}def run(command):\n    os.system(command)\n`,
  });
  expect(hole).toMatchObject({
    is_safe: false,
    status: 'unsafe',
    security_issues: [{ cwe: 'CWE-78' }],
    structural_changes: { functions_added: ['run'] },
  });
  const go = 'package a\nfunc F(n int) int { return n + 1 }\n';
  expect(await simulate(go, { new_code: go.replace('+', '-') })).toMatchObject({
    is_safe: false,
    behaviour: { verdict: 'unknown' },
  });
}, 120_000);

test('bad input is refused with its cause', async () => {
  const { callTool } = await openProject({ 'a.go': 'package a\n' });
  const errorOf = async (name: string, input: object) => (await callTool(name, input)).metadata.errors.join();
  expect(await errorOf('symbolic_execute', { code: ADD, function_name: 'ad' })).toContain('It has: add');
  expect(await errorOf('symbolic_execute', { code: 'def f(:\n', language: 'python' })).toContain(
    'syntax error on line 1',
  );
  expect(await errorOf('symbolic_execute', { file_path: 'a.go' })).toContain(
    'is not Python, JavaScript or TypeScript',
  );
  expect(await errorOf('generate_unit_tests', { code: ADD, framework: 'vitest' })).toContain(
    'Use pytest or unittest',
  );
  expect(await errorOf('generate_unit_tests', { code: 'def f():\n    return input()\n' })).toContain(
    '`input` is not modelled (line 2)',
  );
  expect(
    await errorOf('simulate_refactor', { original_code: ADD, patch: '@@\n-nothing\n+else\n' }),
  ).toContain('does not apply');
}, 60_000);

test('a patch puts added lines after their context, whatever its line ends and counts', () => {
  const patch = '--- a/f.py\r\n+++ b/f.py\r\n@@ -40,2 +40,2 @@\r\n b\r\n\r\n+x\r\n c\r\n';
  expect(applyUnifiedPatch('a\r\nb\r\n\r\nc\r\n', patch)).toBe('a\nb\n\nx\nc\n');
  expect(applyUnifiedPatch('a\nb\n', '@@ -1,0 +2 @@\n+x\n')).toBe('a\nx\nb\n');
});

test('the command line explores a file with a BOM and CRLF without running it, and exits', async () => {
  const code =
    'open("marker", "w")\r\ndef f(n: int):\r\n    if n * 7 == 8638:\r\n        return 1 // (n - 1234)\r\n';
  const root = makeFolder({ 'f.py': `\uFEFF${code}` });
  const { code: exitCode, json } = await makeCli(root)('call', 'symbolic_execute', '{"file_path": "f.py"}');
  expect(exitCode).toBe(0);
  expect(json().result).toMatchObject({
    paths_explored: 2,
    symbolic_variables: ['n'],
    crashes: [{ exception: 'ZeroDivisionError', line: 4, input: { n: 1234 } }],
  });
  expect(() => readFileSync(path.join(root, 'marker'))).toThrow(/ENOENT/);
}, 60_000);
