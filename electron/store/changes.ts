import type { DroppedStash } from '../contracts/change-set.ts';
import { isAlive, THIS_PROCESS } from './owner.ts';
import type { Database } from './sqlite.ts';

/** What is at a path; null for nothing. A file's body is in the blobs. Without `mode`, the usual one applies. */
export type PathState =
  | { kind: 'file'; hash: string; mode?: number }
  | { kind: 'folder'; mode?: number }
  | { kind: 'link'; target: string }
  | null;

export interface Step {
  path: string;
  before: PathState;
  after: PathState;
}

export interface ChangeRecord {
  id: string;
  projectId: string;
  sessionId?: string;
  title: string;
  createdAt: number;
  undone: boolean;
  steps: Step[];
  droppedStash?: DroppedStash;
}

export interface ChangeTable {
  insert(change: ChangeRecord): void;
  setUndone(id: string, undone: boolean): void;
  /** Newest first. `idPrefix` may be a whole id. */
  list(
    projectId: string,
    filter: { sessionId?: string; idPrefix?: string; undone?: boolean; limit: number },
  ): ChangeRecord[];
  /** Notes steps that are about to touch the disk, so that a crash among them can be rolled back. */
  beginWrite(steps: Step[]): number;
  /** Ends the write, in one transaction with whatever `record` stores. */
  endWrite(writeId: number, record?: () => void): void;
  /** The writes of processes that died. */
  listAbandonedWrites(): { id: number; steps: Step[] }[];
}

type ChangeRow = Omit<ChangeRecord, 'sessionId' | 'undone' | 'steps' | 'droppedStash'> & {
  droppedStash: string | null;
  sessionId: string | null;
  undone: number;
  steps: string;
};

function toRecord(row: ChangeRow): ChangeRecord {
  return {
    ...row,
    sessionId: row.sessionId ?? undefined,
    undone: row.undone === 1,
    steps: JSON.parse(row.steps) as Step[],
    droppedStash: row.droppedStash ? (JSON.parse(row.droppedStash) as DroppedStash) : undefined,
  };
}

export function openChangeTable(database: Database): ChangeTable {
  const endWrite = database.transaction((writeId: number, record?: () => void) => {
    database.prepare('DELETE FROM unfinished_writes WHERE id = ?').run(writeId);
    record?.();
  });
  return {
    insert({ id, projectId, sessionId, title, createdAt, steps, droppedStash }) {
      database
        .prepare(
          'INSERT INTO changes (id, project_id, session_id, title, created_at, steps, dropped_stash) VALUES (?, ?, ?, ?, ?, ?, ?)',
        )
        .run(
          id,
          projectId,
          sessionId,
          title,
          createdAt,
          JSON.stringify(steps),
          droppedStash && JSON.stringify(droppedStash),
        );
    },
    setUndone(id, undone) {
      database.prepare('UPDATE changes SET undone = ? WHERE id = ?').run(Number(undone), id);
    },
    list: (projectId, { sessionId, idPrefix = '', undone, limit }) =>
      database
        .prepare<object, ChangeRow>(
          `SELECT id, project_id AS projectId, session_id AS sessionId, title, created_at AS createdAt, undone, steps,
             dropped_stash AS droppedStash
           FROM changes WHERE project_id = @projectId AND instr(id, @idPrefix) = 1
             AND (@sessionId IS NULL OR session_id = @sessionId) AND (@undone IS NULL OR undone = @undone)
           ORDER BY number DESC LIMIT @limit`,
        )
        .all({ projectId, sessionId, idPrefix, undone: undone === undefined ? null : Number(undone), limit })
        .map(toRecord),
    beginWrite: (steps) =>
      Number(
        database
          .prepare('INSERT INTO unfinished_writes (owner, steps) VALUES (?, ?)')
          .run(THIS_PROCESS, JSON.stringify(steps)).lastInsertRowid,
      ),
    endWrite: (writeId, record) => endWrite.immediate(writeId, record),
    listAbandonedWrites: () =>
      database
        .prepare<[], { id: number; owner: string; steps: string }>(
          'SELECT * FROM unfinished_writes ORDER BY id DESC',
        )
        .all()
        .filter(({ owner }) => !isAlive(owner))
        .map(({ id, steps }) => ({ id, steps: JSON.parse(steps) as Step[] })),
  };
}
