/** What passes between the host and a face with no session, such as an MCP server. */
import type { ServingStatus } from '../../shared/protocol/serving.ts';
import type { Settings } from '../config/settings.ts';
import type { Tool } from '../contracts/tool.ts';
import type { AnsweredCall } from '../safety/gate/envelope.ts';
import type { RegisteredTool } from '../tools/registry.ts';

export interface OutsideCall {
  name: string;
  input: Record<string, unknown>;
  signal: AbortSignal;
  onProgress?(this: void, message: string): void;
  /** Stands in for the tool's own behaviour. The gate still judges the call. */
  wrap?(this: void, tool: Tool): Tool;
}

export interface ToolAccess {
  home: string;
  /** Undefined while no project is open. */
  root(this: void): string | undefined;
  settings(this: void): Settings;
  list(this: void): Promise<RegisteredTool[]>;
  /** For a caller that confirms changes with its own user. */
  callConfirmed(this: void, call: OutsideCall): Promise<AnsweredCall>;
}

/** Starts and stops the MCP servers, which lie in a layer above the host. */
export interface Serving {
  status(this: void): Promise<ServingStatus | null>;
  start(this: void): Promise<ServingStatus>;
  stop(this: void): Promise<void>;
  /** Stops them only if this process hosts them. */
  close(this: void): Promise<void>;
}
