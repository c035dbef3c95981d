import path from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { nextEvent, openProject } from '../support/host.ts';

const FILES = {
  'a.ts': 'export class A {\n  run(x: number) { return x ? 1 : 2; }\n}\n',
  'b.ts': "import { A } from './a';\nnew A().run(1);\n",
};

test('the index follows the disk, and can be stopped', async () => {
  const { client, root } = await openProject(FILES);
  const readyWith = (count: number) =>
    nextEvent(client, 'analysis/status-changed', ({ state, files }) => state === 'ready' && files === count);
  const first = readyWith(2);
  await client.call('analysis/status', {});
  await first;
  const second = readyWith(3);
  writeFiles(root, { 'c.py': 'x = 1\n' });
  await second;
  await client.call('analysis/set-indexing', { on: false });
  expect(await client.call('analysis/status', {})).toMatchObject({ state: 'stopped', files: 3 });
});

test('the editor gets an outline, definitions and references, from text that is not saved too', async () => {
  const { client, root } = await openProject(FILES);
  expect(await client.call('analysis/outline', { path: 'a.ts' })).toMatchObject([
    {
      name: 'A',
      kind: 'class',
      children: [{ name: 'run', detail: '(x: number)', nameColumn: 3, complexity: 2 }],
    },
  ]);
  const unsaved = { path: 'b.ts', text: `\n${FILES['b.ts']}`, line: 3, column: 12 };
  expect(await client.call('analysis/definition', unsaved)).toMatchObject([
    { path: path.join(root, 'a.ts'), line: 2, column: 3, endColumn: 6 },
  ]);
  expect(await client.call('analysis/definition', { path: 'b.ts', line: 1, column: 21 })).toMatchObject([
    { file: 'a.ts', line: 1 },
  ]);
  expect(await client.call('analysis/references', unsaved)).toMatchObject([
    { file: 'a.ts', use: 'definition' },
    { file: 'b.ts', line: 3, use: 'call' },
  ]);
  expect(await client.call('analysis/imports', {})).toMatchObject({
    edges: [{ from: 'b.ts', to: 'a.ts', line: 1 }],
  });
  expect(await client.call('analysis/health', {})).toMatchObject({
    score: 100,
    file_details: [{ file: 'a.ts' }, { file: 'b.ts' }],
  });
  const files = [{ path: 'a.ts', before: FILES['a.ts'], after: FILES['a.ts'].replace('x ?', 'x && x ?') }];
  expect(await client.call('analysis/compare', { files })).toMatchObject([
    { functions: [{ name: 'A.run', before: { complexity: 2 }, after: { complexity: 3 } }] },
  ]);
});
