/** One language server: started on first use, asked one thing at a time, and stopped when idle. */
import path from 'node:path';
import pLimit from 'p-limit';
import { describeError, LatheError } from '../../../shared/errors.ts';
import type { Diagnostic } from '../../../shared/protocol/diagnostics.ts';
import { abbreviate } from '../../../shared/text.ts';
import { waitAtMost } from '../../../shared/waiting.ts';
import { watchFolder } from '../../files/watch.ts';
import type { HelperProcess } from '../../shell/helper-process.ts';
import type { Checker } from './checker.ts';
import type { InstalledServer } from './installed.ts';
import { speakLsp } from './lsp.ts';
import { speakTsserver } from './tsserver.ts';

const PATIENCE_SECONDS = 30;
/** One that has not answered by then is stuck. One that has nothing to do only holds memory. */
const IDLE_MS = 10 * 60_000;
const RETRY_MS = 60_000;
const SETTINGS_FILE =
  /^(package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lock|pyproject\.toml|pyrightconfig\.json)$/;

export type Texts = ReadonlyMap<string, string>;
export type Errors = Map<string, Diagnostic[]>;

export interface RunningServer {
  /** The errors of each state of some files, in order. `changed` are files just written. */
  check(
    this: void,
    states: readonly Texts[],
    changed: readonly string[],
    signal: AbortSignal,
  ): Promise<Errors[]>;
  /** The next check starts it afresh, as after packages were installed. */
  markStale(this: void): void;
  close(this: void): Promise<void>;
}

interface Run {
  helper: HelperProcess;
  checker: Promise<Checker>;
  opened: Map<string, string>;
  /** On disk, since it was last told. */
  changed: Set<string>;
}

async function checkStates({ opened, changed, ...run }: Run, states: readonly Texts[]): Promise<Errors[]> {
  const checker = await run.checker;
  const news = [...changed];
  changed.clear();
  if (news.length > 0) await checker.noteChanged(news);
  const answers: Errors[] = [];
  for (const texts of states) {
    for (const [file, text] of texts) {
      if (opened.get(file) !== text) await (opened.has(file) ? checker.change : checker.open)(file, text);
      opened.set(file, text);
    }
    // Only now, since a server may unload a project that has no file open.
    for (const file of opened.keys()) if (!texts.has(file) && opened.delete(file)) await checker.close(file);
    const errors: Errors = new Map();
    for (const file of texts.keys()) errors.set(file, await checker.listErrors(file));
    answers.push(errors);
  }
  return answers;
}

export function runServer(server: InstalledServer, start: () => Promise<HelperProcess>): RunningServer {
  const inTurn = pLimit(1);
  let running: Promise<Run> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let failure: { error: LatheError; at: number } | undefined;
  let [isStale, isLate, isClosed] = [false, false, false];

  async function launch(): Promise<Run> {
    const helper = await start();
    const changed = new Set<string>();
    const watch = watchFolder(server.root, (files) => {
      isStale ||= files.length === 0 || files.some((file) => SETTINGS_FILE.test(path.basename(file)));
      for (const file of files) if (!file.split(path.sep).includes('.git')) changed.add(file);
    });
    void helper.ended.then(watch.stop);
    const checker =
      server.protocol === 'lsp' ? speakLsp(helper, server) : Promise.resolve(speakTsserver(helper));
    return { helper, checker, changed, opened: new Map() };
  }

  async function stop(): Promise<void> {
    const ending = running;
    running = undefined;
    clearTimeout(idle);
    await (await ending?.catch(() => undefined))?.helper.stop();
  }

  async function check(states: readonly Texts[], changed: readonly string[]): Promise<Errors[]> {
    if (isStale) await stop();
    isStale = false;
    if (isClosed) throw new LatheError('The project was closed.');
    if (failure && Date.now() - failure.at < RETRY_MS) throw failure.error;
    clearTimeout(idle);
    idle = setTimeout(() => void stop(), IDLE_MS).unref();
    const isNew = !running;
    try {
      const run = await (running ??= launch());
      for (const file of changed) run.changed.add(file);
      const ended = run.helper.ended.then((reason) => Promise.reject(new LatheError(reason)));
      return await Promise.race([checkStates(run, states), ended]);
    } catch (cause) {
      await stop();
      // It may have ended since it was last used.
      if (!isNew) return check(states, changed);
      failure = { error: new LatheError(abbreviate(describeError(cause), 300), { cause }), at: Date.now() };
      throw failure.error;
    }
  }

  return {
    async check(states, changed, signal) {
      if (isLate) throw new LatheError('It is still busy with an earlier check.');
      const checking = inTurn(() => {
        signal.throwIfAborted();
        return check(states, changed);
      }).finally(() => (isLate = false));
      const answers = await waitAtMost(checking, PATIENCE_SECONDS * 1000, signal);
      if (answers) return answers;
      isLate = true;
      throw new LatheError(`It did not answer in ${PATIENCE_SECONDS} s.`);
    },
    markStale: () => void (isStale = true),
    close() {
      isClosed = true;
      return stop();
    },
  };
}
