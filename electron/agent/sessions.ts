/** A project's sessions, and the turns that are running in them. */
import { LatheError } from '../../shared/errors.ts';
import type { SessionActivity, SessionInfo, TurnOutcome } from '../../shared/protocol/sessions.ts';
import { abbreviate } from '../../shared/text.ts';
import type { Attachment, NoticeMessage, ReplyBlock } from '../../shared/transcript.ts';
import type { SessionRecord } from '../store/sessions.ts';
import type { AgentDependencies } from './dependencies.ts';
import { startLiveTurn, type LiveTurn } from './live-turn.ts';
import { appendMessage, runTurn, type Turn } from './turn.ts';

export const UNTITLED = 'New session';
const TITLE_LENGTH = 60;
const COMPACT_COMMAND = /^\/compact(\s+|$)/;
const IDLE: SessionActivity = { status: 'idle', calls: [], queued: [] };

export interface Sessions {
  /** Throws when the project has no such session. */
  get(sessionId: string): SessionInfo;
  list(query?: string): SessionInfo[];
  /** Tells the faces how the session now stands. */
  announce(sessionId: string): SessionInfo;
  readLive(sessionId: string): { activity: SessionActivity; draft: ReplyBlock[] };
  /** Starts a turn, or steers the one that is running. */
  send(sessionId: string, text: string, attachments?: Attachment[]): void;
  /** Starts a turn that only summarises the earlier messages. */
  compact(sessionId: string, focus?: string): void;
  notify(sessionId: string, notice: Omit<NoticeMessage, 'role'>): void;
  /** Keeps any turn from starting, in any process, until `work` has ended. Throws if one is running. */
  whileIdle<Result>(sessionId: string, work: () => Promise<Result>): Promise<Result>;
  /** Resolves once the turn has ended. */
  stop(sessionId: string): Promise<void>;
  stopAll(): Promise<void>;
}

interface RunningTurn {
  live: LiveTurn;
  controller: AbortController;
  ended: Promise<void>;
}

/** Never throws: when even the store fails, the user still has to hear why the turn ended. */
async function runGuarded(turn: Turn, dependencies: AgentDependencies): Promise<TurnOutcome> {
  const { store, emit } = dependencies;
  function tell(notice: NoticeMessage): void {
    try {
      appendMessage(turn.sessionId, notice, dependencies);
    } catch {
      emit('app/notice', { level: notice.level, text: notice.text });
    }
  }
  try {
    const { gate, registry } = dependencies.findCheckout(turn.sessionId) ?? dependencies;
    const outcome = await runTurn(turn, { ...dependencies, gate, registry });
    if (outcome === 'stopped')
      tell({ role: 'notice', level: 'info', text: 'Stopped.', forModel: 'The user stopped your turn.' });
    // What was typed too late to steer this turn is kept for the next.
    for (const typed of turn.live.takeQueued())
      appendMessage(turn.sessionId, { role: 'user', ...typed }, dependencies);
    return outcome;
  } catch (error) {
    tell({ role: 'notice', level: 'error', text: store.explain(error) });
    return 'error';
  } finally {
    turn.live.endDraft();
  }
}

export function createSessions(projectId: string, dependencies: AgentDependencies): Sessions {
  const { store, emit } = dependencies;
  const running = new Map<string, RunningTurn>();
  const held = new Set<string>();
  const readActivity = (sessionId: string): SessionActivity =>
    running.get(sessionId)?.live.activity() ?? IDLE;

  function toInfo({ id, title, provider, model, createdAt, updatedAt }: SessionRecord): SessionInfo {
    const worktree = store.worktrees.get(id)?.branch;
    return { id, title, provider, model, createdAt, updatedAt, worktree, status: readActivity(id).status };
  }

  function get(sessionId: string): SessionInfo {
    const record = store.sessions.get(sessionId);
    if (record?.projectId === projectId) return toInfo(record);
    throw new LatheError(`This project has no session "${sessionId}". \`lathe sessions\` lists them.`, {
      code: 'no-session',
    });
  }

  function announce(sessionId: string): SessionInfo {
    const session = get(sessionId);
    emit('sessions/changed', { session });
    return session;
  }

  function endTurn(sessionId: string, outcome: TurnOutcome): void {
    running.delete(sessionId);
    try {
      store.sessions.release(sessionId);
      announce(sessionId);
    } catch (error) {
      emit('app/notice', { level: 'error', text: store.explain(error) });
    }
    emit('sessions/activity', { sessionId, activity: IDLE });
    emit('sessions/turn-ended', { sessionId, outcome });
  }

  function claim(sessionId: string): void {
    if (held.has(sessionId))
      throw new LatheError("This session's work is being merged or rewound. Finish that first.");
    if (running.has(sessionId)) throw new LatheError('This session is running. Wait for it, or stop it.');
    if (!store.sessions.claim(sessionId)) {
      throw new LatheError(
        'This session is running in another Lathe window or terminal. Wait for it, or start a new one.',
      );
    }
  }

  function startTurn(
    sessionId: string,
    {
      text,
      attachments,
      compaction,
    }: { text?: string; attachments?: Attachment[] } & Pick<Turn, 'compaction'>,
  ): void {
    const { title } = get(sessionId);
    claim(sessionId);
    if (text && title === UNTITLED)
      store.sessions.update(sessionId, { title: abbreviate(text, TITLE_LENGTH) });

    const live = startLiveTurn(sessionId, emit, () => announce(sessionId));
    const controller = new AbortController();
    if (text) live.enqueue({ text, attachments });
    const turn = runGuarded({ sessionId, live, signal: controller.signal, compaction }, dependencies);
    running.set(sessionId, { live, controller, ended: turn.then((outcome) => endTurn(sessionId, outcome)) });
    announce(sessionId);
  }

  function compact(sessionId: string, focus?: string): void {
    if (running.has(sessionId))
      throw new LatheError('Wait for this turn to end, or stop it, and then compact.');
    startTurn(sessionId, { compaction: { focus } });
  }

  function send(sessionId: string, text: string, attachments?: Attachment[]): void {
    const current = running.get(sessionId);
    if (COMPACT_COMMAND.test(text)) compact(sessionId, text.replace(COMPACT_COMMAND, ''));
    else if (current) current.live.enqueue({ text, attachments });
    else startTurn(sessionId, { text, attachments });
  }

  async function stop(sessionId: string): Promise<void> {
    const turn = running.get(sessionId);
    turn?.controller.abort();
    await turn?.ended;
  }

  return {
    get,
    announce,
    send,
    compact,
    stop,
    list: (query) => store.sessions.list(projectId, query).map(toInfo),
    readLive: (sessionId) => ({
      activity: readActivity(sessionId),
      draft: running.get(sessionId)?.live.draft() ?? [],
    }),
    notify(sessionId, notice) {
      if (store.sessions.get(sessionId))
        appendMessage(sessionId, { role: 'notice', ...notice }, dependencies);
    },
    async whileIdle(sessionId, work) {
      claim(get(sessionId).id);
      held.add(sessionId);
      try {
        return await work();
      } finally {
        held.delete(sessionId);
        store.sessions.release(sessionId);
        announce(sessionId);
      }
    },
    async stopAll() {
      await Promise.all([...running.keys()].map(stop));
    },
  };
}
