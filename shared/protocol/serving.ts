/** Lathe's own MCP servers. */
import { z } from 'zod';
import { call } from './define.ts';

export const SERVER_PORTS = {
  'filesystem-command': 8001,
  'git-tools': 8002,
  'code-intel': 8003,
  'memory-store': 8004,
  'code-review': 8005,
  'multi-project': 8007,
  'code-scalpel': 8008,
};
export type ServerName = keyof typeof SERVER_PORTS;
export const SERVER_NAMES = Object.keys(SERVER_PORTS) as [ServerName, ...ServerName[]];

export interface ServerStatus {
  name: ServerName;
  url: string;
  calls: number;
  errors: number;
  cacheHits: number;
  clients: number;
}

export interface ServingStatus {
  pid: number;
  project: string;
  startedAt: number;
  readOnly: boolean;
  needsToken: boolean;
  servers: ServerStatus[];
}

const nothing = z.object({});

export const servingCalls = {
  /** Of the HTTP servers, whichever process hosts them. Null when they are not running. */
  'serving/status': call(nothing).returns<ServingStatus | null>(),
  /** Hosts them in this process, for whichever project is open. */
  'serving/start': call(nothing).returns<ServingStatus>(),
  'serving/stop': call(nothing).returns(),
};
