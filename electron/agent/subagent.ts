/** Runs subagents: the same loop and gate as their parent's, with a history of their own that is never stored. */
import { readFile } from 'node:fs/promises';
import limitConcurrency from 'p-limit';
import type { TurnOutcome } from '../../shared/protocol/sessions.ts';
import { plural } from '../../shared/text.ts';
import {
  describeStep,
  textOf,
  type Message,
  type SubagentStep,
  type TranscriptEntry,
} from '../../shared/transcript.ts';
import { countTokens, formatTokens } from '../../shared/usage.ts';
import { installPath } from '../config/install.ts';
import type { ToolSchema } from '../contracts/provider.ts';
import type { SubagentRole, ToolResult, TurnControls } from '../contracts/tool.ts';
import { runCalls } from '../safety/gate/gate.ts';
import type { Caller } from '../safety/gate/types.ts';
import { toSchema, type ToolRegistry } from '../tools/registry.ts';
import { createReplier } from './context-window.ts';
import { openConversation } from './conversation.ts';
import type { AgentDependencies } from './dependencies.ts';
import { toToolMessage } from './history.ts';
import { startLiveTurn } from './live-turn.ts';
import { runLoop } from './loop.ts';
import { findSpentBudget } from './model-connection.ts';
import { listRequestTools, SESSION_TOOLS, unwrapCall } from './request-tools.ts';
import { buildSystemPrompt } from './system-prompt.ts';
import { createNarrowing, type Narrowing } from './turn-controls.ts';

const MAX_AT_ONCE = 4;
const MAX_LISTED_TOOLS = 20;
const SHOWN_STEPS = 4;
const LAST_STEP = 'This is your last step. Call no tools: report what you found, and what is left undone.';

export interface Parent {
  sessionId: string;
  caller: Caller;
  narrowing: Narrowing;
  /** A subagent needed an approval that nobody can give, which ends the parent's turn as well. */
  onBlocked(this: void): void;
}

