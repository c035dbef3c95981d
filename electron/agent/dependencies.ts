import type { Mode } from '../../shared/modes.ts';
import type { Emit } from '../../shared/protocol/index.ts';
import type { NoticeMessage } from '../../shared/transcript.ts';
import type { Settings } from '../config/settings.ts';
import type { Extensions } from '../extensions/extensions.ts';
import type { Caller, GateDependencies } from '../safety/gate/types.ts';
import type { Store } from '../store/store.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { ModelConnection } from './model-connection.ts';

export interface AgentDependencies {
  store: Store;
  emit: Emit;
  gate: GateDependencies;
  registry: ToolRegistry;
  /** The gate and the tools of a session that works in a worktree. */
  findCheckout(this: void, sessionId: string): Pick<AgentDependencies, 'gate' | 'registry'> | undefined;
  extensions(this: void): Promise<Extensions>;
  settings(this: void): Settings;
  /** Throws, saying how to set one up, when there is no key. `model` replaces the one that subagents have. */
  connect(this: void, role?: 'subagent', model?: string): Promise<ModelConnection>;
  mode(this: void, sessionId: string): Mode;
  approve: Caller['approve'];
  /** What is remembered that bears on a session's first request. */
  recall(this: void, request: string): NoticeMessage | undefined;
}
