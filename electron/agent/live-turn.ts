import type { Emit } from '../../shared/protocol/index.ts';
import type { RunningCall, SessionActivity } from '../../shared/protocol/sessions.ts';
import type { ReplyBlock, UserMessage } from '../../shared/transcript.ts';
import type { ReplyObserver } from '../contracts/provider.ts';

/** Deltas are sent at most this often, so that a fast model does not flood the window. */
const DELTA_INTERVAL_MS = 30;

/** What the user sent. */
type Typed = Pick<UserMessage, 'text' | 'attachments'>;

type Delta = { kind: 'text' | 'thinking'; text: string };

/** The part of a running turn that is not in the transcript yet. It tells the faces as it changes. */
export interface LiveTurn extends ReplyObserver {
  /** What has been announced of the reply being streamed. */
  draft(): ReplyBlock[];
  /** Announces the deltas still held back, and forgets the draft: its message is about to be appended. */
  endDraft(): void;
  activity(): SessionActivity;
  setNote(this: void, text: string | undefined): void;
  enqueue(typed: Typed): void;
  takeQueued(): Typed[];
  showCall(call: RunningCall): void;
  hideCall(callId: string): void;
  /** Shows the session as waiting for the user until `answer` settles. */
  waitFor<Answer>(answer: Promise<Answer>): Promise<Answer>;
}

export function startLiveTurn(sessionId: string, emit: Emit, onStatus: () => void): LiveTurn {
  const calls = new Map<string, RunningCall>();
  const queued: Typed[] = [];
  let draft: Exclude<ReplyBlock, { type: 'call' }>[] = [];
  let held: Delta | undefined;
  let timer: NodeJS.Timeout | undefined;
  let note: string | undefined;
  let questions = 0;

  const activity = (): SessionActivity => ({
    status: questions > 0 ? 'waiting' : 'running',
    calls: [...calls.values()],
    queued: queued.map(({ text }) => text),
    note,
  });
  const announce = (): void => emit('sessions/activity', { sessionId, activity: activity() });

  function setNote(text?: string): void {
    if (note === text) return;
    note = text;
    announce();
  }

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (!held) return;
    const last = draft.at(-1);
    if (last?.type === held.kind) last.text += held.text;
    else draft.push({ type: held.kind, text: held.text });
    emit('sessions/delta', { sessionId, ...held });
    held = undefined;
  }

  function endDraft(): void {
    flush();
    draft = [];
    setNote(undefined);
  }

  function countQuestions(change: number): void {
    questions += change;
    announce();
    onStatus();
  }

  return {
    activity,
    endDraft,
    setNote,
    draft: () => structuredClone(draft),
    delta(kind, text) {
      setNote(undefined);
      if (held?.kind !== kind) flush();
      held = { kind, text: (held?.text ?? '') + text };
      timer ??= setTimeout(flush, DELTA_INTERVAL_MS);
    },
    retrying(reason) {
      endDraft();
      emit('sessions/draft-dropped', { sessionId });
      setNote(reason);
    },
    enqueue(typed) {
      queued.push(typed);
      announce();
    },
    takeQueued() {
      const taken = queued.splice(0);
      if (taken.length > 0) announce();
      return taken;
    },
    showCall(call) {
      calls.set(call.callId, call);
      announce();
    },
    hideCall(callId) {
      if (calls.delete(callId)) announce();
    },
    waitFor(answer) {
      countQuestions(1);
      return answer.finally(() => countQuestions(-1));
    },
  };
}
