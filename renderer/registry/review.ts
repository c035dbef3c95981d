import { AlwaysAllow } from '../safety/always-allow.tsx';
import type { ApprovalControl, ReviewAddon } from './types.ts';

/** Analyses of a change set that is waiting for review. */
export const REVIEW_ADDONS: readonly ReviewAddon[] = [
  async ({ files }, signal) =>
    (await import('../intel/complexity-review.tsx')).reviewComplexity(files, signal),
];

/** Beside Apply and Reject. */
export const APPROVAL_CONTROLS: readonly ApprovalControl[] = [{ id: 'always-allow', component: AlwaysAllow }];
