import type { DroppedStash } from '../contracts/change-set.ts';
import { isAlive, THIS_PROCESS } from './owner.ts';
import type { Database } from './sqlite.ts';

/** Longer than any command runs. */
const WRITES_KEPT_MS = 2 * 3_600_000;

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
  /** Grows with each change. The store assigns it. */
  number: number;
  id: string;
  projectId: string;
  sessionId?: string;
  title: string;
  createdAt: number;
  undone: boolean;
  steps: Step[];
  droppedStash?: DroppedStash;
  /** Present for a command's change: what its checkpoint left out. */
  notCovered?: string[];
}

export interface ChangeTable {
  insert(change: ChangeRecord): void;
  setUndone(id: string, undone: boolean): void;
  /** Newest first. `idPrefix` may be a whole id. */
  list(
    projectId: string,
    filter: { sessionId?: string; idPrefix?: string; undone?: boolean; limit: number },
  ): ChangeRecord[];
  /** A session's changes that stand, oldest first, each with the latest message at its time. */
  listPlaces(sessionId: string): { id: string; afterMessage: number }[];
  /** Every write that Lathe makes is noted for a while, so that no running command is blamed for it. */
  noteWrites(steps: readonly Step[]): void;
  countWrites(): number;
  /** Those noted after `countWrites` gave `since`, by any process. */
  listWrites(since: number): Step[];
  /** Notes steps that are about to touch the disk, so that a crash among them can be rolled back. */
  beginWrite(steps: Step[]): number;
  /** Ends the write, in one transaction with whatever `record` stores. */
  endWrite(writeId: number, record?: () => void): void;
  /** The writes of processes that died. */
  listAbandonedWrites(): { id: number; steps: Step[] }[];
}

type ChangeRow = Omit<ChangeRecord, 'sessionId' | 'undone' | 'steps' | 'droppedStash' | 'notCovered'> & {
  notCovered: string | null;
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
    notCovered: row.notCovered ? (JSON.parse(row.notCovered) as string[]) : undefined,
    droppedStash: row.droppedStash ? (JSON.parse(row.droppedStash) as DroppedStash) : undefined,
  };
}

export function openChangeTable(database: Database): ChangeTable {
  const endWrite = database.transaction((writeId: number, record?: () => void) => {
    database.prepare('DELETE FROM unfinished_writes WHERE id = ?').run(writeId);
    record?.();
  });
  return {
    insert({ steps, droppedStash, notCovered, sessionId, ...fields }) {
      database
        .prepare(
          `INSERT INTO changes (id, project_id, session_id, title, created_at, steps, dropped_stash, not_covered, after_message)
           VALUES (@id, @projectId, @sessionId, @title, @createdAt, @steps, @droppedStash, @notCovered,
             (SELECT max(id) FROM messages WHERE session_id = @sessionId))`,
        )
        .run({
          ...fields,
          sessionId,
          steps: JSON.stringify(steps),
          droppedStash: droppedStash && JSON.stringify(droppedStash),
          notCovered: notCovered && JSON.stringify(notCovered),
        });
    },
    listPlaces: (sessionId) =>
      database
        .prepare<[string], { id: string; afterMessage: number }>(
          'SELECT id, after_message AS afterMessage FROM changes WHERE session_id = ? AND NOT undone ORDER BY number',
        )
        .all(sessionId),
    noteWrites(steps) {
      database.prepare('DELETE FROM recent_writes WHERE written_at < ?').run(Date.now() - WRITES_KEPT_MS);
      database
        .prepare('INSERT INTO recent_writes (written_at, steps) VALUES (?, ?)')
        .run(Date.now(), JSON.stringify(steps));
    },
    countWrites: () =>
      database.prepare<[], number | null>('SELECT max(number) FROM recent_writes').pluck().get() ?? 0,
    listWrites: (since) =>
      database
        .prepare<[number], string>('SELECT steps FROM recent_writes WHERE number > ? ORDER BY number')
        .pluck()
        .all(since)
        .flatMap((json) => JSON.parse(json) as Step[]),
    setUndone(id, undone) {
      database.prepare('UPDATE changes SET undone = ? WHERE id = ?').run(Number(undone), id);
    },
    list: (projectId, { sessionId, idPrefix = '', undone, limit }) =>
      database
        .prepare<object, ChangeRow>(
          `SELECT number, id, project_id AS projectId, session_id AS sessionId, title, created_at AS createdAt, undone, steps,
             dropped_stash AS droppedStash, not_covered AS notCovered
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
