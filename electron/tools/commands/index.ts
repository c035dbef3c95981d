import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Proposal, type Tool, type ToolResult } from '../../contracts/tool.ts';
import type { BackgroundJobs } from '../../shell/background-jobs.ts';
import type { Environment } from '../../shell/environment.ts';
import { runCommand, type CommandResult } from '../../shell/run-command.ts';
import { assertFolder } from '../../shell/spawn-command.ts';
import { backgroundTools, startJob } from './background.ts';

export interface CommandDependencies {
  jobs: BackgroundJobs;
  /** From `createShellEnvironment`. */
  environment(this: void): Promise<Environment>;
  /** The variables that the user's settings name as keys, to hide beside the usual ones. */
  keyVariables?(this: void): readonly string[];
}

const MAX_TIMEOUT_SECONDS = 3600;
/** A script that calls the tool has no context window to spare, so it gets far more than a model does. */
const SCRIPT_OUTPUT_BYTES = 4 * 1024 * 1024;

const DESCRIPTION =
  'Run a Bash command and return its exit code and output. Each call is a fresh shell with no input, ' +
  'so nothing interactive works. Long output keeps its start and end.';

const command = z.string().regex(/\S/, 'The command is empty');
const folder = z.string().default('.').describe('Relative to the project');
const outside_sandbox = z.boolean().optional().describe('Only after the sandbox blocked it. Asks the user');
const background = z.boolean().optional().describe('For servers and long jobs: returns at once, no timeout');
const seconds = (fallback: number): z.ZodType<number> =>
  z.number().positive().max(MAX_TIMEOUT_SECONDS).default(fallback).describe('Seconds');

function describeEnding({ ending, code }: CommandResult, timeout: number): string {
  if (ending === 'exited') return `[exit ${code}]`;
  if (ending === 'aborted') return '[stopped by the user]';
  return `[timed out after ${plural(timeout, 'second')} and was stopped; pass a larger timeout if it needs longer]`;
}

function present(result: CommandResult, timeout: number): ToolResult {
  const { code, ending, stdout, stderr } = result;
  const errors = stderr.text.trimEnd();
  const lines = [
    describeEnding(result, timeout),
    stdout.text.trimEnd(),
    errors && `[stderr]\n${errors}`,
    result.leftRunning &&
      '[A background process was left with nowhere to write, and may stop when it next prints. ' +
        'To keep one running, pass background: true.]',
  ];
  return {
    text: lines.filter(Boolean).join('\n'),
    data: {
      code,
      stdout: stdout.text,
      stderr: stderr.text,
      timed_out: ending === 'timed-out',
      truncated: stdout.truncated || stderr.truncated,
    },
    outcome: { exited: `exit ${code}`, aborted: 'stopped', 'timed-out': 'timed out' }[ending],
    failed: code !== 0 || ending !== 'exited',
  };
}

export function commandTools({ environment, keyVariables, jobs }: CommandDependencies): Tool[] {
  async function propose(
    input: { command: string; timeout: number; background?: boolean },
    cwd: string,
  ): Promise<Proposal> {
    const { timeout } = input;
    assertFolder(cwd);
    return {
      kind: 'action',
      title: 'Run a command',
      detail: `In ${cwd}, ${input.background ? 'in the background' : `for up to ${plural(timeout, 'second')}`}`,
      async apply(context) {
        const { signal, sessionId, launcher, progress } = context;
        const spec = {
          command: input.command,
          cwd,
          launcher,
          env: await environment(),
          keyVariables: keyVariables?.(),
        };
        if (input.background) return startJob(spec, jobs, context);
        const result = await runCommand({
          ...spec,
          // Progress is not masked, so it goes only to the user's own chat, and never to an outside client.
          onOutput: sessionId === undefined ? undefined : progress,
          timeoutMs: timeout * 1000,
          maxOutputBytes: sessionId === undefined ? SCRIPT_OUTPUT_BYTES : undefined,
          signal,
        });
        return present(result, timeout);
      },
    };
  }

  return [
    defineTool({
      name: 'execute_command',
      verb: 'Run',
      description: DESCRIPTION,
      input: z.object({
        command,
        working_directory: folder,
        timeout: seconds(30),
        background,
        outside_sandbox,
      }),
      aliases: { cwd: 'working_directory' },
      touches: (input) => ({
        command: {
          text: input.command,
          cwd: input.working_directory,
          outsideSandbox: input.outside_sandbox,
          background: input.background,
        },
      }),
      prepare: (input, { workspace }) => propose(input, workspace.resolve(input.working_directory)),
    }),
    defineTool({
      name: 'run_bash',
      twinOf: 'execute_command',
      verb: 'Run',
      description: DESCRIPTION,
      input: z.object({ command, cwd: folder, timeout: seconds(120), background, outside_sandbox }),
      aliases: { working_directory: 'cwd' },
      touches: (input) => ({
        command: {
          text: input.command,
          cwd: input.cwd,
          outsideSandbox: input.outside_sandbox,
          background: input.background,
        },
      }),
      prepare: (input, { workspace }) => propose(input, workspace.resolve(input.cwd)),
    }),
    ...backgroundTools(jobs),
  ];
}
