import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openCache } from '../../electron/analysis/index/cache.ts';
import type { Document } from '../../electron/analysis/index/document.ts';
import { createLibrary } from '../../electron/analysis/index/library.ts';
import { createAnalysis } from '../../electron/analysis/jobs/analysis.ts';
import { startPool } from '../../electron/analysis/jobs/pool.ts';
import { startParser } from '../../electron/analysis/languages/grammars.ts';
import { createWorkspace } from '../../electron/files/workspace.ts';
import { viewOf } from '../support/analysis.ts';
import { makeFolder, writeFiles } from '../support/folders.ts';

const caller = { signal: new AbortController().signal };

function start(root: string, home = makeFolder()) {
  const analysis = createAnalysis(createWorkspace(root), home);
  onTestFinished(analysis.close);
  return {
    ...analysis,
    index: (who = caller, options = {}) => analysis.run('indexProject', {}, who, options),
  };
}

test('a text is parsed once, across edits, copies and restarts', async () => {
  const root = makeFolder({
    'a.py': 'x = 1\n',
    'b.go': 'package b\n',
    'out/c.py': '',
    '.gitignore': 'out/\n',
  });
  const home = makeFolder();
  const first = start(root, home);
  expect(await first.index()).toMatchObject({ files: 2, parsed: 2 });
  writeFiles(root, { 'a.py': 'x = 2\n', 'copy.go': '\uFEFFpackage b\r\n' });
  expect(await first.index()).toMatchObject({ files: 3, parsed: 1 });
  await first.close();
  expect(await start(root, home).index()).toMatchObject({ files: 3, parsed: 0 });
});

test('a damaged cache is rebuilt', async () => {
  const [root, home] = [makeFolder({ 'a.py': 'x = 1\n' }), makeFolder()];
  const first = start(root, home);
  await first.index();
  await first.close();
  for (const name of readdirSync(path.join(home, 'cache'))) {
    const file = path.join(home, 'cache', name);
    if (name.endsWith('.db')) writeFileSync(file, 'not a database'.repeat(500));
    else rmSync(file);
  }
  expect(await start(root, home).index()).toMatchObject({ parsed: 1 });
  expect(await start(root, home).index()).toMatchObject({ parsed: 0 });
});

test('a job sees pending edits, and no file that a rule hides', async () => {
  const root = makeFolder({ 'hidden.py': 'a = 1\n', 'gone.py': 'b = 1\n', 'kept.py': 'c = 1\n' });
  const pending = new Map([
    [path.join(root, 'gone.py'), null],
    [path.join(root, 'new.min.js'), Buffer.from('d')],
  ]);
  const files = { pending, mayRead: (file: string) => !file.endsWith('hidden.py') };
  expect(await start(root).index({ ...caller, files } as typeof caller)).toEqual({
    files: 2,
    parsed: 1,
    skipped: [{ file: 'new.min.js', reason: 'minified' }],
  });
});

test('files past a limit are skipped with the reason', async () => {
  const root = makeFolder({
    'huge.py': 'x = 1\n'.repeat(400_000),
    'deep.py': `x = ${'(\n'.repeat(5000)}1${')\n'.repeat(5000)}`,
    'packed.js': 'var a=1;'.repeat(1000),
    'binary.ts': Buffer.from([0x47, 0, 0, 1, 0, 0, 0]),
  });
  const { skipped } = await start(root).index();
  expect(skipped).toEqual([
    { file: 'binary.ts', reason: 'binary' },
    { file: 'deep.py', reason: expect.stringContaining('nested') },
    { file: 'huge.py', reason: 'larger than 2 MB' },
    { file: 'packed.js', reason: expect.stringContaining('minified') },
  ]);
});

test('a large project reports progress, and can be cancelled and then finished', async () => {
  const body = 'def f(a, b):\n    return a + b\n'.repeat(300);
  const root = makeFolder(
    Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`m${n}.py`, `${body}n = ${n}\n`])),
  );
  const { index } = start(root);
  const controller = new AbortController();
  await expect(
    index({ signal: controller.signal }, { onProgress: () => controller.abort() }),
  ).rejects.toThrow(/abort/);
  expect(await index()).toMatchObject({ files: 80, skipped: [] });
  expect(await index()).toMatchObject({ parsed: 0 });
});

test('a worker that is stuck past its budget is replaced', async () => {
  const folder = makeFolder({
    'worker.mjs': `export function runJob({ input, port }) {
      port.postMessage({ started: true });
      if (input === 'hang') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      return { output: input };
    }`,
  });
  const pool = await startPool({ cacheFolder: folder }, path.join(folder, 'worker.mjs'));
  onTestFinished(() => pool.close());
  const view = { workspaceRoots: [folder], files: [], overlay: new Map() };
  // A negative budget uses up the grace period too, which keeps the test short.
  const run = (input: string, milliseconds: number) =>
    pool.run({ name: '', input, view, milliseconds, ...caller, onProgress() {} });
  await expect(run('hang', -4900)).rejects.toMatchObject({ code: 'timeout' });
  expect(await run('answer', 60_000)).toBe('answer');
});

test('texts laid over a view leave the view beneath as it was', async () => {
  const before = await viewOf({ 'a.py': 'a = 1\n', 'b.py': 'b = 1\n', 'c.py': 'c = 1\n' });
  const after = before.withFiles(
    new Map([
      ['/project/a.py', 'z = 1\n'],
      ['/project/b.py', null],
    ]),
  );
  expect(after.files().map(after.label)).toEqual(['a.py', 'c.py']);
  expect([before, after].map((view) => view.facts('/project/a.py')?.bindings[0]?.name)).toEqual(['a', 'z']);
  expect(after.facts('/project/c.py')).toBe(before.facts('/project/c.py'));
});

test('a file known by its times is still read again once it changes, even to the same size', async () => {
  const root = makeFolder({ 'a.py': 'a = 1\n' });
  const [file, cache] = [path.join(root, 'a.py'), openCache(makeFolder(), 'test')];
  await startParser();
  const nameAsSeenLater = () => {
    const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    const library = createLibrary(cache);
    const document = library.open(file) as Document;
    clock.mockRestore();
    return [library.get('facts', document)?.bindings[0]?.name, document.source.text[0]];
  };
  expect([nameAsSeenLater(), nameAsSeenLater()]).toEqual([
    ['a', 'a'],
    ['a', 'a'],
  ]);
  writeFileSync(file, 'b = 1\n');
  utimesSync(file, 1, 1);
  expect(nameAsSeenLater()).toEqual(['b', 'b']);
});
