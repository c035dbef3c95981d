import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openLathe } from '../../electron/api/index.ts';
import { installPath } from '../../electron/config/install.ts';
import { makeFolder } from '../support/folders.ts';
import { connectProgram } from '../support/mcp.ts';

it('lists, calls and registers tools, all through the gate', async () => {
  const lathe = await openLathe({ project: makeFolder({ 'a.txt': 'one' }), home: makeFolder() });
  onTestFinished(() => lathe.close());
  const inputSchema = { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] };
  let deployed = false;
  await lathe.registerTool({
    name: 'double',
    description: 'Doubles',
    inputSchema,
    readOnly: true,
    run: ({ n }) => ({ n: n * 2 }),
  });
  await lathe.registerTool({ name: 'deploy', description: 'Deploys', run: () => String((deployed = true)) });
  await expect(lathe.registerTool({ name: 'read_file', description: '', run: () => '' })).rejects.toThrow(
    'already',
  );

  expect(await lathe.listTools()).toContainEqual(expect.objectContaining({ name: 'double', readOnly: true }));
  expect((await lathe.callTool('read_file', { file_path: 'a.txt' })).result.content).toBe('one');
  expect((await lathe.callTool('double', { n: 4 })).result).toEqual({ n: 8 });
  expect((await lathe.callTool('double')).metadata.errors[0]).toContain('"n" is required');
  expect([(await lathe.callTool('deploy')).success, deployed]).toEqual([false, false]);
});

it("is imported by the package's name, and serves a registered tool over MCP", async () => {
  const root = makeFolder({
    'serve.mjs': `import { openLathe } from 'lathe';
      const lathe = await openLathe();
      await lathe.registerTool({ name: 'greet', description: 'Greets', run: ({ who }) => 'Hello ' + who,
        inputSchema: { type: 'object', properties: { who: { type: 'string' } } } });
      await lathe.serveStdio();
      await lathe.close();`,
  });
  mkdirSync(path.join(root, 'node_modules'));
  symlinkSync(installPath(), path.join(root, 'node_modules', 'lathe'), 'junction');
  const { call } = await connectProgram(process.execPath, ['serve.mjs'], root, process.env);
  expect((await call('greet', { who: 'you' })).result).toEqual({ text: 'Hello you' });
});
