import type { Job } from './job.ts';

/** Every job there is. Each is loaded by the worker that first runs it. */
export const JOBS = {
  indexProject: async () => (await import('../index/index-job.ts')).indexProject,
} satisfies Record<string, () => Promise<Job>>;

export type JobName = keyof typeof JOBS;
type JobOf<Name extends JobName> = Awaited<ReturnType<(typeof JOBS)[Name]>>;
export type JobInput<Name extends JobName> = Parameters<JobOf<Name>>[0];
export type JobOutput<Name extends JobName> = Awaited<ReturnType<JobOf<Name>>>;
