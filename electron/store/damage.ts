/** Finding out that the store is damaged, and starting over without deleting it. */
import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { isDamage, openSqlite, type Database } from './sqlite.ts';

/** A larger store takes too long to check at every start. It is checked once a query has met damage. */
const ALWAYS_CHECK_BYTES = 4 * 1024 * 1024;

const suspicionFile = (file: string): string => `${file}.suspect`;

export function noteSuspicion(file: string): void {
  writeFileSync(suspicionFile(file), '');
}

export function passesCheck(database: Database): boolean {
  const suspected = existsSync(suspicionFile(database.name));
  if (!suspected && statSync(database.name).size > ALWAYS_CHECK_BYTES) return true;
  rmSync(suspicionFile(database.name), { force: true });
  return database.pragma(suspected ? 'integrity_check(1)' : 'quick_check(1)', { simple: true }) === 'ok';
}

/** Renames the database and its log, and returns the new name. */
export function setAside(file: string): string {
  const aside = `${file}.damaged-${new Date().toISOString().replace(/[:.]/g, '-')}`;
  for (const suffix of ['-wal', '-shm', '']) {
    if (existsSync(file + suffix)) renameSync(file + suffix, aside + suffix);
  }
  return aside;
}

function copyRows(source: Database, target: Database, table: string, order: 'ASC' | 'DESC'): void {
  const select = source.prepare<[], unknown[]>(`SELECT * FROM "${table}" ORDER BY rowid ${order}`).raw();
  const columns = select.columns().map(({ name }) => `"${name}"`);
  const insert = target.prepare(
    `INSERT OR IGNORE INTO "${table}" (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
  );
  for (const row of select.iterate()) insert.run(row);
}

/** Copies what can still be read of the damaged file. A table is read from both ends, up to the damage. */
export function salvage(damagedFile: string, target: Database): void {
  const tables = target
    .prepare<[], string>(
      "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    )
    .pluck()
    .all();
  const source = openSqlite(damagedFile, { readonly: true });
  target.pragma('foreign_keys = OFF');
  target.transaction(() => {
    for (const table of tables) {
      for (const order of ['ASC', 'DESC'] as const) {
        try {
          copyRows(source, target, table, order);
        } catch (error) {
          const isMissingTable = error instanceof Error && error.message.startsWith('no such');
          if (!isDamage(error) && !isMissingTable) throw error;
        }
      }
    }
  })();
  target.pragma('foreign_keys = ON');
  source.close();
}
