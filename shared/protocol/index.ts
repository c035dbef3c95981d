/** The one protocol between the host and every face: a table of calls, and numbered events. */
import type { z } from 'zod';
import { analysisCalls, type AnalysisEvents } from './analysis.ts';
import { appCalls, type AppEvents } from './app.ts';
import { approvalCalls, type ApprovalEvents } from './approvals.ts';
import { behaviourCalls } from './behaviour.ts';
import { attachmentCalls } from './attachments.ts';
import { changeCalls, type ChangeEvents } from './changes.ts';
import { connectionCalls, type ConnectionEvents } from './connections.ts';
import type { ResultOf } from './define.ts';
import { diagnosticCalls } from './diagnostics.ts';
import { extensionCalls, type ExtensionEvents } from './extensions.ts';
import { fileCalls, type FileEvents } from './files.ts';
import { gitCalls, type GitEvents } from './git.ts';
import { memoryCalls, type MemoryEvents } from './memory.ts';
import { providerCalls, type ProviderEvents } from './providers.ts';
import { safetyCalls, type SafetyEvents } from './safety.ts';
import { repositoryCalls } from './repositories.ts';
import { reviewCalls } from './review.ts';
import { securityCalls } from './security.ts';
import { servingCalls } from './serving.ts';
import { sessionCalls, type SessionEvents } from './sessions.ts';
import { settingCalls, type SettingEvents } from './settings.ts';
import { terminalCalls, type TerminalEvents } from './terminals.ts';
import { toolCalls } from './tools.ts';
import { workspaceCalls, type WorkspaceEvents } from './workspace.ts';
import { worktreeCalls } from './worktrees.ts';

export const calls = {
  ...analysisCalls,
  ...appCalls,
  ...approvalCalls,
  ...behaviourCalls,
  ...attachmentCalls,
  ...changeCalls,
  ...extensionCalls,
  ...connectionCalls,
  ...diagnosticCalls,
  ...fileCalls,
  ...gitCalls,
  ...memoryCalls,
  ...providerCalls,
  ...safetyCalls,
  ...repositoryCalls,
  ...reviewCalls,
  ...securityCalls,
  ...servingCalls,
  ...sessionCalls,
  ...settingCalls,
  ...terminalCalls,
  ...toolCalls,
  ...workspaceCalls,
  ...worktreeCalls,
};

export type Events = AnalysisEvents &
  AppEvents &
  ApprovalEvents &
  ChangeEvents &
  ExtensionEvents &
  ConnectionEvents &
  FileEvents &
  GitEvents &
  MemoryEvents &
  ProviderEvents &
  SafetyEvents &
  SessionEvents &
  SettingEvents &
  TerminalEvents &
  WorkspaceEvents;

export type Method = keyof typeof calls;
export type Params<Name extends Method> = z.input<(typeof calls)[Name]['params']>;
export type Result<Name extends Method> = ResultOf<(typeof calls)[Name]>;

export type EventName = keyof Events;
export type NumberedEvent = {
  [Name in EventName]: { number: number; name: Name; payload: Events[Name] };
}[EventName];

export type Emit = <Name extends EventName>(name: Name, payload: Events[Name]) => void;

/** What a face holds, whatever the transport. A failed call rejects with a `LatheError`. */
export interface Client {
  call<Name extends Method>(
    this: void,
    method: Name,
    params: Params<Name>,
    signal?: AbortSignal,
  ): Promise<Result<Name>>;
  /** Returns the function that stops listening. */
  on<Name extends EventName>(
    this: void,
    name: Name,
    listener: (payload: Events[Name], number: number) => void,
  ): () => void;
}
