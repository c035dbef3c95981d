/** The main process's side of the analysis: it lists files and hands jobs to workers, and parses nothing. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { ViewOptions, ViewSources } from './describe-view.ts';
import type { Progress } from './messages.ts';
import type { Pool } from './pool.ts';
import type { JobInput, JobName, JobOutput } from './registry.ts';

const DEFAULT_SECONDS = 120;

/** A `ToolContext` is one. */
export interface Caller extends Omit<ViewSources, 'workspace'> {
  progress?(this: void, message: string): void;
}

export interface RunOptions extends ViewOptions {
  /** The job is told when this is spent, and its worker is replaced if it carries on regardless. */
  seconds?: number;
  /** For a caller that draws a bar. Others are told through `Caller.progress`. */
  onProgress?(this: void, progress: Progress): void;
}

export interface Analysis {
  run<Name extends JobName>(
    this: void,
    name: Name,
    input: JobInput<Name>,
    caller: Caller,
    options?: RunOptions,
  ): Promise<JobOutput<Name>>;
  close(this: void): Promise<void>;
}

function describeProgress({ message, done, total }: Progress): string {
  return done === undefined || total === undefined ? message : `${message} (${done} of ${total})`;
}

/** Starts nothing until the first job. */
export function createAnalysis(workspace: Workspace, home: string): Analysis {
  let starting: Promise<Pool> | undefined;
  let isClosed = false;

  async function run(
    name: string,
    input: unknown,
    caller: Caller,
    options: RunOptions = {},
  ): Promise<unknown> {
    if (isClosed) throw new LatheError('The project has been closed.', { code: 'no-project' });
    const { signal, files } = caller;
    const { seconds = DEFAULT_SECONDS, onProgress = (at) => caller.progress?.(describeProgress(at)) } =
      options;
    starting ??= import('./pool.ts').then(({ startPool }) =>
      startPool({ cacheFolder: path.join(home, 'cache') }),
    );
    const listing = import('./describe-view.ts').then(({ describeView }) =>
      describeView({ workspace, files, signal }, options),
    );
    const [pool, view] = await Promise.all([starting, listing]);
    signal.throwIfAborted();
    return pool.run({ name, input, view, milliseconds: seconds * 1000, signal, onProgress });
  }

  return {
    run: run as Analysis['run'],
    async close() {
      isClosed = true;
      await (await starting)?.close();
    },
  };
}
