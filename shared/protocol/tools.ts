import { z } from 'zod';
import type { Envelope } from '../envelope.ts';
import { call } from './define.ts';

export interface ToolInfo {
  name: string;
  family: string;
  description: string;
  readOnly: boolean;
  inputSchema: Record<string, unknown>;
}

export const toolCalls = {
  /** `withOutside` adds those of outside MCP servers, which may have to start. */
  'tools/list': call(z.object({ withOutside: z.boolean().default(false) })).returns<ToolInfo[]>(),
  /** Runs one tool through the gate. One that changes something asks through `approvals/requested`. */
  'tools/call': call(
    z.object({ name: z.string(), input: z.record(z.string(), z.unknown()) }),
  ).returns<Envelope>(),
};
