import type { TranscriptPage } from '../../shared/protocol/sessions.ts';
import { textOf, type Compaction, type Message, type TranscriptEntry } from '../../shared/transcript.ts';
import type { Database } from './sqlite.ts';

const PAGE_SIZE = 200;

/** The append-only transcripts. A message is durable when `append` returns. One that is rewound stays, unread. */
export interface MessageTable {
  append(sessionId: string, message: Message): TranscriptEntry;
  readSince(sessionId: string, afterId: number): TranscriptEntry[];
  /** The latest one. */
  findCompaction(sessionId: string): Compaction | undefined;
  /** The latest page, or the one that ends just before `beforeId`. */
  readPage(sessionId: string, beforeId?: number): TranscriptPage;
}

interface Row {
  id: number;
  createdAt: number;
  body: string;
}

function toEntry({ id, createdAt, body }: Row): TranscriptEntry {
  return { id, createdAt, message: JSON.parse(body) as Message };
}

function searchableWords(message: Message): string | null {
  if (message.role === 'user') return message.text.toLowerCase();
  return message.role === 'assistant' ? textOf(message).toLowerCase() : null;
}

export function openMessageTable(database: Database): MessageTable {
  const insert = database.prepare(
    'INSERT INTO messages (session_id, created_at, words, body) VALUES (?, ?, ?, ?)',
  );
  const touch = database.prepare('UPDATE sessions SET updated_at = ? WHERE id = ?');
  const selectNewest = database.prepare<[string, number, number], Row>(
    'SELECT id, created_at AS createdAt, body FROM messages WHERE session_id = ? AND rewound_by IS NULL AND id < ? ORDER BY id DESC LIMIT ?',
  );
  const selectSince = database.prepare<[string, number], Row>(
    'SELECT id, created_at AS createdAt, body FROM messages WHERE session_id = ? AND rewound_by IS NULL AND id > ? ORDER BY id',
  );

  const append = database.transaction((sessionId: string, message: Message): TranscriptEntry => {
    const createdAt = Date.now();
    const { lastInsertRowid } = insert.run(
      sessionId,
      createdAt,
      searchableWords(message),
      JSON.stringify(message),
    );
    touch.run(createdAt, sessionId);
    return { id: Number(lastInsertRowid), createdAt, message };
  });

  return {
    append: (sessionId, message) => append.immediate(sessionId, message),
    readSince: (sessionId, afterId) => selectSince.all(sessionId, afterId).map(toEntry),
    findCompaction(sessionId) {
      // Quotes inside a text are escaped, so only the field itself matches. This is quicker than parsing.
      const json = database
        .prepare<[string], string>(
          `SELECT body ->> 'compaction' FROM messages WHERE session_id = ? AND rewound_by IS NULL AND words IS NULL
             AND instr(body, '"compaction":{') ORDER BY id DESC LIMIT 1`,
        )
        .pluck()
        .get(sessionId);
      return json ? (JSON.parse(json) as Compaction) : undefined;
    },
    readPage(sessionId, beforeId = Number.MAX_SAFE_INTEGER) {
      const rows = selectNewest.all(sessionId, beforeId, PAGE_SIZE + 1);
      return {
        entries: rows.slice(0, PAGE_SIZE).reverse().map(toEntry),
        hasEarlier: rows.length > PAGE_SIZE,
      };
    },
  };
}
