import { z } from 'zod';
import { call } from './define.ts';

export interface TerminalInfo {
  id: string;
  /** "bash · shop-api". */
  title: string;
  /** A background command of the agent's, and not one of the user's shells. */
  isAgent?: boolean;
}

const terminal = z.object({ terminalId: z.string() });
const size = { columns: z.int().min(1).max(2000), rows: z.int().min(1).max(2000) };

export const terminalCalls = {
  'terminals/list': call(z.object({})).returns<TerminalInfo[]>(),
  /** A login shell in `cwd`, by default the project. */
  'terminals/create': call(z.object({ ...size, cwd: z.string().optional() })).returns<TerminalInfo>(),
  /** Recent output, which includes every event up to `eventNumber`. Restarts flow control. */
  'terminals/attach': call(terminal).returns<{ backlog: string; eventNumber: number }>(),
  'terminals/write': call(terminal.extend({ data: z.string() })).returns(),
  'terminals/resize': call(terminal.extend(size)).returns(),
  /** The screen has drawn `length` more characters. The shell is paused while too many are outstanding. */
  'terminals/acknowledge': call(terminal.extend({ length: z.int().min(0) })).returns(),
  'terminals/close': call(terminal).returns(),
};

export interface TerminalEvents {
  /** The agent has started a background command. */
  'terminals/opened': { terminal: TerminalInfo };
  'terminals/data': { terminalId: string; data: string };
  'terminals/exited': { terminalId: string; exitCode: number };
}
