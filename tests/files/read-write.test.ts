import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MAX_FILE_BYTES, readBytes } from '../../electron/files/read.ts';
import { writeFileSafely } from '../../electron/files/write.ts';
import { makeFolder } from '../support/folders.ts';

function setUp() {
  const root = makeFolder({ 'a.txt': 'old' });
  const at = (name: string) => path.join(root, name);
  return { root, at, read: (name: string) => fs.readFileSync(at(name), 'utf8') };
}

/** Lets one more byte be written, as a disk does when it fills. */
function fillDisk() {
  const writeSync = fs.writeSync;
  const spy = vi.spyOn(fs, 'writeSync').mockImplementation(() => {
    throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
  });
  spy.mockImplementationOnce((descriptor, ...rest: unknown[]) =>
    writeSync(descriptor, Buffer.from('!'), 0, 1, rest[3] as number),
  );
  onTestFinished(() => spy.mockRestore());
}

test('reading gives null for what is absent and names the cause for what cannot be read', async () => {
  const { root, at } = setUp();
  fs.truncateSync(at('a.txt'), MAX_FILE_BYTES + 1);
  execFileSync('mkfifo', [at('pipe')]);
  expect(await readBytes(at('none'))).toBeNull();
  expect(await readBytes(at('a.txt/none'))).toBeNull();
  await expect(readBytes(root)).rejects.toThrow('is a folder');
  await expect(readBytes(at('pipe'))).rejects.toThrow('device, pipe or socket');
  await expect(readBytes(at('a.txt'))).rejects.toThrow('limit is 10 MB');
});

test('a write keeps the mode and the symbolic link, and changes the target', () => {
  const { at, read } = setUp();
  fs.chmodSync(at('a.txt'), 0o755);
  fs.symlinkSync('a.txt', at('link'));
  writeFileSafely(at('link'), Buffer.from('new'), 0o600);
  expect(read('a.txt')).toBe('new');
  expect(fs.readlinkSync(at('link'))).toBe('a.txt');
  expect(fs.statSync(at('a.txt')).mode & 0o777).toBe(0o755);
});

test.each(['n', 'much longer'])('writing %j keeps hard links', (text) => {
  const { at, read } = setUp();
  fs.linkSync(at('a.txt'), at('twin'));
  writeFileSafely(at('a.txt'), Buffer.from(text));
  expect(read('twin')).toBe(text);
});

test('a new file gets its folders and its mode', () => {
  const { at } = setUp();
  writeFileSafely(at('x/y/run'), Buffer.from('new'), 0o750);
  expect(fs.statSync(at('x/y/run')).mode & 0o777).toBe(0o750);
});

test('a read-only file is refused', () => {
  const { at, read } = setUp();
  fs.chmodSync(at('a.txt'), 0o444);
  expect(() => writeFileSafely(at('a.txt'), Buffer.from('new'))).toThrow('read-only');
  expect(read('a.txt')).toBe('old');
});

test.each([false, true])('a full disk leaves the old content and no litter (hard link: %s)', (linked) => {
  const { root, at, read } = setUp();
  if (linked) fs.linkSync(at('a.txt'), at('twin'));
  const names = fs.readdirSync(root);
  fillDisk();
  expect(() => writeFileSafely(at('a.txt'), Buffer.from('much longer'))).toThrow('The disk is full');
  expect(read('a.txt')).toBe('old');
  expect(fs.readdirSync(root)).toEqual(names);
});
