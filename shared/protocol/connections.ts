/** The outside MCP servers that Lathe is a client of. */
import { z } from 'zod';
import { call } from './define.ts';

/** `idle`: it starts when it is next needed. `skipped`: it is turned off, or is Lathe's own. */
export type ConnectionState =
  | 'idle'
  | 'starting'
  | 'running'
  | 'failed'
  | 'needs-sign-in'
  | 'untrusted'
  | 'skipped';

export const STATE_LABELS: Record<ConnectionState, string> = {
  idle: 'Starts when needed',
  starting: 'Starting',
  running: 'Running',
  failed: 'Failed',
  'needs-sign-in': 'Needs sign-in',
  untrusted: 'Waits for trust',
  skipped: 'Skipped',
};

export interface Connection {
  name: string;
  /** The file that names it, or `settings`. */
  source: string;
  /** Its command or address, with variables as they were written. */
  target: string;
  state: ConnectionState;
  /** Why it failed or is skipped. */
  problem?: string;
  /** Absent until it has answered once. */
  tools?: { name: string; description: string }[];
  isSignedIn: boolean;
}

const named = z.object({ name: z.string().trim().min(1).max(100) });

export const connectionCalls = {
  /** With `start`, every server that may run is started first. */
  'connections/list': call(z.object({ start: z.boolean().default(false) })).returns<Connection[]>(),
  'connections/restart': call(named).returns(),
  /** To the user's settings. `server` is an entry as in `.mcp.json`. */
  'connections/add': call(named.extend({ server: z.record(z.string(), z.json()) })).returns(),
  'connections/remove': call(named).returns(),
  /** Ends once the user has signed in at the address that `connections/sign-in-at` gives. */
  'connections/sign-in': call(named).returns(),
  'connections/sign-out': call(named).returns(),
};

export interface ConnectionEvents {
  'connections/changed': Record<string, never>;
  'connections/sign-in-at': { name: string; url: string };
}
