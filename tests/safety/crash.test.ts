import { once } from 'node:events';
import { readdirSync, readFileSync, watch } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startAnthropic } from '../support/anthropic.ts';
import { makeCli } from '../support/cli.ts';
import { makeFolder } from '../support/folders.ts';

const NAMES = Array.from({ length: 60 }, (_, index) => `f${index}.txt`);

it(
  'finds a change to many files all applied or not at all, wherever it was killed',
  { timeout: 180_000 },
  async () => {
    let cutShort = 0;
    for (const killAt of fc.sample(fc.integer({ min: 1, max: 150 }), { seed: 11, numRuns: 6 })) {
      const root = makeFolder(Object.fromEntries(NAMES.map((name) => [name, 'old'])));
      const model = await startAnthropic([
        { calls: NAMES.map((name) => ['write_file', { path: name, content: 'new' }]) },
        'Done',
      ]);
      const lathe = makeCli(root, model.env);
      const child = lathe.start('Rewrite them', '--yolo');
      let events = 0;
      const watcher = watch(root, () => ++events === killAt && child.kill('SIGKILL'));
      await once(child, 'exit');
      watcher.close();

      const { stderr } = await lathe('undo', '--list');
      cutShort += Number(stderr.includes('rolled back'));
      expect(readdirSync(root).sort()).toEqual(NAMES.toSorted());
      expect(new Set(NAMES.map((name) => readFileSync(path.join(root, name), 'utf8'))).size).toBe(1);
    }
    expect(cutShort).toBeGreaterThan(0);
  },
);
