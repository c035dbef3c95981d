/** A project's background commands. Each is known only to the session that started it. */
import { LatheError } from '../../shared/errors.ts';
import type { BackgroundProcess } from './background-command.ts';
import type { CommandSpec } from './spawn-command.ts';
import type { Terminals } from './terminals.ts';

export interface Job extends BackgroundProcess {
  id: number;
  command: string;
  sessionId?: string;
  /** Absent while it runs. */
  ending?: Awaited<BackgroundProcess['ended']>;
  /** Resolves once it has ended, and what it changed has been recorded. */
  settled: Promise<unknown>;
  /** What the gate had to say after the call had returned. */
  warnings: string[];
}

export interface BackgroundJobs {
  start(spec: CommandSpec, sessionId?: string): Promise<Job>;
  list(sessionId?: string): Job[];
  /** Throws, naming those that there are. */
  get(id: number, sessionId?: string): Job;
  /** Those of one session, or else all. */
  stopAll(sessionId?: string): Promise<void>;
}

const MAX_RUNNING = 10;
const MAX_ENDED = 30;

export function createBackgroundJobs(terminals: Terminals): BackgroundJobs {
  let jobs: Job[] = [];
  let lastId = 0;
  const list = (sessionId?: string): Job[] => jobs.filter((job) => job.sessionId === sessionId);

  return {
    list,
    async start(spec, sessionId) {
      if (jobs.filter((job) => !job.ending).length >= MAX_RUNNING)
        throw new LatheError(
          `${MAX_RUNNING} background commands are running already. End one with stop_command.`,
        );
      const { startInBackground } = await import('./background-command.ts');
      const started = await startInBackground(spec, terminals);
      const job: Job = {
        ...started,
        id: ++lastId,
        command: spec.command,
        sessionId,
        settled: started.ended.then((ending) => (job.ending = ending)),
        warnings: [],
      };
      const forgotten = jobs.filter(({ ending }) => ending).slice(0, -MAX_ENDED);
      jobs = [...jobs.filter((other) => !forgotten.includes(other)), job];
      return job;
    },
    get(id, sessionId) {
      const job = list(sessionId).find((candidate) => candidate.id === id);
      if (job) return job;
      const ids = list(sessionId).map((other) => other.id);
      throw new LatheError(
        `There is no background command ${id}. ${ids.length > 0 ? `The ids are: ${ids.join(', ')}.` : 'They end when Lathe does.'}`,
      );
    },
    async stopAll(sessionId) {
      const chosen = sessionId === undefined ? jobs : list(sessionId);
      for (const job of chosen) if (!job.ending) job.stop('user');
      await Promise.allSettled(chosen.map((job) => job.settled));
    },
  };
}
