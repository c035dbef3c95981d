import type { Database } from './sqlite.ts';

/** The files of other products that have been read, so that what the user then deletes stays deleted. */
export interface ImportTable {
  /** Runs `work` unless this version of the file has been seen. If it throws, nothing of it is kept. */
  once(file: { projectId: string; name: string; version: string }, work: () => void): void;
}

export function openImportTable(database: Database): ImportTable {
  const once = database.transaction<ImportTable['once']>((file, work) => {
    const { changes } = database
      .prepare(
        'INSERT OR IGNORE INTO imported_files (project_id, name, hash) VALUES (@projectId, @name, @version)',
      )
      .run(file);
    if (changes > 0) work();
  });
  return { once: (file, work) => once.immediate(file, work) };
}
