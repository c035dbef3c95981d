import type { Difference } from './compare.ts';

export interface WorkerSetup {
  home: string;
  projectId: string;
}

export type Request =
  | { kind: 'begin'; checkpoint: number; roots: string[] }
  | { kind: 'finish'; checkpoint: number; maxBytes: number }
  | { kind: 'drop'; checkpoint: number };

/** One for each request, in order. */
export type Reply = { difference?: Difference } | { failure: string };
