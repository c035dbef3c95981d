import type { ChangeReviewer } from '../safety/gate/types.ts';
import type { Project } from './services.ts';

/** What looks at every change set before it is approved. */
export function listChangeReviewers(project: () => Project): ChangeReviewer[] {
  return [
    async (files, signal) => {
      const [{ callerFor }, { reviewSecurity }] = await Promise.all([
        import('./security.ts'),
        import('../tools/security/review.ts'),
      ]);
      return reviewSecurity(project().analysis, files, await callerFor(project(), signal));
    },
  ];
}
