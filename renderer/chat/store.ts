/** The session that the chat shows. */
import { z } from 'zod';
import { create } from 'zustand';
import { describeError, errorCode } from '../../shared/errors.ts';
import type { Events } from '../../shared/protocol/index.ts';
import type { SessionActivity } from '../../shared/protocol/sessions.ts';
import type { Attachment, ReplyBlock, TranscriptEntry } from '../../shared/transcript.ts';
import { restoreAttached } from '../attachments/store.ts';
import { host } from '../host/client.ts';
import { recall, remember } from '../host/remember.ts';
import { focusPart } from '../shell/layout.ts';
import { attempt } from '../ui/index.ts';
import { onProjectOpened, projectKey } from '../workspace/store.ts';

interface ChatState {
  /** Undefined for a new session, which is made when its first message is sent. */
  sessionId: string | undefined;
  isLoading: boolean;
  error: string | undefined;
  entries: TranscriptEntry[];
  hasEarlier: boolean;
  /** The latest change to `entries` was at their start. */
  wasPrepended: boolean;
  draft: ReplyBlock[];
  activity: SessionActivity;
  /** The state includes every event up to this number. */
  eventNumber: number;
}

type Update = (state: ChatState) => Partial<ChatState>;

/** Events are drawn together at most this often, however fast the model is. */
const BATCH_MS = 40;

const BLANK: ChatState = {
  sessionId: undefined,
  isLoading: false,
  error: undefined,
  entries: [],
  hasEarlier: false,
  wasPrepended: false,
  draft: [],
  activity: { status: 'idle', calls: [], queued: [] },
  eventNumber: 0,
};

export const useChat = create<ChatState>(() => BLANK);
/** What is typed and not yet sent, by session. A new session's is under the empty string. */
export const useUnsent = create<Record<string, string | undefined>>(() => ({}));

let waiting: { number: number; update: Update }[] = [];
let timer: ReturnType<typeof setTimeout> | undefined;

function flush(): void {
  timer = undefined;
  let state = useChat.getState();
  if (state.isLoading) return;
  for (const { number, update } of waiting.splice(0)) {
    if (number > state.eventNumber) state = { ...state, ...update(state) };
  }
  useChat.setState(state);
}

function follow<Name extends `sessions/${'entry' | 'delta' | 'draft-dropped' | 'activity'}`>(
  name: Name,
  update: (state: ChatState, payload: Events[Name]) => Partial<ChatState>,
): void {
  host.on(name, (payload, number) => {
    if (payload.sessionId !== useChat.getState().sessionId) return;
    waiting.push({ number, update: (state) => update(state, payload) });
    timer ??= setTimeout(flush, BATCH_MS);
  });
}

function switchTo(sessionId?: string, isLoading = false): void {
  waiting = [];
  useChat.setState({ ...BLANK, sessionId, isLoading });
  remember(projectKey('session'), sessionId);
}

export async function openSession(sessionId: string): Promise<void> {
  switchTo(sessionId, true);
  const isCurrent = (): boolean => useChat.getState().sessionId === sessionId;
  try {
    const { entries, hasEarlier, draft, activity, eventNumber } = await host.call('sessions/open', {
      sessionId,
    });
    if (!isCurrent()) return;
    useChat.setState({ entries, hasEarlier, draft, activity, eventNumber, isLoading: false });
    flush();
  } catch (error) {
    if (!isCurrent()) return;
    if (errorCode(error) === 'no-session') switchTo();
    else useChat.setState({ error: describeError(error), isLoading: false });
  }
}

export function startNewSession(): void {
  switchTo();
  focusPart('composer');
}

export async function loadEarlier(): Promise<void> {
  const {
    sessionId,
    entries: [first],
    hasEarlier,
  } = useChat.getState();
  if (!sessionId || !first || !hasEarlier) return;
  const page = await host.call('sessions/earlier', { sessionId, beforeId: first.id });
  useChat.setState(({ entries }) =>
    entries[0] === first
      ? { entries: [...page.entries, ...entries], hasEarlier: page.hasEarlier, wasPrepended: true }
      : {},
  );
}

let creating: Promise<string> | undefined;

/** The open session's id. A new session is made now. */
export async function ensureSession(): Promise<string> {
  const { sessionId } = useChat.getState();
  if (sessionId) return sessionId;
  creating ??= host
    .call('sessions/create', {})
    .then(({ id }) => {
      useUnsent.setState((unsent) => ({ [id]: unsent[''], '': '' }));
      switchTo(id);
      return id;
    })
    .finally(() => (creating = undefined));
  return creating;
}

export function setUnsent(text: string): void {
  useUnsent.setState({ [useChat.getState().sessionId ?? '']: text });
}

/** Adds `text` to the composer, for the user to finish and send. */
export function draftMessage(text: string): void {
  const typed = useUnsent.getState()[useChat.getState().sessionId ?? ''] ?? '';
  const gap = /\S$/.test(typed) ? (text.includes('\n') ? '\n' : ' ') : '';
  setUnsent(typed + gap + text);
  focusPart('composer');
}

/** Starts a turn in the open session, or steers the one that is running. What cannot be sent goes to the composer. */
export function sendToAgent(text: string, attachments?: Attachment[]): void {
  const sent = ensureSession().then((sessionId) =>
    host.call('sessions/send', { sessionId, text, attachments }),
  );
  sent.catch(() => {
    draftMessage(text);
    restoreAttached(attachments);
  });
  attempt(sent);
}

export async function stopAgent(): Promise<void> {
  const { sessionId } = useChat.getState();
  if (sessionId) await host.call('sessions/stop', { sessionId });
}

export function startChat(): void {
  onProjectOpened(() => {
    const sessionId = recall(projectKey('session'), z.string());
    if (sessionId) void openSession(sessionId);
    else switchTo();
  });
  host.on('sessions/deleted', ({ sessionId }) => sessionId === useChat.getState().sessionId && switchTo());
  follow('sessions/entry', ({ entries, draft }, { entry }) => ({
    entries: [...entries, entry],
    wasPrepended: false,
    draft: entry.message.role === 'assistant' ? [] : draft,
  }));
  follow('sessions/delta', ({ draft }, { kind: type, text }) => {
    const last = draft.at(-1);
    return {
      draft:
        last?.type === type ? draft.with(-1, { type, text: last.text + text }) : [...draft, { type, text }],
    };
  });
  follow('sessions/draft-dropped', () => ({ draft: [] }));
  follow('sessions/activity', ({ draft }, { activity }) => ({
    activity,
    draft: activity.status === 'idle' ? [] : draft,
  }));
}
