import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { workerData } from 'piscina';
import { describeError, errorCode, LatheError } from '../../../shared/errors.ts';
import { openCache } from '../index/cache.ts';
import { createLibrary } from '../index/library.ts';
import { createProjectView } from '../index/project-view.ts';
import { helpWith, type SharedWork } from '../index/shared-work.ts';
import { startParser } from '../languages/grammars.ts';
import type { Job, JobContext } from './job.ts';
import type { JobMessage, JobReply, JobRequest, WorkerSettings } from './messages.ts';
import { JOBS, type JobName } from './registry.ts';

const PROGRESS_MILLISECONDS = 100;

const settings = workerData as WorkerSettings;

/** This file names its chunks by their hashes, so any change to the analysis gives a new cache. */
const build = createHash('sha256')
  .update(readFileSync(new URL(import.meta.url)))
  .digest('hex');
const library = createLibrary(openCache(settings.cacheFolder, build.slice(0, 16)));

function createContext({ view, milliseconds, cancelled, port }: JobRequest): JobContext {
  const deadline = Date.now() + milliseconds;
  const post = (message: JobMessage): void => port.postMessage(message);
  let lastReport = 0;
  const controls = {
    progress(message: string, done?: number, total?: number) {
      if (Date.now() - lastReport < PROGRESS_MILLISECONDS) return;
      lastReport = Date.now();
      post({ progress: { message, done, total } });
    },
    isOutOfTime: () => Date.now() > deadline,
    checkCancelled() {
      if (Atomics.load(cancelled, 0)) throw new LatheError('Cancelled.', { code: 'cancelled' });
    },
  };
  post({ started: true });
  const askForHelp = (help: SharedWork): void => post({ help });
  const files = view.files === '' ? [] : view.files.split('\0');
  return {
    ...controls,
    project: createProjectView({ ...view, files }, library, { ...controls, askForHelp }),
  };
}

export async function runJob(request: JobRequest): Promise<JobReply> {
  try {
    const context = createContext(request);
    const [job] = await Promise.all([JOBS[request.name as JobName](), startParser()]);
    return { output: await (job as Job<unknown>)(request.input, context) };
  } catch (error) {
    const stack = error instanceof Error ? error.stack : undefined;
    return { failure: { message: describeError(error), code: errorCode(error), stack } };
  } finally {
    library.endJob();
    request.port.close();
  }
}

export async function help(work: SharedWork): Promise<void> {
  await startParser();
  helpWith(work, library);
}
