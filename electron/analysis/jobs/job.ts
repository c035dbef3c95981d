import type { ProjectView } from '../index/project-view.ts';

/** What a job is given besides its input. */
export interface JobContext {
  project: ProjectView;
  progress(this: void, message: string, done?: number, total?: number): void;
  /** True once the budget is spent. The job should then return what it has, and say that it is partial. */
  isOutOfTime(this: void): boolean;
  /** Throws once the caller has given up. The project view calls it whenever it opens a file. */
  checkCancelled(this: void): void;
}

/** Runs in a worker, so its input and output are plain data. */
export type Job<Input = never, Output = unknown> = (input: Input, job: JobContext) => Output;
