/** The terminal UI. It knows the host only through the protocol's client. */
import { describeError } from '../../../shared/errors.ts';
import type { Mode } from '../../../shared/modes.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { TurnOutcome } from '../../../shared/protocol/sessions.ts';
import { findSession } from '../find-session.ts';
import { report } from '../output.ts';
import { answerApprovals, offerPlan, offerTrust } from './approvals.ts';
import { createChat } from './chat.ts';
import { createComposer, type Composer } from './composer.ts';
import type { TerminalContext } from './context.ts';
import { summariseDiffs } from './diff.ts';
import { attachFile } from './dropped-file.ts';
import { loadHighlighter } from './highlight.ts';
import type { Key } from './keys.ts';
import { fold, paragraph, span, wrap } from './lines.ts';
import { SPINNER_MS, viewLiveRows, type Status } from './live-rows.ts';
import { createQuestions } from './questions.ts';
import { createScreen } from './screen.ts';
import { setUp, SLASH_COMMANDS } from './slash-commands.ts';
import { showNotice } from './transcript.ts';

interface App extends TerminalContext {
  composer: Composer;
  status: Status;
  /** Until this, the mode and the session are not settled, and what is typed waits. */
  welcomed?: Promise<void>;
  /** Lets work go on by itself, and shows its failure. */
  attempt(this: void, work: Promise<unknown>): void;
}

/** Yolo is left out, so that no slip of a key turns it on. */
const NEXT_MODE: Record<Mode, Mode> = { ask: 'review', review: 'plan', plan: 'ask', yolo: 'ask' };
const LEAVING_HINT = 'Ctrl+C again to leave';

async function submit(app: App, text: string, droppedFiles: string[]): Promise<void> {
  await app.welcomed;
  const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
  const command = SLASH_COMMANDS.find((entry) => entry.name === name || entry.aliases?.includes(name));
  if (command) await command.run(app, argument);
  else await app.chat.send(text, await Promise.all(droppedFiles.map((file) => attachFile(app.client, file))));
}

function suspend({ screen }: App): void {
  if (process.platform === 'win32') return;
  screen.stop();
  // To the whole job, as the terminal itself would. This returns when the shell resumes it.
  process.kill(0, 'SIGTSTP');
  screen.start();
}

function interrupt(app: App, wasWarned: boolean): void {
  const { chat, composer, questions } = app;
  if (chat.state.startedAt) app.attempt(chat.stop());
  else if (questions.current()) questions.current()?.onKey({ name: 'escape', text: '' });
  else if (!composer.isEmpty()) composer.discard();
  else if (wasWarned) app.quit();
  else app.status.hint = LEAVING_HINT;
}

function handleKey(app: App, key: Key): void {
  const { chat, composer, questions, screen, status } = app;
  const wasWarned = status.hint === LEAVING_HINT;
  const question = questions.current();
  const { lastResult, startedAt, mode } = chat.state;
  status.hint = undefined;
  screen.refresh();
  if (key.name === 'ctrl+c') interrupt(app, wasWarned);
  else if (key.name === 'ctrl+z') suspend(app);
  else if (key.name === 'ctrl+l') screen.repaint();
  else if (key.name === 'shift+tab') app.attempt(chat.setMode(NEXT_MODE[mode]));
  else if (key.name === 'ctrl+o' && lastResult) app.show((width) => fold([span(lastResult.text)], width));
  else if (question) question.onKey(key);
  else if (key.name === 'ctrl+d' && composer.isEmpty()) app.quit();
  else if (composer.onKey(key)) questions.noteTyping(!composer.isEmpty());
  else if (key.name === 'escape' && startedAt) app.attempt(chat.stop());
}

async function followUp(app: App, sessionId: string, outcome: TurnOutcome): Promise<void> {
  const { changeIds, mode, lastMessage } = app.chat.state;
  if (changeIds.length > 0) {
    const files = await app.client.call('changes/diff', { changeIds });
    app.say(`Changed ${summariseDiffs(files)}. /diff reviews, /undo takes back.`, 'dim');
  }
  if (outcome === 'done' && mode === 'plan' && lastMessage?.role === 'assistant')
    await offerPlan(app, sessionId);
}

async function countJobs({ client, status, screen }: App): Promise<void> {
  status.jobs = (await client.call('terminals/list', {})).length;
  screen.refresh();
}

function createApp(client: Client, quit: () => void): App {
  const screen = createScreen({
    view: (width, height) => viewLiveRows({ ...app, state: chat.state }, width, height),
    onKey: (key) => handleKey(app, key),
  });
  const chat = createChat(client, screen);
  const fail = (error: unknown): void => app.say(describeError(error), 'red');
  const app: App = {
    client,
    screen,
    chat,
    quit,
    status: { model: '', jobs: 0 },
    questions: createQuestions(screen.refresh),
    composer: createComposer(client, screen.refresh, (text, files) => app.attempt(submit(app, text, files))),
    show: chat.show,
    say: (text, ...styles) => chat.show(paragraph(text, ...styles)),
    attempt: (work) => void work.catch(fail),
  };
  answerApprovals(app, fail);
  client.on('app/notice', (notice) => app.show(showNotice(notice)));
  client.on('providers/changed', ({ model }) => (app.status.model = model));
  for (const name of ['terminals/opened', 'terminals/exited'] as const)
    client.on(name, () => app.attempt(countJobs(app)));
  client.on('sessions/turn-ended', ({ sessionId, outcome }) => {
    if (sessionId === chat.state.sessionId) app.attempt(followUp(app, sessionId, outcome));
  });
  return app;
}

async function welcome(app: App, sessionId?: string): Promise<void> {
  const { client, screen } = app;
  const [{ version }, workspace] = await Promise.all([
    client.call('app/info', {}),
    client.call('workspace/get', {}),
  ]);
  const title = [span('Lathe', 'bold', 'blue'), span(` ${version} · ${workspace?.roots[0]?.path}`, 'dim')];
  screen.print((width) => wrap(title, width));
  // Trust comes first, since the project's settings may name the provider and the mode.
  await offerTrust(app);
  const { ready, model } = await client.call('providers/status', {});
  app.status.model = model;
  if (!ready) {
    app.say('No model is connected yet. Choose a provider to begin.\n');
    await setUp(app);
  }
  if (sessionId) await loadHighlighter();
  await app.chat.open(sessionId);
}

/** Resolves when the user leaves, or `signal` aborts. */
export async function runTerminal(client: Client, signal: AbortSignal, resume?: string): Promise<void> {
  const resumed = resume === undefined ? undefined : await findSession(client, resume);
  let quit = (): void => {};
  const left = new Promise<void>((resolve) => (quit = resolve));
  signal.addEventListener('abort', quit);
  // A terminal that has gone away fails every read and write.
  process.stdin.on('end', quit).on('error', quit);
  const app = createApp(client, quit);
  const { chat, screen } = app;
  const spinner = setInterval(
    () => chat.state.startedAt && !app.questions.current() && screen.refresh(),
    SPINNER_MS,
  );
  try {
    screen.start();
    app.welcomed = welcome(app, resumed?.id);
    await Promise.race([app.welcomed, left]);
    app.attempt(loadHighlighter());
    await left;
    await chat.stop();
  } finally {
    clearInterval(spinner);
    screen.stop();
  }
  if (chat.state.sessionId && !signal.aborted) report(`\nTo go on: lathe --resume ${chat.state.sessionId}`);
}
