/** Follows one session: prints what is finished, and keeps what is still under way for the live rows. */
import type { Mode } from '../../../shared/modes.ts';
import type { Client, EventName, Events } from '../../../shared/protocol/index.ts';
import type { SessionActivity, SessionUsage } from '../../../shared/protocol/sessions.ts';
import { textOf, type Attachment, type Message, type ToolMessage } from '../../../shared/transcript.ts';
import { paragraph, type Block } from './lines.ts';
import { renderMarkdown, splitSettled } from './markdown.ts';
import type { Screen } from './screen.ts';
import { showNotice, showToolResult, showUserText } from './transcript.ts';

export interface ChatState {
  /** Absent until the first message, so that looking in leaves no empty session behind. */
  sessionId?: string;
  mode: Mode;
  activity: SessionActivity;
  usage?: SessionUsage;
  /** The end of the reply being streamed, whose layout may still change. */
  unsettled: string;
  isThinking: boolean;
  /** When the running turn began. */
  startedAt?: number;
  /** What the running turn, or else the last, has changed. */
  changeIds: string[];
  lastMessage?: Message;
  lastResult?: ToolMessage;
}

export interface Chat {
  state: Readonly<ChatState>;
  /** Prints a block after an empty row. */
  show(this: void, block: Block): void;
  send(text: string, attachments?: Attachment[]): Promise<void>;
  stop(): Promise<void>;
  setMode(mode: Mode): Promise<void>;
  /** Stops the running turn, and goes to that session, or to a new one. */
  open(sessionId?: string): Promise<void>;
}

const IDLE: SessionActivity = { status: 'idle', calls: [], queued: [] };
const FRESH = {
  activity: IDLE,
  usage: undefined,
  unsettled: '',
  isThinking: false,
  changeIds: [],
  lastMessage: undefined,
  lastResult: undefined,
};

function createPrinter(state: ChatState, screen: Screen): Pick<Chat, 'show'> & Printer {
  let isAfterRow = false;
  let hasStreamed = false;
  function show(block: Block): void {
    isAfterRow = false;
    screen.print((width) => [[], ...block(width)]);
  }
  function showReply(text: string): void {
    if (text.trim() !== '') show((width) => renderMarkdown(text, width));
  }
  return {
    show,
    addText(text) {
      hasStreamed = true;
      state.unsettled += text.replaceAll('\r', '').replaceAll('\t', '    ');
      if (!text.includes('\n')) return;
      const [settled, rest] = splitSettled(state.unsettled);
      state.unsettled = rest;
      showReply(settled);
    },
    dropDraft() {
      if (hasStreamed) show(paragraph('The reply broke off, and starts again.', 'dim'));
      [state.unsettled, hasStreamed] = ['', false];
    },
    addMessage(message) {
      // The line that ends a turn says the same, in every mode.
      if (message.role === 'notice' && message.reviews) return;
      state.lastMessage = message;
      if (message.role === 'user') show(showUserText(message.text));
      else if (message.role === 'notice') {
        if (message.text) show(showNotice(message));
      } else if (message.role === 'assistant') {
        showReply(hasStreamed ? state.unsettled : textOf(message));
        [state.unsettled, state.isThinking, hasStreamed] = ['', false, false];
      } else {
        state.lastResult = message;
        (isAfterRow ? screen.print : show)(showToolResult(message));
        isAfterRow = true;
      }
    },
  };
}

interface Printer {
  addText(text: string): void;
  dropDraft(): void;
  addMessage(message: Message): void;
}

export function createChat(client: Client, screen: Screen): Chat {
  const state: ChatState = { ...FRESH, mode: 'ask' };
  const printer = createPrinter(state, screen);
  let isModeChosen = false;
  let creating: Promise<string> | undefined;

  function follow<Name extends EventName>(name: Name, listener: (event: Events[Name]) => void): void {
    client.on(name, (event) => {
      if (!('sessionId' in event) || event.sessionId !== state.sessionId) return;
      listener(event);
      screen.refresh();
    });
  }
  follow('sessions/entry', ({ entry }) => printer.addMessage(entry.message));
  follow('sessions/draft-dropped', () => printer.dropDraft());
  follow('sessions/usage-changed', ({ usage }) => (state.usage = usage));
  follow('changes/rewound', ({ sessionId }) => void readUsage(sessionId));
  follow('modes/changed', ({ mode }) => (state.mode = mode));
  follow('sessions/delta', ({ kind, text }) => {
    state.isThinking = kind === 'thinking';
    if (kind === 'text') printer.addText(text);
  });
  function setActivity(activity: SessionActivity): void {
    if (activity.status === 'idle') state.startedAt = undefined;
    else if (!state.startedAt) [state.startedAt, state.changeIds] = [Date.now(), []];
    state.activity = activity;
    screen.refresh();
  }
  follow('sessions/activity', ({ activity }) => setActivity(activity));
  client.on('sessions/changed', ({ session: { id, status } }) => {
    if (id === state.sessionId) setActivity({ ...state.activity, status });
  });
  follow('sessions/entry', ({ entry: { message } }) => {
    const calls = message.role === 'tool' ? [message, ...(message.steps ?? [])] : [];
    state.changeIds = [...new Set([...state.changeIds, ...calls.flatMap(({ changeId }) => changeId ?? [])])];
  });

  async function createSession(): Promise<string> {
    const { id: sessionId } = await client.call('sessions/create', {});
    state.sessionId = sessionId;
    await client.call('modes/set', { sessionId, mode: state.mode });
    return sessionId;
  }

  async function readUsage(sessionId: string): Promise<void> {
    state.usage = await client.call('sessions/usage', { sessionId }).catch(() => undefined);
    screen.refresh();
  }

  async function stop(): Promise<void> {
    if (state.sessionId) await client.call('sessions/stop', { sessionId: state.sessionId });
  }

  return {
    state,
    stop,
    show: printer.show,
    async send(text, attachments) {
      if (!state.sessionId) creating ??= createSession().finally(() => (creating = undefined));
      await client.call('sessions/send', {
        sessionId: (await creating) ?? state.sessionId ?? '',
        text,
        attachments,
      });
    },
    async setMode(mode) {
      [state.mode, isModeChosen] = [mode, true];
      screen.refresh();
      if (state.sessionId) await client.call('modes/set', { sessionId: state.sessionId, mode });
    },
    async open(sessionId) {
      await stop();
      Object.assign(state, FRESH, { sessionId });
      if (sessionId || !isModeChosen) state.mode = await client.call('modes/get', { sessionId });
      screen.refresh();
      if (!sessionId) return;
      const { session, entries, hasEarlier } = await client.call('sessions/open', { sessionId });
      printer.show(paragraph(`Resumed "${session.title}"${hasEarlier ? ', showing its end' : ''}.`, 'dim'));
      for (const { message } of entries) printer.addMessage(message);
      await readUsage(sessionId);
    },
  };
}
