import path from 'node:path';
import { expect, it } from 'vitest';
import { findViolation } from '../../scripts/lint/layers.mjs';

it.each([
  ['electron/tools/files/a.ts', '../../files/read.ts', true],
  ['electron/files/a.ts', '../tools/registry.ts', false],
  ['electron/host/a.ts', 'electron', false],
  ['electron/desktop/a.ts', 'electron', true],
  ['renderer/a.ts', '../electron/files/read.ts', false],
  ['renderer/a.ts', '../shared/text.ts', true],
  ['shared/a.ts', 'node:fs', false],
])('%s importing %s is allowed: %s', (file, source, isAllowed) => {
  expect(findViolation(path.resolve(file), source) === undefined).toBe(isAllowed);
});
