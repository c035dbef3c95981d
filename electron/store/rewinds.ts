import type { Database } from './sqlite.ts';

export interface Rewind {
  number: number;
  /** The changes that it undid. */
  changeIds: string[];
}

export interface RewindTable {
  /** What the user said in the session, oldest first. */
  listRequests(sessionId: string): { entryId: number; createdAt: number; text: string }[];
  /** With `fromEntryId`, that message and all after it leave the conversation. */
  add(sessionId: string, changeIds: string[], fromEntryId?: number): void;
  /** The latest, unless the conversation has gone on since. */
  findOpen(sessionId: string): Rewind | undefined;
  /** Brings its messages back. */
  remove(rewind: Rewind, sessionId: string): void;
}

export function openRewindTable(database: Database): RewindTable {
  const add = database.transaction((sessionId: string, changeIds: string[], fromEntryId?: number) => {
    const { lastInsertRowid } = database
      .prepare(
        'INSERT INTO rewinds (session_id, change_ids, after_message) VALUES (?, ?, (SELECT max(id) FROM messages))',
      )
      .run(sessionId, JSON.stringify(changeIds));
    database
      .prepare('UPDATE messages SET rewound_by = ? WHERE session_id = ? AND id >= ? AND rewound_by IS NULL')
      .run(lastInsertRowid, sessionId, fromEntryId);
  });
  const remove = database.transaction(({ number }: Rewind, sessionId: string) => {
    database
      .prepare('UPDATE messages SET rewound_by = NULL WHERE session_id = ? AND rewound_by = ?')
      .run(sessionId, number);
    database.prepare('DELETE FROM rewinds WHERE number = ?').run(number);
  });

  return {
    listRequests: (sessionId) =>
      database
        .prepare<[string], { entryId: number; createdAt: number; text: string }>(
          `SELECT id AS entryId, created_at AS createdAt, body ->> 'text' AS text FROM messages
           WHERE session_id = ? AND rewound_by IS NULL AND words IS NOT NULL AND body ->> 'role' = 'user' ORDER BY id`,
        )
        .all(sessionId),
    add: (...rewind) => add.immediate(...rewind),
    remove: (...rewind) => remove.immediate(...rewind),
    findOpen(sessionId) {
      const row = database
        .prepare<[string], { number: number; json: string }>(
          `SELECT number, change_ids AS json FROM rewinds WHERE session_id = ? AND NOT EXISTS (
             SELECT 1 FROM messages WHERE session_id = rewinds.session_id AND id > after_message AND words IS NOT NULL)
           ORDER BY number DESC`,
        )
        .get(sessionId);
      return row && { number: row.number, changeIds: JSON.parse(row.json) as string[] };
    },
  };
}
