/** What passes between the main process and a worker. */
import type { MessagePort } from 'node:worker_threads';
import type { AnalysisProgress } from '../../../shared/protocol/analysis.ts';
import type { SharedWork } from '../index/shared-work.ts';
import type { ViewDescription } from '../index/project-view.ts';

export interface WorkerSettings {
  cacheFolder: string;
}

export interface JobRequest {
  name: string;
  input: unknown;
  /** Its files are joined by NUL, since one long string is copied far faster than many short ones. */
  view: Omit<ViewDescription, 'files'> & { files: string };
  milliseconds: number;
  /** Its one element is set when the caller gives up. A busy worker reads no messages, but can read this. */
  cancelled: Int32Array;
  port: MessagePort;
}

export type Progress = AnalysisProgress;

export type JobMessage = { started: true } | { progress: Progress } | { help: SharedWork };

/** An error's class and code do not survive cloning, so failures travel as data. */
export type JobReply = { output: unknown } | { failure: { message: string; code?: string; stack?: string } };
