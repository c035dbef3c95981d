import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Proposal, type Tool, type ToolResult } from '../../contracts/tool.ts';
import type { Environment } from '../../shell/environment.ts';
import { runCommand, type CommandResult } from '../../shell/run-command.ts';
import { assertFolder } from '../../shell/spawn-command.ts';

export interface CommandDependencies {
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
        'To keep one running, send its output to a file.]',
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

export function commandTools({ environment, keyVariables }: CommandDependencies): Tool[] {
  async function propose(text: string, cwd: string, timeout: number): Promise<Proposal> {
    assertFolder(cwd);
    return {
      kind: 'action',
      title: 'Run a command',
      detail: `In ${cwd}, for up to ${plural(timeout, 'second')}`,
      async apply({ signal, sessionId, launcher }) {
        const result = await runCommand({
          command: text,
          cwd,
          launcher,
          env: await environment(),
          keyVariables: keyVariables?.(),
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
      input: z.object({ command, working_directory: folder, timeout: seconds(30), outside_sandbox }),
      aliases: { cwd: 'working_directory' },
      touches: (input) => ({
        command: { text: input.command, cwd: input.working_directory, outsideSandbox: input.outside_sandbox },
      }),
      prepare: (input, { workspace }) =>
        propose(input.command, workspace.resolve(input.working_directory), input.timeout),
    }),
    defineTool({
      name: 'run_bash',
      twinOf: 'execute_command',
      verb: 'Run',
      description: DESCRIPTION,
      input: z.object({ command, cwd: folder, timeout: seconds(120), outside_sandbox }),
      aliases: { working_directory: 'cwd' },
      touches: (input) => ({
        command: { text: input.command, cwd: input.cwd, outsideSandbox: input.outside_sandbox },
      }),
      prepare: (input, { workspace }) => propose(input.command, workspace.resolve(input.cwd), input.timeout),
    }),
  ];
}
