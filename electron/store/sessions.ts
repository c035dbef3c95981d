import type { SessionInfo } from '../../shared/protocol/sessions.ts';
import type { ToolSchema } from '../contracts/provider.ts';
import { makeId } from './ids.ts';
import { isAlive, THIS_PROCESS } from './owner.ts';
import type { Database } from './sqlite.ts';

export type SessionRecord = Omit<SessionInfo, 'status'> & { projectId: string };

/** What every request of a session starts with. It never changes, which keeps caches and signatures valid. */
export interface Preamble {
  system: string;
  tools: ToolSchema[];
}

type Editable = Partial<Pick<SessionRecord, 'title' | 'provider' | 'model'>>;

export interface SessionTable {
  create(projectId: string, fields: Required<Editable>, id?: string): SessionRecord;
  /** For a session that began elsewhere. */
  setTimes(id: string, createdAt: number, updatedAt: number): void;
  get(id: string): SessionRecord | undefined;
  /** Newest first. `query` is looked for in titles and in what the user and the model said. */
  list(projectId: string, query?: string): SessionRecord[];
  update(id: string, fields: Editable): void;
  delete(id: string): void;
  getPreamble(id: string): Preamble | undefined;
  setPreamble(id: string, preamble: Preamble): void;
  /** Takes the right to add to the session. False while another live process holds it. */
  claim(id: string): boolean;
  release(id: string): void;
}

const COLUMNS =
  'id, project_id AS projectId, title, provider, model, created_at AS createdAt, updated_at AS updatedAt';

export function openSessionTable(database: Database): SessionTable {
  const readColumn = (column: 'owner' | 'preamble', id: string): string | null | undefined =>
    database.prepare<[string], string | null>(`SELECT ${column} FROM sessions WHERE id = ?`).pluck().get(id);

  const claim = database.transaction((id: string): boolean => {
    const owner = readColumn('owner', id);
    if (owner && owner !== THIS_PROCESS && isAlive(owner)) return false;
    database.prepare('UPDATE sessions SET owner = ? WHERE id = ?').run(THIS_PROCESS, id);
    return true;
  });

  return {
    create(projectId, fields, id = makeId()) {
      const now = Date.now();
      const session = { id, projectId, ...fields, createdAt: now, updatedAt: now };
      database
        .prepare(
          `INSERT INTO sessions (id, project_id, title, provider, model, created_at, updated_at)
           VALUES (@id, @projectId, @title, @provider, @model, @createdAt, @updatedAt)`,
        )
        .run(session);
      return session;
    },
    get: (id) =>
      database.prepare<[string], SessionRecord>(`SELECT ${COLUMNS} FROM sessions WHERE id = ?`).get(id),
    list: (projectId, query = '') =>
      database
        .prepare<object, SessionRecord>(
          `SELECT ${COLUMNS} FROM sessions WHERE project_id = @projectId AND (
             instr(lower(title), lower(@query)) OR EXISTS (
               SELECT 1 FROM messages WHERE session_id = sessions.id AND rewound_by IS NULL AND instr(words, @words)))
           ORDER BY updated_at DESC, rowid DESC`,
        )
        .all({ projectId, query, words: query.toLowerCase() }),
    update(id, { title, provider, model }) {
      database
        .prepare(
          `UPDATE sessions SET title = coalesce(?, title), provider = coalesce(?, provider), model = coalesce(?, model)
           WHERE id = ?`,
        )
        .run(title, provider, model, id);
    },
    setTimes(id, createdAt, updatedAt) {
      database
        .prepare('UPDATE sessions SET created_at = ?, updated_at = ? WHERE id = ?')
        .run(createdAt, updatedAt, id);
    },
    delete(id) {
      database.prepare('DELETE FROM sessions WHERE id = ?').run(id);
    },
    getPreamble(id) {
      const json = readColumn('preamble', id);
      return json ? (JSON.parse(json) as Preamble) : undefined;
    },
    setPreamble(id, preamble) {
      database.prepare('UPDATE sessions SET preamble = ? WHERE id = ?').run(JSON.stringify(preamble), id);
    },
    claim: (id) => claim.immediate(id),
    release(id) {
      database.prepare('UPDATE sessions SET owner = NULL WHERE id = ? AND owner = ?').run(id, THIS_PROCESS);
    },
  };
}
