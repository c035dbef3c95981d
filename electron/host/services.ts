import type { AppNotice } from '../../shared/protocol/app.ts';
import type { Sessions } from '../agent/sessions.ts';
import type { Analysis } from '../analysis/jobs/analysis.ts';
import type { ResolvedSettings, Settings, SettingsSources } from '../config/settings.ts';
import type { Tool } from '../contracts/tool.ts';
import type { Roots, Workspace } from '../contracts/workspace.ts';
import type { Extensions } from '../extensions/extensions.ts';
import type { ChangeLog } from '../safety/changes/change-log.ts';
import type { GateDependencies } from '../safety/gate/types.ts';
import type { BackgroundJobs } from '../shell/background-jobs.ts';
import type { Environment } from '../shell/environment.ts';
import type { Terminals } from '../shell/terminals.ts';
import type { Memories } from '../store/memories.ts';
import type { Store } from '../store/store.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { Approvals } from './approvals.ts';
import type { Checkouts } from './worktrees/checkouts.ts';
import type { Diagnostics } from './diagnostics.ts';
import type { EventLog } from './events.ts';
import type { Keys } from './models/keys.ts';
import type { ModelMemory } from './models/connect.ts';
import type { Modes } from './modes.ts';
import type { Connections } from './connections.ts';
import type { Serving, ToolAccess } from './outside-callers.ts';

export type Cleanup = () => void | Promise<void>;

/** What lives as long as the host. */
export interface AppServices extends SettingsSources {
  store: Store;
  events: EventLog;
  approvals: Approvals;
  keys: Keys;
  terminals: Terminals;
  modelMemory: ModelMemory;
  startNotices: AppNotice[];
  /** Real paths that belong to the workspace for this run only. */
  extraFolders: readonly string[];
  /** Those of a program that embeds Lathe, which may add to them at any time. */
  customTools: Tool[];
  /** Absent in a face that hosts no MCP servers. */
  loadServing?(this: void, access: ToolAccess): Promise<Serving>;
  /** The login shell's environment, read once. */
  shellEnvironment(this: void): Promise<Environment>;
  onClose(this: void, cleanup: Cleanup): void;
}

/** What lives as long as one project is open. */
export interface Project {
  id: string;
  workspace: Workspace;
  analysis: Analysis;
  registry: ToolRegistry;
  connections: Connections;
  diagnostics(this: void): Promise<Diagnostics>;
  gate: GateDependencies;
  changes: ChangeLog;
  sessions: Sessions;
  checkouts: Checkouts;
  extensions(this: void): Promise<Extensions>;
  jobs: BackgroundJobs;
  /** Read from disk each time, so that an edit to a settings file needs no restart. */
  settings(this: void): Settings;
  /** The settings with where each comes from. */
  resolveSettings(this: void): ResolvedSettings;
  mode: Modes['get'];
  setMode: Modes['set'];
  roots: Roots;
  memories: Memories;
  onClose(this: void, cleanup: Cleanup): void;
  close(): Promise<void>;
}

/** What protocol handlers are given. */
export interface HostServices extends AppServices {
  /** Throws, saying how to open one, when there is no project. */
  project(this: void): Project;
  currentProject(this: void): Project | undefined;
  openProject(this: void, folder: string): Promise<Project>;
  /** The open project's settings, or the user's alone when there is none. */
  settings(this: void): Settings;
}
