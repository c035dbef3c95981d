import type { ToolStatus } from './transcript.ts';

/** What `lathe call`, MCP and the window get back from a tool. Scripts rely on these names. */
export interface Envelope<Result = Record<string, unknown>> {
  success: boolean;
  status: 'success' | Exclude<ToolStatus, 'ok'>;
  result: Result | null;
  metadata: {
    execution_time_ms: number;
    cached: boolean;
    warnings: string[];
    errors: string[];
    /** What to give `lathe undo`, when the call changed files. */
    change_id?: string;
  };
}