async function listTools({ tools }: SubagentRole, registry: ToolRegistry): Promise<ToolSchema[]> {
  const names = [...new Set(tools?.map((entry) => entry.replace(/\(.*/s, '')))];
  if (!tools || names.length > MAX_LISTED_TOOLS || names.some((name) => name.includes('*')))
    return (await listRequestTools(registry)).filter(({ name }) => !SESSION_TOOLS.includes(name));
  const wanted = names.filter(
    (name) => !SESSION_TOOLS.includes(name) && !name.startsWith('!') && !names.includes(`!${name}`),
  );
  const found = await Promise.all(wanted.map((name) => registry.get(name).then(toSchema, () => [])));
  return found.flat();
}

/** Claude Code's sizes of model have no meaning at other providers, so they choose between the session's two. */
function connect(
  { model = 'haiku' }: SubagentRole,
  dependencies: AgentDependencies,
): ReturnType<AgentDependencies['connect']> {
  if (/^(inherit|main|sonnet|opus)$/i.test(model)) return dependencies.connect();
  return dependencies.connect('subagent', /^haiku$/i.test(model) ? undefined : model);
}

function writeReport(
  name: string,
  outcome: TurnOutcome,
  messages: Message[],
  steps: SubagentStep[],
): ToolResult {
  const replies = messages.filter((message) => message.role === 'assistant');
  const report = replies.map(textOf).findLast((text) => text.trim() !== '') ?? '';
  const tokens = replies.reduce((sum, { usage }) => sum + (usage ? countTokens(usage) : 0), 0);
  const cause = messages.findLast((message) =>
    outcome === 'blocked'
      ? message.role === 'tool' && message.status === 'denied'
      : message.role === 'notice',
  );
  const why =
    outcome === 'limit'
      ? 'It reached its limit of steps or spending.'
      : cause && 'text' in cause && cause.text;
  const ending = outcome !== 'done' && `[The subagent did not finish. ${why || ''}]`;
  const changed = steps.filter((step) => step.changeId).map(({ row }) => `${row.verb} ${row.subject}`);
  return {
    text: [
      report || 'It gave no report.',
      changed.length > 0 && `[Its changes: ${changed.join('; ')}]`,
      ending,
    ]
      .filter(Boolean)
      .join('\n'),
    data: { subagent: name, outcome, report, tokens },
    outcome: `${plural(steps.length, 'step')}, ${formatTokens(tokens)} tokens`,
    failed: outcome !== 'done',
    shows: { steps },
  };
}

async function runSubagent(
  role: SubagentRole,
  request: string,
  progress: (text: string) => void,
  { parent, dependencies }: { parent: Parent; dependencies: AgentDependencies },
): Promise<ToolResult> {
  const { store, gate, registry, settings, emit } = dependencies;
  const { sessionId } = parent;
  const { signal } = parent.caller;
  signal.throwIfAborted();
  progress('Starting');
  const base = `${role.prompt}\n\n${await readFile(installPath('resources', 'prompts', 'subagent.md'), 'utf8')}`;
  const [connection, system, tools] = await Promise.all([
    connect(role, dependencies),
    buildSystemPrompt(gate.workspace, { ...settings(), planningEnabled: false }, () => undefined, { base }),
    listTools(role, registry),
  ]);

  const entries: TranscriptEntry[] = [];
  const steps: SubagentStep[] = [];
  const append = (message: Message): void =>
    void entries.push({ id: entries.length + 1, createdAt: Date.now(), message });
  const show = (...running: string[]): void =>
    progress([...steps.map(describeStep), ...running].slice(-SHOWN_STEPS).join('\n'));
  const narrowing = createNarrowing(parent.narrowing);
  if (role.tools) narrowing.narrowTools(role.tools);
  const caller: Caller = {
    ...parent.caller,
    name: `subagent ${role.name}`,
    allowedTools: narrowing.allowedTools,
    turn: { narrowTools: narrowing.narrowTools },
    seenFiles: new Map(),
    approve: (question, abort) => parent.caller.approve({ ...question, from: role.name }, abort),
    onProgress: (_call, row) => show(`… ${row.verb} ${row.subject}`),
    onOutcome(outcome) {
      const step = { status: outcome.status, row: outcome.row, changeId: outcome.changeId };
      append(toToolMessage(outcome, dependencies.store));
      steps.push(step);
      emit('sessions/subagent-step', { sessionId, subagent: role.name, step });
      show();
    },
  };
  const parts = {
    connection,
    store,
    sessionId,
    signal,
    conversation: openConversation(
      { findCompaction: () => undefined, readSince: (_session, afterId) => entries.slice(afterId) },
      sessionId,
    ),
    preamble: { system, tools },
    live: startLiveTurn(
      sessionId,
      () => undefined,
      () => undefined,
    ),
  };

  const maxSteps = settings().maxIterationsPerTurn;
  let step = 0;
  append({ role: 'user', text: request });
  const outcome = await runLoop({
    maxSteps,
    signal,
    append,
    async steer() {
      if (++step === maxSteps && step > 1)
        append({ role: 'notice', level: 'info', text: '', forModel: LAST_STEP });
    },
    hasSteering: () => false,
    findSpentBudget: () => findSpentBudget(parts, settings()),
    reply: createReplier({ ...parts, notify: (notice) => append({ role: 'notice', ...notice }) }),
    async runCalls(calls) {
      const outcomes = await runCalls(calls.map(unwrapCall), caller, gate);
      return { blocked: outcomes.some(({ blocked }) => blocked) };
    },
  });
  signal.throwIfAborted();
  if (outcome === 'blocked') parent.onBlocked();
  return writeReport(
    role.name,
    outcome,
    entries.map(({ message }) => message),
    steps,
  );
}

export function createDelegator(
  parent: Parent,
  dependencies: AgentDependencies,
): NonNullable<TurnControls['delegate']> {
  const limit = limitConcurrency(MAX_AT_ONCE);
  return (role, request, progress) => {
    progress('Waiting for another subagent to finish');
    return limit(runSubagent, role, request, progress, { parent, dependencies });
  };
}
