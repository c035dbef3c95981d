import type { Database } from './sqlite.ts';

export interface WorktreeRecord {
  sessionId: string;
  /** The top of the worktree. */
  path: string;
  /** The project's place in its repository, with `/`. Empty at the top. */
  prefix: string;
  branch: string;
  /** The commit that it started from. */
  base: string;
  /** Its files when they were last merged whole, and the change that did it. */
  mergedTree: string | null;
  mergeId: string | null;
}

export interface WorktreeTable {
  add(record: Omit<WorktreeRecord, 'mergedTree' | 'mergeId'>): void;
  get(sessionId: string): WorktreeRecord | undefined;
  setMerged(sessionId: string, tree: string, changeId: string): void;
  remove(sessionId: string): void;
}

export function openWorktreeTable(database: Database): WorktreeTable {
  return {
    add(record) {
      database
        .prepare(
          'INSERT INTO worktrees (session_id, path, prefix, branch, base) VALUES (@sessionId, @path, @prefix, @branch, @base)',
        )
        .run(record);
    },
    get: (sessionId) =>
      database
        .prepare<[string], WorktreeRecord>(
          `SELECT session_id AS sessionId, path, prefix, branch, base, merged_tree AS mergedTree, merge_id AS mergeId
           FROM worktrees WHERE session_id = ?`,
        )
        .get(sessionId),
    setMerged(sessionId, tree, changeId) {
      database
        .prepare('UPDATE worktrees SET merged_tree = ?, merge_id = ? WHERE session_id = ?')
        .run(tree, changeId, sessionId);
    },
    remove(sessionId) {
      database.prepare('DELETE FROM worktrees WHERE session_id = ?').run(sessionId);
    },
  };
}
