import { cpSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openMemories } from '../../electron/store/memories.ts';
import { openSqlite } from '../../electron/store/sqlite.ts';
import { openStore } from '../../electron/store/store.ts';
import { makeFolder } from '../support/folders.ts';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

function readRows(database) {
  const tables = database
    .prepare("SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    .pluck()
    .all();
  return Object.fromEntries(
    tables.map((table) => [table, database.prepare(`SELECT * FROM "${table}" ORDER BY rowid`).all()]),
  );
}

it.each(readdirSync(FIXTURES).filter((name) => name.startsWith('store-')))('opens %s whole', (name) => {
  const home = makeFolder();
  cpSync(path.join(FIXTURES, name), home, { recursive: true });
  const original = openSqlite(path.join(home, 'lathe.db'));
  const rows = readRows(original);
  original.close();

  const store = openStore(home, (warning) => expect.unreachable(warning));
  onTestFinished(() => store.close());
  expect(readRows(store.database)).toMatchObject(rows);

  const projectId = rows.projects[0].id;
  const [session] = store.sessions.list(projectId, 'greeting');
  const messages = store.messages.readSince(session.id, 0).map((entry) => entry.message);
  expect(messages.at(0)).toMatchObject({ role: 'user', text: 'Change the greeting' });
  expect(messages.map((message) => message.role)).toEqual(expect.arrayContaining(['assistant', 'tool']));
  expect(store.sessions.getPreamble(session.id).tools.length).toBeGreaterThan(0);
  expect(store.projects.listRoots(projectId)[1]).toMatchObject({ alias: 'library', role: 'shared code' });
  expect(openMemories(store.database, projectId, () => {}).search({ query: '问候' })).toMatchObject([
    { id: 'greeting' },
  ]);

  const [{ before, after }] = store.changes.list(projectId, { limit: 100 }).at(-1).steps;
  expect([before, after].map((state) => store.blobs.get(state.hash).toString())).toEqual([
    'hello\r\n',
    'goodbye\r\n',
  ]);
});
