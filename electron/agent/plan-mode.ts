/** The system prompt is fixed for a session, so the model hears of plan mode through the transcript. */
import type { Mode } from '../../shared/modes.ts';
import type { NoticeMessage, TranscriptEntry } from '../../shared/transcript.ts';

const ENTERING =
  'Plan mode is on: edits and commands that change anything are only described, not made. Read what you need, ' +
  'then end with a plan for the user to approve: numbered steps, the files that each changes, and how you will check the result.';
const LEAVING =
  'Plan mode is off: edits and commands take effect. Nothing that was only described has been done.';

export const PLAN_APPROVED = 'The plan is approved. Carry it out.';

/** Undefined when the model already knows whether it is planning. */
export function announcePlanMode(entries: readonly TranscriptEntry[], mode: Mode): NoticeMessage | undefined {
  const notices = entries.map((entry) => entry.message).filter((message) => message.role === 'notice');
  const told = notices.findLast(({ forModel }) => forModel === ENTERING || forModel === LEAVING);
  const isPlanning = mode === 'plan';
  if (isPlanning === (told?.forModel === ENTERING)) return undefined;
  return isPlanning
    ? { role: 'notice', level: 'info', text: 'Plan mode: nothing will be changed.', forModel: ENTERING }
    : { role: 'notice', level: 'info', text: 'Plan mode is off.', forModel: LEAVING };
}
