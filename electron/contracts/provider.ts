import type { ModelInfo } from '../../shared/protocol/providers.ts';
import type { AssistantMessage, Message } from '../../shared/transcript.ts';

export interface ToolSchema {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** How a model is to be asked. */
export interface ModelProfile {
  /** The window that Lathe works within, which may be less than the model's. */
  contextTokens: number;
  /** Absent when the provider's own default is to apply. */
  outputTokens?: number;
  /** False only when the model is known to take no images. */
  vision: boolean;
  effort?: 'low' | 'medium' | 'high' | 'xhigh' | 'max';
}

export interface ModelRequest {
  model: string;
  profile: ModelProfile;
  system: string;
  tools: readonly ToolSchema[];
  /** Every call in it has its result. */
  history: readonly Message[];
  readAttachment(this: void, hash: string): Buffer;
}

export interface ReplyObserver {
  delta(this: void, kind: 'text' | 'thinking', text: string): void;
  /** The request is about to be sent again, and the deltas so far are void. */
  retrying(this: void, note: string): void;
}

/** A refusal that a changed request could get past. */
export type Obstacle =
  | { kind: 'overflow'; limitTokens?: number; excessTokens?: number }
  | { kind: 'attachments' | 'thinking' };

export interface ModelReply {
  message: AssistantMessage;
  /** Set when `message.stop` is `error`: the cause, and what the user can do. */
  failure?: string;
  obstacle?: Obstacle;
  /** What the user should know although the request went through, such as that images were left out. */
  warnings?: string[];
}

export interface Provider {
  /** Does not throw: an abort or a failure is a stop reason, and the text that arrived before it is kept. */
  reply(this: void, request: ModelRequest, observer: ReplyObserver, signal: AbortSignal): Promise<ModelReply>;
  listModels(this: void, signal: AbortSignal): Promise<ModelInfo[]>;
  /** Only where the list of models does not tell their limits. Undefined when it cannot be found out. */
  describeModel?(this: void, model: string): Promise<Partial<ModelInfo> | undefined>;
}
