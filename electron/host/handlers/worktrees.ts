import type { Handlers } from '../../../shared/protocol/define.ts';
import type { worktreeCalls, WorktreeInfo } from '../../../shared/protocol/worktrees.ts';
import { toFileDiff } from '../../safety/changes/file-diff.ts';
import type { HostServices } from '../services.ts';
import { removeWorktree } from '../worktrees/lifecycle.ts';
import { mergeWorktree } from '../worktrees/merge.ts';
import { describeWorktree, listChanges, planWorktreeMerge, requireWorktree } from '../worktrees/state.ts';

export function answerWorktreeCalls(host: HostServices): Handlers<typeof worktreeCalls> {
  const { project, store } = host;
  return {
    async 'worktrees/list'({ sessionId }) {
      const listed: WorktreeInfo[] = [];
      for (const { id } of sessionId ? [project().sessions.get(sessionId)] : project().sessions.list()) {
        const record = store.worktrees.get(id);
        if (record) listed.push(await describeWorktree(host, record));
      }
      return listed;
    },
    'worktrees/diff': async ({ sessionId }) =>
      listChanges(await planWorktreeMerge(host, requireWorktree(host, sessionId))).map((file) =>
        toFileDiff(file, project().workspace),
      ),
    'worktrees/merge': ({ sessionId, ...options }, signal) =>
      project().sessions.whileIdle(sessionId, () =>
        mergeWorktree(host, requireWorktree(host, sessionId), options, signal),
      ),
    'worktrees/remove': ({ sessionId }) => removeWorktree(host, sessionId),
  };
}
