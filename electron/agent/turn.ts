/** Joins the loop to the store, a provider and the gate for one turn of a session. */
import type { TurnOutcome } from '../../shared/protocol/sessions.ts';
import type { Message, TranscriptEntry } from '../../shared/transcript.ts';
import type { TurnControls } from '../contracts/tool.ts';
import { runCalls } from '../safety/gate/gate.ts';
import type { Caller } from '../safety/gate/types.ts';
import type { Preamble } from '../store/sessions.ts';
import { storeAttached } from './attachments.ts';
import { compact, createReplier, measureContext, type WindowParts } from './context-window.ts';
import { openConversation } from './conversation.ts';
import type { AgentDependencies } from './dependencies.ts';
import { answerOrphans, toToolMessage } from './history.ts';
import type { LiveTurn } from './live-turn.ts';
import { runLoop } from './loop.ts';
import { readMentions } from './mentions.ts';
import { findSpentBudget } from './model-connection.ts';
import { announcePlanMode } from './plan-mode.ts';
import { listRequestTools, unwrapCall } from './request-tools.ts';
import { announceNewRoots, buildSystemPrompt } from './system-prompt.ts';
import { announceSkill, askQuestion, createNarrowing, invokeSkill } from './turn-controls.ts';

export interface Turn {
  sessionId: string;
  live: LiveTurn;
  signal: AbortSignal;
  /** The user asked for a summary, which comes before anything that is queued. */
  compaction?: { focus?: string };
}

/** Screens get a message without the provider's own blocks or the attached files. */
export function toScreenEntry(entry: TranscriptEntry): TranscriptEntry {
  const { message } = entry;
  if (message.role === 'assistant') return { ...entry, message: { ...message, native: undefined } };
  return message.role === 'user' ? { ...entry, message: { ...message, context: undefined } } : entry;
}

export function appendMessage(
  sessionId: string,
  message: Message,
  { store, emit }: Pick<AgentDependencies, 'store' | 'emit'>,
): void {
  emit('sessions/entry', { sessionId, entry: toScreenEntry(store.messages.append(sessionId, message)) });
}

async function ensurePreamble(sessionId: string, dependencies: AgentDependencies): Promise<Preamble> {
  const { store, gate, registry } = dependencies;
  const stored = store.sessions.getPreamble(sessionId);
  if (stored) return stored;
  const warn = (text: string): void =>
    appendMessage(sessionId, { role: 'notice', level: 'warning', text }, dependencies);
  const { describeExtensions } = await import('../extensions/prompt-index.ts');
  const index = await describeExtensions(await dependencies.extensions(), warn);
  const [system, tools] = await Promise.all([
    buildSystemPrompt(gate.workspace, dependencies.settings(), warn, { index }),
    listRequestTools(registry),
  ]);
  store.sessions.setPreamble(sessionId, { system, tools });
  return { system, tools };
}

/** `isBlocked` tells whether a subagent has needed an approval that nobody can give. */
function createCaller(
  { sessionId, live, signal }: Turn,
  dependencies: AgentDependencies,
): { caller: Caller; isBlocked(this: void): boolean } {
  const narrowing = createNarrowing();
  let isBlocked = false;
  const onBlocked = (): void => void (isBlocked = true);
  let delegator: Promise<NonNullable<TurnControls['delegate']>> | undefined;
  const caller: Caller = {
    sessionId,
    signal,
    mode: () => dependencies.mode(sessionId),
    seenFiles: dependencies.store.seenFiles(sessionId),
    approve: (request, abort) => live.waitFor(dependencies.approve(request, abort)),
    allowedTools: narrowing.allowedTools,
    turn: {
      narrowTools: narrowing.narrowTools,
      ask: (question, options) => askQuestion(caller, question, options),
      async delegate(...job) {
        delegator ??= import('./subagent.ts').then(({ createDelegator }) =>
          createDelegator({ sessionId, caller, narrowing, onBlocked }, dependencies),
        );
        return (await delegator)(...job);
      },
    },
  };
  return { caller, isBlocked: () => isBlocked };
}

export async function runTurn(turn: Turn, dependencies: AgentDependencies): Promise<TurnOutcome> {
  const { sessionId, live, signal, compaction } = turn;
  const { store, gate } = dependencies;
  const { caller, isBlocked } = createCaller(turn, dependencies);

  const conversation = openConversation(store.messages, sessionId);
  const append = (message: Message): void => appendMessage(sessionId, message, dependencies);

  async function steer(): Promise<void> {
    for (const { text, attachments } of live.takeQueued()) {
      const { context, attached } = await readMentions(text, gate.workspace, (calls) =>
        runCalls(calls, caller, gate),
      );
      const isFirst = !conversation.summary() && !conversation.history().some(({ role }) => role === 'user');
      const recalled = isFirst ? dependencies.recall(text) : undefined;
      append({ role: 'user', text, context, attachments: storeAttached(store, attached, attachments) });
      if (recalled) append(recalled);
      const skill = await invokeSkill(text, caller, dependencies);
      if (skill) append(announceSkill(skill));
    }
    const planning = announcePlanMode(conversation.entries(), caller.mode());
    if (planning) append(planning);
  }

  answerOrphans(conversation.entries().map((entry) => entry.message)).forEach(append);
  store.spending.startTurn(sessionId);
  if (!compaction) await steer();
  for (const { warning, context } of await gate.guard.startSession(sessionId)) {
    if (warning) append({ role: 'notice', level: 'warning', text: warning });
    if (context)
      append({ role: 'notice', level: 'info', text: '', forModel: `From a plugin's hook: ${context}` });
  }
  const [connection, preamble] = await Promise.all([
    dependencies.connect(),
    ensurePreamble(sessionId, dependencies),
  ]);
  store.sessions.update(sessionId, { provider: connection.providerName, model: connection.model });

  (await announceNewRoots(gate.workspace, preamble.system, conversation.history())).forEach(append);

  const notify: WindowParts['notify'] = (notice) => append({ role: 'notice', ...notice });
  const parts: WindowParts = { connection, store, sessionId, signal, conversation, preamble, live, notify };
  function announceUsage(): void {
    const context = measureContext(conversation, preamble, connection.profile());
    dependencies.emit('sessions/usage-changed', {
      sessionId,
      usage: { context, ...store.spending.read(sessionId) },
    });
  }

  if (compaction) {
    const result = await compact(parts, compaction);
    announceUsage();
    if (signal.aborted) return 'stopped';
    if (result === 'nothing') notify({ level: 'info', text: 'There is nothing to compact yet.' });
    if (live.activity().queued.length === 0) return result === 'failed' ? 'error' : 'done';
  }

  const watchedCaller: Caller = {
    ...caller,
    onProgress: (call, row, progress) => live.showCall({ callId: call.id, row, progress }),
    onOutcome(outcome) {
      append(toToolMessage(outcome, store));
      live.hideCall(outcome.call.id);
    },
  };
  return runLoop({
    maxSteps: dependencies.settings().maxIterationsPerTurn,
    signal,
    append,
    steer,
    hasSteering: () => live.activity().queued.length > 0,
    findSpentBudget: () => findSpentBudget(parts, dependencies.settings()),
    reply: createReplier(parts),
    async runCalls(calls) {
      announceUsage();
      const outcomes = await runCalls(calls.map(unwrapCall), watchedCaller, gate);
      return { blocked: isBlocked() || outcomes.some((outcome) => outcome.blocked) };
    },
  });
}
