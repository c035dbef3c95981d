import type { Handlers } from '../../../shared/protocol/define.ts';
import type { diagnosticCalls } from '../../../shared/protocol/diagnostics.ts';
import type { HostServices } from '../services.ts';

export function diagnosticHandlers({ project }: HostServices): Handlers<typeof diagnosticCalls> {
  return {
    'diagnostics/compare': async ({ files }, signal) =>
      (await project().diagnostics()).compare(files, signal),
    async 'diagnostics/check'({ path, text }, signal) {
      const { diagnostics, workspace } = project();
      return (await diagnostics()).diagnose(workspace.resolve(path), text, signal);
    },
  };
}
