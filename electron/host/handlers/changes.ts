import type { changeCalls, ChangeInfo } from '../../../shared/protocol/changes.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { HostServices } from '../services.ts';

export function changeHandlers({ project }: HostServices): Handlers<typeof changeCalls> {
  /** The model would otherwise go on believing that its edit is there. */
  function tellSession(change: ChangeInfo): ChangeInfo {
    const files = change.files.map((file) => file.label).join(', ');
    if (change.sessionId) {
      project().sessions.notify(change.sessionId, {
        level: 'info',
        text: `${change.undone ? 'Undone' : 'Redone'}: ${change.title}`,
        forModel: `The user ${change.undone ? 'undid' : 'restored'} your change to ${files}. Read again before editing there.`,
      });
    }
    return change;
  }

  return {
    'changes/list': ({ sessionId }) => project().changes.list(sessionId),
    'changes/diff': ({ changeId }) => project().changes.diff(changeId),
    'changes/undo': async ({ changeId }) => tellSession(await project().changes.undo(changeId)),
    'changes/redo': async ({ changeId }) => tellSession(await project().changes.redo(changeId)),
  };
}
