/** The package's public API. This file ships as its declarations, so it imports nothing. */

export interface ToolDescription {
  name: string;
  family: string;
  description: string;
  readOnly: boolean;
  /** JSON Schema. */
  inputSchema: Record<string, unknown>;
}

export interface Envelope<Result = Record<string, unknown>> {
  success: boolean;
  status: string;
  result: Result | null;
  metadata: { execution_time_ms: number; cached: boolean; warnings: string[]; errors: string[] };
}

export interface CustomTool<Input = Record<string, unknown>> {
  name: string;
  description: string;
  /** JSON Schema for an object. Arguments are checked against it before `run`. */
  inputSchema?: Record<string, unknown>;
  /** Unless true, a call needs approval, and plan mode only describes it. */
  readOnly?: boolean;
  /** A string becomes `{text}`. A throw becomes an error in the envelope. */
  run(
    input: Input,
    context: { root: string; signal: AbortSignal },
  ): object | string | Promise<object | string>;
}

export interface LatheOptions {
  /** The project's folder. Default: the current one. */
  project?: string;
  /** In place of `LATHE_HOME`. */
  home?: string;
  /** Without it, a call that would ask is refused. */
  yolo?: boolean;
}

export interface Lathe {
  listTools(): Promise<ToolDescription[]>;
  /** Passes the same gate as every other call. A failure is in the envelope, not thrown. */
  callTool<Result = Record<string, unknown>>(
    name: string,
    input?: Record<string, unknown>,
    options?: { signal?: AbortSignal },
  ): Promise<Envelope<Result>>;
  /** Rejects if the name is taken. */
  registerTool<Input = Record<string, unknown>>(tool: CustomTool<Input>): Promise<void>;
  /** Serves every tool, registered ones included, over MCP on standard input and output until the client leaves. */
  serveStdio(): Promise<void>;
  close(): Promise<void>;
}

export function openLathe(options?: LatheOptions): Promise<Lathe>;
