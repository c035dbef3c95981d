import path from 'node:path';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { readJsonFile } from '../../electron/config/json-file.ts';
import { makeFolder } from '../support/folders.ts';

const read = (content) =>
  readJsonFile(
    [path.join(makeFolder({ 'c.json': content }), 'c.json')],
    z.object({ size: z.int().optional() }),
  ).value;

it('reads a file as people save it', () => {
  const text = '\uFEFF{\r\n  // why\r\n  "size": 3,\r\n}\r\n';
  expect([read(text), read(Buffer.from(text, 'utf16le')), read('')]).toEqual([{ size: 3 }, { size: 3 }, {}]);
});

it('names the file, line and key of a fault', () => {
  expect(() => read('{\n"size": "big"}')).toThrow(/c\.json:2: "size": expected/);
  expect(() => read('{\n\n"size" 3}')).toThrow(/c\.json:3: not valid JSON \(colon expected\)/);
});
