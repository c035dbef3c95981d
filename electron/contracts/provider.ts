import type { ModelInfo } from '../../shared/protocol/providers.ts';
import type { AssistantMessage, Message } from '../../shared/transcript.ts';

export interface ToolSchema {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface ModelRequest {
  model: string;
  system: string;
  tools: readonly ToolSchema[];
  /** Every call in it has its result. */
  history: readonly Message[];
}

export interface ReplyObserver {
  delta(this: void, kind: 'text' | 'thinking', text: string): void;
  /** The request is about to be sent again, and the deltas so far are void. */
  retrying(this: void, note: string): void;
}

export interface ModelReply {
  message: AssistantMessage;
  /** Set when `message.stop` is `error`: the cause, and what the user can do. */
  failure?: string;
}

export interface Provider {
  /** Does not throw: an abort or a failure is a stop reason, and the text that arrived before it is kept. */
  reply(this: void, request: ModelRequest, observer: ReplyObserver, signal: AbortSignal): Promise<ModelReply>;
  listModels(this: void, signal: AbortSignal): Promise<ModelInfo[]>;
}
