/** One turn of the agent, for a script or a plain terminal. */
import { countDone, writeChecklist } from '../../shared/checklist.ts';
import { describeError } from '../../shared/errors.ts';
import type { Client } from '../../shared/protocol/index.ts';
import type { SessionUsage, TurnOutcome } from '../../shared/protocol/sessions.ts';
import { describeStep, textOf, type Message, type ToolMessage } from '../../shared/transcript.ts';
import { contextPercent, describeSpending } from '../../shared/usage.ts';
import { askYes } from './ask.ts';
import { findSession } from './find-session.ts';
import { neutralise, printJson, report, reportNotice } from './output.ts';
import { warnOfUntrusted } from './trust.ts';
import { withProject, type SettingFlags } from './with-project.ts';

const EXIT_CODES: Record<TurnOutcome, number> = { done: 0, error: 1, blocked: 1, limit: 2, stopped: 130 };

const LEVELS: Record<string, number> = { debug: 0, info: 1, warn: 2, warning: 2, error: 3 };

export interface RequestFlags extends SettingFlags {
  resume?: string;
  worktree?: boolean;
  json?: boolean;
}

function reportTool({ status, row, text, checklist }: ToolMessage): void {
  if (checklist) return report([`Plan · ${countDone(checklist)}`, ...writeChecklist(checklist)].join('\n  '));
  const line = [
    row.verb,
    row.subject,
    row.outcome && `· ${row.outcome}`,
    row.confinement && `(${row.confinement})`,
  ]
    .filter(Boolean)
    .join(' ');
  if (status === 'ok') report(`✓ ${line}`);
  else if (status === 'planned') report(`○ ${line}\n${text}`);
  else report(`✗ ${line}${row.outcome ? '' : `: ${text.split('\n')[0]}`}`, 'yellow');
}

function reportUsage(usage: SessionUsage): void {
  report(`Tokens: ${describeSpending(usage.turn)}. Context: ${contextPercent(usage)}%.`);
}

/** Streams the model's words to standard output. */
function streamText(client: Client): void {
  let isMidLine = false;
  function endLine(): void {
    if (isMidLine) process.stdout.write('\n');
    isMidLine = false;
  }
  client.on('sessions/delta', ({ kind, text }) => {
    if (kind !== 'text' || text === '') return;
    process.stdout.write(neutralise(text));
    isMidLine = !text.endsWith('\n');
  });
  client.on('sessions/entry', endLine);
  client.on('sessions/draft-dropped', endLine);
}

function summarise(
  sessionId: string | null,
  outcome: TurnOutcome,
  messages: readonly Message[],
  usage?: SessionUsage,
): object {
  const replies = messages.filter((message) => message.role === 'assistant');
  const results = messages.filter((message) => message.role === 'tool');
  const turn = usage?.turn;
  return {
    success: outcome === 'done',
    outcome,
    session_id: sessionId,
    text: replies.map(textOf).findLast(Boolean) ?? '',
    tool_calls: results.map(({ name, status, row }) => ({ name, status, subject: row.subject })),
    change_ids: [...new Set(results.flatMap((result) => result.changeId ?? []))],
    errors: messages.flatMap((message) =>
      message.role === 'notice' && message.level === 'error' ? message.text : [],
    ),
    usage: {
      input_tokens: turn?.inputTokens ?? 0,
      output_tokens: turn?.outputTokens ?? 0,
      cache_read_tokens: turn?.cacheReadTokens ?? 0,
      cache_write_tokens: turn?.cacheWriteTokens ?? 0,
      cost_usd: turn?.unpricedTokens === 0 ? (turn.cost ?? null) : null,
      context_tokens: usage?.context.usedTokens ?? null,
    },
  };
}

async function awaitTurn(client: Client, start: () => Promise<void>): Promise<TurnOutcome> {
  const ended = new Promise<TurnOutcome>((resolve) =>
    client.on('sessions/turn-ended', (event) => resolve(event.outcome)),
  );
  await start();
  return ended;
}

async function runTurn(
  text: string,
  flags: RequestFlags,
  client: Client,
  signal: AbortSignal,
): Promise<void> {
  const { id: sessionId, worktree } = flags.resume
    ? await findSession(client, flags.resume)
    : await client.call('sessions/create', { worktree: flags.worktree });
  await warnOfUntrusted(client);
  const messages: Message[] = [];
  if (!flags.json) streamText(client);
  const { entries } = await client.call('settings/list', {});
  const least = LEVELS[String(entries.find(({ key }) => key === 'logLevel')?.value)] ?? 0;
  const shows = (level: string): boolean => (LEVELS[level] ?? 0) >= least;
  let usage: SessionUsage | undefined;
  client.on('sessions/entry', ({ entry: { message } }) => {
    messages.push(message);
    if (message.role === 'tool' && shows(message.status === 'ok' ? 'info' : 'warn')) reportTool(message);
    if (message.role !== 'notice' || !message.text || !shows(message.level)) return;
    reportNotice(message);
    if (message.compaction?.summary) report(message.compaction.summary);
  });
  client.on(
    'sessions/activity',
    ({ activity }) => activity.note && shows('warn') && report(activity.note, 'yellow'),
  );
  client.on(
    'sessions/subagent-step',
    ({ subagent, step }) => shows('info') && report(`  ${subagent}: ${describeStep(step)}`),
  );
  client.on('sessions/usage-changed', (event) => {
    usage = event.usage;
    if (shows('debug')) reportUsage(usage);
  });
  if (signal.aborted) return void (process.exitCode = EXIT_CODES.stopped);
  signal.addEventListener('abort', () => void client.call('sessions/stop', { sessionId }));

  let outcome = await awaitTurn(client, () => client.call('sessions/send', { sessionId, text }));
  if (outcome === 'done' && (await client.call('modes/get', { sessionId })) === 'plan') {
    if (!flags.json && (await askYes('Carry out this plan?', signal)))
      outcome = await awaitTurn(client, () => client.call('modes/approve-plan', { sessionId, mode: 'ask' }));
    else report(`To carry it out: lathe --resume ${sessionId} "Go ahead"`);
  }
  if (flags.json) printJson(summarise(sessionId, outcome, messages, usage));
  else if (usage && shows('info') && !shows('debug')) reportUsage(usage);
  if (outcome !== 'done') report(`To go on: lathe --resume ${sessionId} "…"`);
  if (worktree) report(`It worked in a worktree. To review and merge: lathe worktrees merge ${sessionId}`);
  process.exitCode = EXIT_CODES[outcome];
}

export async function runRequest(text: string, flags: RequestFlags): Promise<void> {
  try {
    await withProject(flags, (client, signal) => runTurn(text, flags, client, signal));
  } catch (error) {
    // A script that reads the object gets one even when no turn began.
    const notice = { role: 'notice', level: 'error', text: describeError(error) } as const;
    if (flags.json) printJson(summarise(null, 'error', [notice]));
    throw error;
  }
}
