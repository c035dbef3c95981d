/** Starting a command in the background, and the tools that follow it. */
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { abbreviate, plural } from '../../../shared/text.ts';
import {
  defineTool,
  type CommandNetwork,
  type Tool,
  type ToolContext,
  type ToolResult,
} from '../../contracts/tool.ts';
import type { BackgroundJobs, Job } from '../../shell/background-jobs.ts';
import type { CommandSpec } from '../../shell/spawn-command.ts';

/** Long enough for most commands that cannot start to say why. */
const FIRST_OUTPUT_MS = 1000;
const POLL_MS = 50;
const MAX_WAIT_SECONDS = 600;

const FOR_THE_USER =
  'For the user to open it, or for it to reach the internet, start it with outside_sandbox.';
const NETWORK_ADVICE: Record<CommandNetwork, string> = {
  host: "It has this machine's network, so the user can reach its ports, and so can commands that the user approves. Sandboxed commands that run unasked cannot.",
  shared: `It has a private localhost, shared with your other commands that run unasked: they can reach its ports. Commands that the user approves, fetch tools and the user's browser cannot. ${FOR_THE_USER}`,
  none: `It has no network, so nothing else can reach its ports. To test a server, start it and its client in one command. ${FOR_THE_USER}`,
};

const id = z.int().describe('From execute_command with background');

function describeState({ ending }: Job): string {
  if (!ending) return 'running';
  if (ending.stoppedBy) return ending.stoppedBy === 'user' ? 'stopped by the user' : 'stopped';
  return `exit ${ending.code}`;
}

function summarise({ id: number, command, ending }: Job): object {
  return { id: number, command, running: !ending, code: ending?.code ?? null };
}

function present(job: Job, advice: string[] = []): ToolResult {
  const output = job.output.take();
  const remarks = [...advice, ...job.warnings].map((remark) => `[${remark}]`);
  const { ending } = job;
  return {
    text: [
      `[Background command ${job.id}: ${describeState(job)}]`,
      output.trimEnd() || '(no new output)',
      ...remarks,
    ].join('\n'),
    data: { ...summarise(job), output, warnings: [...job.warnings] },
    outcome: ending ? describeState(job) : 'still running',
    failed: ending !== undefined && !ending.stoppedBy && ending.code !== 0,
  };
}

async function waitFor(job: Job, milliseconds: number, signal: AbortSignal, until?: string): Promise<void> {
  const deadline = Date.now() + milliseconds;
  const isOver = (): boolean => job.ending !== undefined || (!!until && job.output.peek().includes(until));
  while (!isOver() && !signal.aborted && Date.now() < deadline) await sleep(POLL_MS);
  if (job.ending) await job.settled;
}

export async function startJob(
  spec: CommandSpec,
  jobs: BackgroundJobs,
  context: ToolContext,
): Promise<ToolResult> {
  const { sessionId, signal, network = 'host', outlast } = context;
  signal.throwIfAborted();
  const job = await jobs.start(spec, sessionId);
  await waitFor(job, FIRST_OUTPUT_MS, signal);
  if (signal.aborted) {
    job.stop('user');
    await job.settled;
  }
  if (job.ending) {
    const isDetached = /(?<!&)&$/.test(spec.command.trimEnd());
    return present(job, isDetached ? ['It ended with its shell. Leave out the "&".'] : []);
  }
  job.settled = outlast?.(job.settled, (warning) => job.warnings.push(warning)) ?? job.settled;
  const result = present(job, [
    `It runs until it ends, you stop it, or Lathe closes. With call_tool: poll_command {id, wait?, until?} reads more, and stop_command {id} ends it; kill may not see it. ${NETWORK_ADVICE[network]}`,
  ]);
  return { ...result, outcome: `background command ${job.id}` };
}

export function backgroundTools(jobs: BackgroundJobs): Tool[] {
  return [
    defineTool({
      name: 'poll_command',
      verb: 'Poll',
      description:
        'Read the new output and the status of a background command (a job, server or process). Can wait for it.',
      input: z.object({
        id,
        wait: z
          .number()
          .min(0)
          .max(MAX_WAIT_SECONDS)
          .optional()
          .describe('Seconds to wait for its end: 0, or 30 with until'),
        until: z
          .string()
          .min(1)
          .max(1000)
          .optional()
          .describe('Stop waiting once the new output has this text'),
      }),
      touches: (input) => ({ subject: `command ${input.id}` }),
      async run({ id: number, until, wait = until ? 30 : 0 }, { sessionId, signal }) {
        const job = jobs.get(number, sessionId);
        await waitFor(job, wait * 1000, signal, until);
        return present(job);
      },
    }),
    defineTool({
      name: 'stop_command',
      verb: 'Stop',
      description: 'Stop (kill) a background command (a job, server or process) with all that it started.',
      input: z.object({ id }),
      touches: (input) => ({ subject: `command ${input.id}` }),
      async run(input, { sessionId }) {
        const job = jobs.get(input.id, sessionId);
        if (!job.ending) job.stop('agent');
        await job.settled;
        return { ...present(job), failed: false };
      },
    }),
    defineTool({
      name: 'list_commands',
      verb: 'List',
      description: "List this session's background commands (jobs, servers or processes).",
      input: z.object({}),
      touches: () => ({ subject: 'background commands' }),
      async run(_input, { sessionId }) {
        const own = jobs.list(sessionId);
        const lines = own.map((job) => `${job.id}: ${describeState(job)}: ${abbreviate(job.command, 200)}`);
        return {
          text: lines.join('\n') || 'There are no background commands.',
          data: { commands: own.map(summarise) },
          outcome: plural(own.length, 'command'),
        };
      },
    }),
  ];
}
