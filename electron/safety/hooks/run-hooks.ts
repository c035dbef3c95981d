/** Runs the user's hooks, with Codeagent's payloads, exit codes and timeouts. */
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import type { ListedHook } from '../../../shared/protocol/safety.ts';
import { abbreviate } from '../../../shared/text.ts';
import { findLoginShell, type Environment } from '../../shell/environment.ts';
import { runCommand } from '../../shell/run-command.ts';
import { quoteFolders, readPluginAnswer, toPluginPayload } from './plugin-hooks.ts';

const BLOCKS = 2;
const MAX_OUTPUT_BYTES = 64 * 1024;
const output = z.object({ context: z.string() });

export interface HookRun {
  hook: ListedHook;
  /** What the payload has beside the event, the time and the folder. */
  fields: { tool?: string } & Record<string, unknown>;
}

export interface HookSurroundings {
  root: string;
  env: Environment;
  keyVariables: readonly string[];
  signal?: AbortSignal;
}

export interface HookResult {
  /** Why the call must not go ahead. */
  block?: string;
  warning?: string;
  /** Joins the tool's result. */
  context?: string;
}

function readContext(text: string): string | undefined {
  try {
    return output.safeParse(JSON.parse(text)).data?.context;
  } catch {
    return undefined;
  }
}

async function runHook(
  { hook, fields }: HookRun,
  { root, env, keyVariables, signal }: HookSurroundings,
): Promise<HookResult> {
  const { event, command, timeout, pluginRoot } = hook;
  const name = `The ${event} hook \`${abbreviate(command, 80)}\``;
  try {
    const { code, ending, stdout, stderr } = await runCommand({
      command,
      cwd: root,
      env: { ...env, CODEAGENT_EVENT: event, CODEAGENT_TOOL: fields.tool ?? '' },
      keyVariables,
      shell: process.platform === 'win32' ? undefined : findLoginShell(env),
      input: JSON.stringify({ event, timestamp: new Date().toISOString(), cwd: root, ...fields }),
      ...(pluginRoot && {
        command: quoteFolders(command),
        env: { ...env, CLAUDE_PLUGIN_ROOT: pluginRoot, CLAUDE_PROJECT_DIR: root },
        shell: undefined,
        input: JSON.stringify(toPluginPayload(event, root, fields)),
      }),
      timeoutMs: timeout,
      maxOutputBytes: MAX_OUTPUT_BYTES,
      signal,
    });
    const said = stderr.text.trim();
    if (ending === 'aborted') return {};
    if (ending === 'timed-out') return { warning: `${name} timed out after ${timeout} ms.` };
    if (code === BLOCKS && event === 'PreToolUse') return { block: said || `${name} gave no reason` };
    if (code === BLOCKS && event === 'PostToolUse' && pluginRoot) return { context: said };
    if (code !== 0)
      return { warning: `${name} exited with ${code}${said ? `: ${abbreviate(said, 500)}` : '.'}` };
    if (pluginRoot) return readPluginAnswer(event, stdout.text);
    return event === 'PostToolUse' ? { context: readContext(stdout.text) } : {};
  } catch (error) {
    return { warning: `${name} did not run. ${describeError(error)}` };
  }
}

/** All at once. Never rejects. */
export function runHooks(runs: readonly HookRun[], surroundings: HookSurroundings): Promise<HookResult[]> {
  return Promise.all(runs.map((run) => runHook(run, surroundings)));
}
