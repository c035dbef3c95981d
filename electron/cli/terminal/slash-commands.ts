import { LatheError } from '../../../shared/errors.ts';
import { MODE_LABELS, MODES } from '../../../shared/modes.ts';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import { contextPercent, describeSpending, formatTokens } from '../../../shared/usage.ts';
import { toPlainText } from '../../shell/agent-output.ts';
import { runSetup } from '../commands/setup.ts';
import { findSession } from '../find-session.ts';
import { formatTime } from '../output.ts';
import { offerTrust } from './approvals.ts';
import type { TerminalContext } from './context.ts';
import { fold, hang, paragraph, span, type Block } from './lines.ts';
import { redo, reviewTurn, rewind, undo } from './take-back.ts';

export interface SlashCommand {
  name: string;
  aliases?: string[];
  description: string;
  run(this: void, context: TerminalContext, argument: string): void | Promise<unknown>;
}

const KEYS: [string, string][] = [
  ['Enter', 'Send. While the agent works, this steers its next step'],
  ['Ctrl+J', 'New line; so are Alt+Enter, and \\ before Enter'],
  ['@', 'Attach a file. An image or a PDF can also be dropped here'],
  ['Up, Down', 'Earlier messages'],
  ['Shift+Tab', 'Switch mode'],
  ['Ctrl+O', "Show all of the last tool's result"],
  ['Ctrl+C', 'Stop the turn, as Esc does; clear the message; twice to leave'],
];
const JOB_LINES = 30;
const MODEL_LIST_TIMEOUT_MS = 4000;

function showPairs(pairs: readonly (readonly [string, string])[]): Block {
  const longest = Math.max(...pairs.map(([name]) => name.length));
  return (width) =>
    pairs.flatMap(([name, text]) => hang([span(name.padEnd(longest + 2), 'blue')], width, paragraph(text)));
}

function showHelp({ show }: TerminalContext): void {
  show(showPairs(SLASH_COMMANDS.map(({ name, description }) => [`/${name}`, description])));
  show(showPairs(KEYS));
}

async function showStatus({ client, chat: { state }, show }: TerminalContext): Promise<void> {
  const { sessionId, mode } = state;
  const [{ provider, model }, sandbox, workspace, usage] = await Promise.all([
    client.call('providers/status', {}),
    client.call('sandbox/status', {}),
    client.call('workspace/get', {}),
    sessionId ? client.call('sessions/usage', { sessionId }) : undefined,
  ]);
  const pairs: [string, string][] = [
    ['Project', workspace?.roots.map((root) => root.path).join('\n') ?? ''],
    ['Model', `${provider}, ${model}`],
    ['Mode', `${MODE_LABELS[mode].name}. ${MODE_LABELS[mode].summary}`],
    ['Sandbox', `${sandbox.kind ?? 'None'}. ${sandbox.detail}`],
    ['Session', sessionId ?? 'Starts with your first message'],
  ];
  if (usage) {
    const { usedTokens, limitTokens } = usage.context;
    pairs.push(
      [
        'Context',
        `${contextPercent(usage)}%, ${formatTokens(usedTokens)} of ${formatTokens(limitTokens)} tokens`,
      ],
      ['Last turn', describeSpending(usage.turn)],
      ['In all', describeSpending(usage.session)],
    );
  }
  show(showPairs(pairs));
}

async function chooseModel({ client, questions, say }: TerminalContext, name: string): Promise<void> {
  const status = await client.call('providers/status', {});
  const listModels = (provider: string): Promise<ModelInfo[]> =>
    client
      .call('providers/models', { provider }, AbortSignal.timeout(MODEL_LIST_TIMEOUT_MS))
      .catch(() => client.call('providers/known-models', { provider }));
  async function pick(): Promise<{ provider: string; model: string } | undefined> {
    const lists = status.providers
      .filter(({ ready }) => ready)
      .map(async ({ name: provider }) =>
        (await listModels(provider))
          .filter((model) => model.tools !== false)
          .map(({ id: model }) => {
            const isCurrent = provider === status.provider && model === status.model;
            const detail = isCurrent ? `${provider}, in use` : provider;
            return { value: { provider, model }, label: model, detail, isCurrent };
          }),
      );
    const choices = (await Promise.all(lists))
      .flat()
      .sort((a, b) => Number(b.isCurrent) - Number(a.isCurrent));
    if (choices.length === 0) throw new LatheError('No provider lists a model. /setup connects one.');
    return questions.choose('Model', choices);
  }
  const [first = '', second] = name.split(/\s+/);
  const named = status.providers.some((provider) => provider.name === first)
    ? { provider: first, model: second }
    : { provider: status.provider, model: first };
  const choice = name ? named : await pick();
  if (!choice) return;
  const { provider, model } = await client.call('providers/use', choice);
  say(`Using ${provider}, ${model}.`, 'dim');
}

