import type { Caller } from '../analysis/jobs/analysis.ts';
import { mayRead } from '../safety/rules/policy.ts';
import type { Project } from './services.ts';

/** What the user's rules hide stays out of a scan. */
export async function callerFor({ gate }: Project, signal: AbortSignal): Promise<Caller> {
  const policy = await gate.guard.loadPolicy();
  return { signal, files: { pending: new Map(), mayRead: (file) => mayRead(policy, file) } };
}
