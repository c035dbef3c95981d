import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { describeError } from '../../shared/errors.ts';
import { openStore } from '../../electron/store/store.ts';
import { makeFolder } from '../support/folders.ts';

function makeStore(messageCount) {
  const home = makeFolder();
  const store = openStore(home, () => {});
  const { id } = store.sessions.create(store.projects.open('/project'), {
    title: 'Kept',
    provider: 'p',
    model: 'm',
  });
  for (let index = 0; index < messageCount; index++)
    store.messages.append(id, { role: 'user', text: `${index} ${'x'.repeat(500)}` });
  return { home, store, id, file: path.join(home, 'lathe.db') };
}

it('sets aside a file that is no database, and says where', () => {
  const home = makeFolder();
  writeFileSync(path.join(home, 'lathe.db'), 'not a database '.repeat(100));
  const warnings = [];
  openStore(home, (text) => warnings.push(text)).close();
  const aside = readdirSync(home).find((name) => /damaged-.*Z$/.test(name));
  expect(readFileSync(path.join(home, aside), 'utf8')).toBe('not a database '.repeat(100));
  expect(warnings).toEqual([expect.stringContaining(aside)]);
});

it('keeps the messages on both sides of a damaged page', () => {
  const { home, store, id, file } = makeStore(300);
  store.close();
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(4096, 0xff), 0, 4096, 4096 * Math.floor(statSync(file).size / 8192));
  closeSync(descriptor);

  const warnings = [];
  const reopened = openStore(home, (text) => warnings.push(text));
  expect(warnings).toHaveLength(1);
  expect(reopened.sessions.get(id).title).toBe('Kept');
  expect(reopened.messages.readSince(id, 0).length).toBeGreaterThan(290);
  reopened.close();
});

it('refuses a store from a newer Lathe without touching it', () => {
  const { home, store } = makeStore(0);
  store.database.pragma('user_version = 999');
  store.close();
  expect(() => openStore(home, () => {})).toThrow(/newer Lathe/);
  expect(readdirSync(home).filter((name) => name.includes('damaged'))).toEqual([]);
});

it('says that the disk is full, and keeps what was stored', () => {
  const { store, id } = makeStore(3);
  store.database.pragma(`max_page_count = ${store.database.pragma('page_count', { simple: true })}`);
  let failure;
  try {
    store.messages.append(id, { role: 'user', text: 'x'.repeat(100_000) });
  } catch (error) {
    failure = describeError(error);
  }
  expect(failure).toContain('disk is full');
  expect(store.messages.readSince(id, 0)).toHaveLength(3);
  store.close();
});

it('pages back through a transcript without gaps', () => {
  const { store, id } = makeStore(450);
  let page = store.messages.readPage(id);
  const entries = [...page.entries];
  while (page.hasEarlier) entries.unshift(...(page = store.messages.readPage(id, entries[0].id)).entries);
  expect(entries).toEqual(store.messages.readSince(id, 0));
  store.close();
});
