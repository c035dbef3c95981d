import { AlwaysAllow } from '../safety/always-allow.tsx';
import type { ApprovalControl, ReviewAddon } from './types.ts';

/** Analyses of a change set that is waiting for review. */
export const REVIEW_ADDONS: readonly ReviewAddon[] = [
  async (subject, signal) => (await import('../diagnostics/syntax-review.tsx')).reviewSyntax(subject, signal),
  async (subject, signal) =>
    (await import('../structural/structural-review.tsx')).reviewStructure(subject, signal),
  async (subject, signal) =>
    (await import('../intel/complexity-review.tsx')).reviewComplexity(subject, signal),
  async (subject, signal) => (await import('../security/change-review.tsx')).reviewSecurity(subject, signal),
  async (subject, signal) =>
    (await import('../behaviour/behaviour-review.tsx')).reviewBehaviour(subject, signal),
];

/** Beside Apply and Reject. */
export const APPROVAL_CONTROLS: readonly ApprovalControl[] = [{ id: 'always-allow', component: AlwaysAllow }];
