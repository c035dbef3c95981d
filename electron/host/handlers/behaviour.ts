import type { behaviourCalls } from '../../../shared/protocol/behaviour.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';

import { projectOf } from '../worktrees/checkouts.ts';
import type { HostServices } from '../services.ts';

export function behaviourHandlers({ project }: HostServices): Handlers<typeof behaviourCalls> {
  return {
    'behaviour/changed': (input, signal) =>
      project().analysis.run('findChangedFunctions', input, { signal }, { standalone: true }),
    'behaviour/compare': ({ isPast, ...input }, signal) =>
      projectOf(project(), input.files).analysis.run(
        'compareBehaviour',
        input,
        { signal },
        isPast ? { standalone: true } : {},
      ),
  };
}
