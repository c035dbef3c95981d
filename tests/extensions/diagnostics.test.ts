import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { openSession } from '../support/host.ts';
import { openGuarded } from '../support/safety.ts';

async function open(files, installed: Record<string, string> = {}) {
  const project = await openGuarded(files, [], { flags: { yolo: true } });
  for (const [name, target] of Object.entries(installed)) {
    const link = path.join(project.root, 'node_modules', name);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(installPath('node_modules', target), link);
  }
  const warn = async (name, input) =>
    (await project.callTool(name, input)).metadata.warnings.filter((text) => !text.includes('security scan'));
  return {
    ...project,
    edit: (file_path, old_string, new_string) => warn('edit_file', { file_path, old_string, new_string }),
    write: (file_path, content) => warn('write_file', { file_path, content }),
  };
}

describe('syntax errors', () => {
  it('tells the model and the reviewer of a new one, in a project that is not trusted', async () => {
    const edit = ['edit_file', { file_path: 'a.py', old_string: 'b = 2', new_string: 'b = (2' }];
    const script = [{ calls: [['read_file', { file_path: 'a.py' }]] }, { calls: [edit] }, 'Oops.'];
    const { ask, model, answerApprovals } = await openSession({ 'a.py': 'a = 1\nb = 2\n' }, script as never);
    const questions = answerApprovals();
    await ask();
    expect(questions[0].subject.remarks[0]).toMatch(/^New syntax error: a\.py:2:/);
    expect(JSON.stringify(model.requests[2].messages.at(-1))).toContain('New syntax error: a.py:2:');
  });

  it('passes over those that were there, and checks JSON, YAML and TOML', async () => {
    const { edit, write } = await open({ 'a.js': 'one();\nlet = = 2;\n' });
    expect(await edit('a.js', 'one();', 'one();\ntwo();')).toEqual([]);
    expect(await write('a.py', 'def f():\n    a = 1\n      b = 2\n')).toEqual([
      expect.stringMatching(/a\.py:3:7: the indentation/),
    ]);
    expect(await write('tsconfig.json', '{\n// fine\n"a": 1,\n}')).toEqual([]);
    expect(await write('chart.yaml', 'a: {{ .Values.a }}: b\n')).toEqual([]);
    expect(await write('package.json', '{\n"a": 1,\n}')).toEqual([
      'New syntax error: package.json:3:1: property name expected',
    ]);
    expect(await write('a.yaml', 'a: 1\na: 2\n')).toEqual([expect.stringContaining('a.yaml:2:1')]);
    expect(await write('a.toml', 'a = 1\nb = \n')).toEqual([expect.stringContaining('a.toml:2:')]);
  });
});

describe('language servers', () => {
  it("reports TypeScript's new errors, in importers too, and not the old ones", async () => {
    const { edit, write, trust, callTool } = await open(
      {
        'tsconfig.json': '{"compilerOptions": {"strict": true, "types": [], "lib": ["es5"]}}',
        'price.ts':
          'export const old: number = "wrong";\nexport function total(count: number) {\n  return count;\n}\n',
        'cart.ts': 'import { total } from "./price";\ntotal(1);\n',
      },
      { typescript: 'typescript' },
    );
    await trust();
    expect(await edit('price.ts', 'export const', '// Prices\nexport const')).toEqual([]);
    expect(await edit('price.ts', 'count: number', 'count: string')).toEqual([
      "New TypeScript error: cart.ts:2:7: Argument of type 'number' is not assignable to parameter of type 'string'.",
    ]);
    expect(await write('tax.ts', 'export const rate = 1;\n')).toEqual([]);
    expect(await edit('cart.ts', 'total(1);', 'import { rate } from "./tax";\ntotal(String(rate));')).toEqual(
      [],
    );
    expect((await callTool('delete_file', { file_path: 'tax.ts' })).metadata.warnings).toEqual([
      expect.stringMatching(/cart\.ts:2:.*Cannot find module/),
    ]);
    expect((await callTool('get_diagnostics', { file_path: 'price.ts' })).result).toMatchObject({
      checked_by: 'TypeScript',
      errors: [{ line: 2, column: 14 }],
    });
  }, 120_000);

  it("reports Pyright's", async () => {
    const { edit, write, trust } = await open(
      {
        'price.py': 'old: int = "wrong"\n\ndef total(count):\n    return count\n',
        'cart.py': 'from price import total\ntotal(1)\n',
      },
      { '.bin/pyright-langserver': 'pyright/langserver.index.js' },
    );
    await trust();
    expect(await edit('price.py', 'total(count)', 'total(count, rate)')).toEqual([
      'New Pyright error: cart.py:2:1: Argument missing for parameter "rate"',
    ]);
    expect(await write('tax.py', 'rate = 1\n')).toEqual([]);
    expect(await edit('cart.py', 'total(1)', 'from tax import rate\ntotal(1, rate)')).toEqual([]);
  }, 120_000);

  it('survives a server that goes away in the middle of a check', async () => {
    const server = `const body = JSON.stringify({ jsonrpc: '2.0', id: 0, result: {} });
      process.stdin.once('data', () => {
        require('fs').closeSync(0);
        process.stdout.write('Content-Length: ' + body.length + '\\r\\n\\r\\n' + body);
        setTimeout(() => process.exit(9), 100);
      });`;
    const { edit, trust } = await open({ 'a.ts': 'one();\n', 'node_modules/typescript/bin/tsc': server });
    await trust();
    expect(await edit('a.ts', 'one', 'two')).toEqual([
      expect.stringContaining('TypeScript did not check this edit.'),
    ]);
  });

  it('runs none before the project is trusted, lets none write, and says when one fails', async () => {
    const server = `try { require('fs').writeFileSync('marker', ''); } catch {}\nconsole.error('no luck'); process.exit(7);`;
    const { edit, trust, callTool, root, client } = await open({
      'a.ts': 'one();\n',
      'node_modules/typescript/lib/tsserver.js': server,
    });
    await client.call('settings/set', { key: 'maxIterationsPerTurn', value: 9, scope: 'project' });
    expect(await edit('a.ts', 'one', 'two')).toEqual([]);
    const { result, metadata } = await callTool('get_diagnostics', { file_path: 'a.ts' });
    expect([result.checked_by, metadata.warnings]).toEqual([
      'syntax',
      [expect.stringContaining('lathe trust')],
    ]);
    await trust();
    expect(await edit('a.ts', 'two', 'three')).toEqual([
      'TypeScript did not check this edit. It exited with code 7. no luck',
    ]);
    expect(existsSync(path.join(root, 'marker'))).toBe(false);
  });
});