async function chooseMode({ chat, questions }: TerminalContext, name: string): Promise<void> {
  const choices = MODES.map((value) => ({
    value,
    label: MODE_LABELS[value].name,
    detail: MODE_LABELS[value].summary,
  }));
  const mode = name ? MODES.find((candidate) => candidate === name) : await questions.choose('Mode', choices);
  if (name && !mode) throw new LatheError(`There is no mode "${name}". The modes are ${MODES.join(', ')}.`);
  if (mode) await chat.setMode(mode);
}

async function plan({ chat }: TerminalContext, request: string): Promise<void> {
  await chat.setMode(request || chat.state.mode !== 'plan' ? 'plan' : 'ask');
  if (request) await chat.send(request);
}

async function resume({ client, chat, questions }: TerminalContext, reference: string): Promise<void> {
  if (reference) return chat.open((await findSession(client, reference)).id);
  const sessions = await client.call('sessions/list', {});
  if (sessions.length === 0) throw new LatheError('This project has no sessions yet.');
  const choices = sessions.map(({ id, title, updatedAt }) => ({
    value: id,
    label: `${formatTime(updatedAt)}  ${title}`,
  }));
  const sessionId = await questions.choose('Session', choices);
  if (sessionId) await chat.open(sessionId);
}

async function showJob({ client, questions, show, say }: TerminalContext): Promise<void> {
  const jobs = await client.call('terminals/list', {});
  if (jobs.length === 0) return say('Nothing is running in the background.', 'dim');
  const choices = jobs.map((job) => ({ value: job, label: job.title }));
  const job = jobs.length === 1 ? jobs[0] : await questions.choose('Background command', choices);
  if (!job) return;
  const { backlog } = await client.call('terminals/attach', { terminalId: job.id });
  const latest = toPlainText(backlog).trimEnd().split('\n').slice(-JOB_LINES).join('\n');
  show((width) => fold([span(latest || 'It has printed nothing.')], width));
  const stops = await questions.choose(job.title, [
    { key: 'l', value: false, label: 'Leave it running' },
    { key: 's', value: true, label: 'Stop it' },
  ]);
  if (!stops) return;
  await client.call('terminals/close', { terminalId: job.id });
  say(`Stopped ${job.title}`, 'dim');
}

export async function setUp({ client, screen }: TerminalContext): Promise<void> {
  screen.stop();
  await runSetup(client).finally(screen.start);
}

export const SLASH_COMMANDS: readonly SlashCommand[] = [
  { name: 'help', description: 'List commands and keys', run: showHelp },
  {
    name: 'clear',
    aliases: ['new'],
    description: 'Start a new session',
    async run({ chat, screen, say }) {
      await chat.open();
      screen.clear();
      say('New session. /resume goes back to an earlier one.', 'dim');
    },
  },
  { name: 'resume', description: 'Go back to an earlier session', run: resume },
  { name: 'status', description: 'Show the model, sandbox, context and cost', run: showStatus },
  { name: 'model', description: 'Switch model', run: chooseModel },
  { name: 'mode', description: 'Choose what goes ahead without asking', run: chooseMode },
  { name: 'plan', description: 'Plan first, and change nothing until you approve', run: plan },
  { name: 'diff', description: "Review the last turn's changes, and revert hunks", run: reviewTurn },
  { name: 'undo', description: 'Take back the last change', run: undo },
  { name: 'redo', description: 'Apply an undone change again', run: redo },
  { name: 'rewind', description: 'Go back to before an earlier message', run: rewind },
  {
    name: 'compact',
    description: 'Summarise the earlier messages to make room',
    run: ({ client, chat: { state }, say }, focus) =>
      state.sessionId
        ? client.call('sessions/compact', { sessionId: state.sessionId, focus: focus || undefined })
        : say('There is nothing to summarise yet.', 'dim'),
  },
  { name: 'jobs', description: 'Look at a background command, or stop it', run: showJob },
  {
    name: 'trust',
    description: "Review this project's own settings",
    run: async (context) => (await offerTrust(context)) || context.say('Nothing waits for trust.', 'dim'),
  },
  { name: 'setup', description: 'Connect a provider', run: setUp },
  { name: 'quit', aliases: ['exit'], description: 'Leave', run: ({ quit }) => quit() },
];
