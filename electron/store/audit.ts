import type { AuditEntry } from '../../shared/protocol/safety.ts';
import type { Database } from './sqlite.ts';

const KEPT_ENTRIES = 100_000;
const PRUNE_EVERY = 1000;

export type AuditRecord = Omit<AuditEntry, 'id' | 'createdAt'>;

interface AuditFilter {
  query: string;
  onlyNotable: boolean;
  beforeId?: number;
  limit: number;
}

/** What the gate decided. Entries outlive the sessions that they came from. */
export interface AuditTable {
  add(projectId: string, record: AuditRecord): AuditEntry;
  list(projectId: string, filter: AuditFilter): AuditEntry[];
}

export function openAuditTable(database: Database): AuditTable {
  return {
    add(projectId, record) {
      const entry = { ...record, createdAt: Date.now() };
      const { lastInsertRowid } = database
        .prepare(
          `INSERT INTO audit (project_id, created_at, session_id, caller, tool, subject, decision, reason, mode, confinement, outcome)
           VALUES (@projectId, @createdAt, @sessionId, @caller, @tool, @subject, @decision, @reason, @mode, @confinement, @outcome)`,
        )
        .run({ ...entry, projectId });
      const id = Number(lastInsertRowid);
      if (id % PRUNE_EVERY === 0) database.prepare('DELETE FROM audit WHERE id <= ?').run(id - KEPT_ENTRIES);
      return { id, ...entry };
    },
    list: (projectId, { query, onlyNotable, beforeId = Number.MAX_SAFE_INTEGER, limit }) =>
      database
        .prepare<object, AuditEntry>(
          `SELECT id, created_at AS createdAt, session_id AS sessionId, caller, tool, subject, decision, reason, mode, confinement, outcome
           FROM audit WHERE project_id = @projectId AND id < @beforeId AND (decision != 'allowed' OR NOT @onlyNotable)
             AND instr(lower(tool || ' ' || subject || ' ' || decision || ' ' || reason || ' ' || caller), lower(@query))
           ORDER BY id DESC LIMIT @limit`,
        )
        .all({ projectId, query, onlyNotable: Number(onlyNotable), beforeId, limit }),
  };
}
