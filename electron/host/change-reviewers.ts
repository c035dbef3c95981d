import type { ChangeReviewer, GateDependencies } from '../safety/gate/types.ts';
import { callerFor } from './analysis-caller.ts';
import type { Diagnostics } from './diagnostics.ts';
import type { AppServices, Project } from './services.ts';

/** What looks at every change set before it is approved. */
function listChangeReviewers(project: () => Project): ChangeReviewer[] {
  return [
    async (files, signal) => (await project().diagnostics()).reviewSyntax(files, signal),
    async (files, signal) => {
      const { reviewSecurity } = await import('../tools/security/review.ts');
      return reviewSecurity(project().analysis, files, await callerFor(project(), signal));
    },
  ];
}

export function listChangeChecks(project: () => Project): Pick<GateDependencies, 'reviewers' | 'checkEdits'> {
  return {
    reviewers: listChangeReviewers(project),
    checkEdits: async (files, signal) => (await project().diagnostics()).checkEdits(files, signal),
  };
}

export function loadDiagnostics(project: () => Project, app: AppServices): Project['diagnostics'] {
  let loading: Promise<Diagnostics> | undefined;
  return () =>
    (loading ??= import('./diagnostics.ts').then(({ createDiagnostics }) =>
      createDiagnostics(project(), app),
    ));
}
