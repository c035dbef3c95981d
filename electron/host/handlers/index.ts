import { connectionCalls } from '../../../shared/protocol/connections.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import { extensionCalls } from '../../../shared/protocol/extensions.ts';
import type { calls, Client } from '../../../shared/protocol/index.ts';
import { repositoryCalls } from '../../../shared/protocol/repositories.ts';
import { reviewCalls } from '../../../shared/protocol/review.ts';
import { securityCalls } from '../../../shared/protocol/security.ts';
import { worktreeCalls } from '../../../shared/protocol/worktrees.ts';
import type { HostServices } from '../services.ts';
import { analysisHandlers } from './analysis.ts';
import { appHandlers } from './app.ts';
import { approvalHandlers } from './approvals.ts';
import { behaviourHandlers } from './behaviour.ts';
import { attachmentHandlers } from './attachments.ts';
import { changeHandlers } from './changes.ts';
import { diagnosticHandlers } from './diagnostics.ts';
import { fileHandlers } from './files.ts';
import { gitHandlers } from './git.ts';
import { loadLazily } from './lazy.ts';
import { memoryHandlers } from './memory.ts';
import { providerHandlers } from './providers.ts';
import { safetyHandlers } from './safety.ts';
import { servingHandlers } from './serving.ts';
import { sessionHandlers } from './sessions.ts';
import { settingHandlers } from './settings.ts';
import { terminalHandlers } from './terminals.ts';
import { toolHandlers } from './tools.ts';
import { workspaceHandlers } from './workspace.ts';

export function createHandlers(host: HostServices, call: Client['call']): Handlers<typeof calls> {
  return {
    ...analysisHandlers(host),
    ...appHandlers(host, call),
    ...approvalHandlers(host),
    ...behaviourHandlers(host),
    ...attachmentHandlers(host),
    ...changeHandlers(host),
    ...loadLazily(extensionCalls, async () => (await import('./extensions.ts')).answerExtensionCalls(host)),
    ...loadLazily(connectionCalls, async () =>
      (await import('./connections.ts')).answerConnectionCalls(host),
    ),
    ...diagnosticHandlers(host),
    ...fileHandlers(host),
    ...gitHandlers(host),
    ...memoryHandlers(host),
    ...providerHandlers(host),
    ...safetyHandlers(host),
    ...loadLazily(repositoryCalls, async () =>
      (await import('./repositories.ts')).answerRepositoryCalls(host),
    ),
    ...loadLazily(reviewCalls, async () => (await import('./reviews.ts')).answerReviewCalls(host)),
    ...loadLazily(securityCalls, async () => (await import('./security.ts')).answerSecurityCalls(host)),
    ...servingHandlers(host),
    ...sessionHandlers(host),
    ...settingHandlers(host),
    ...terminalHandlers(host),
    ...toolHandlers(host),
    ...workspaceHandlers(host),
    ...loadLazily(worktreeCalls, async () => (await import('./worktrees.ts')).answerWorktreeCalls(host)),
  };
}
