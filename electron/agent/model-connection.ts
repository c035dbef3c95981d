import type { ModelPrice } from '../../shared/protocol/providers.ts';
import type { Usage } from '../../shared/transcript.ts';
import { countTokens } from '../../shared/usage.ts';
import type { Settings } from '../config/settings.ts';
import type {
  ModelProfile,
  ModelReply,
  ModelRequest,
  Provider,
  ReplyObserver,
} from '../contracts/provider.ts';
import { computeCost } from '../providers/known-models.ts';
import { estimateMessages, estimateRequest } from '../providers/tokens.ts';
import type { Store } from '../store/store.ts';

export interface ModelConnection {
  provider: Provider;
  providerName: string;
  model: string;
  profile(this: void): ModelProfile;
  /** Takes up a window that the provider has stated, for as long as Lathe runs. */
  narrowWindow(this: void, contextTokens: number): void;
  price?: ModelPrice;
  /** Its replies come with their cost. */
  reportsCost: boolean;
}

export interface Asking {
  connection: ModelConnection;
  store: Store;
  /** The session that pays. */
  sessionId: string;
  signal: AbortSignal;
}

/** A provider that gave no count, as when a reply is stopped, has still used tokens. */
function settleUsage(request: ModelRequest, { message }: ModelReply, price?: ModelPrice): Usage | undefined {
  const isCounted = message.usage && countTokens(message.usage) > 0;
  if (!isCounted && message.blocks.length === 0) return undefined;
  const usage = (isCounted && message.usage) || {
    inputTokens: estimateRequest(request),
    outputTokens: estimateMessages([message]),
    cacheReadTokens: 0,
    cacheWriteTokens: 0,
  };
  return { ...usage, cost: usage.cost ?? (price && computeCost(usage, price)) };
}

/** One request, with what it used added to the session's spending. */
export async function askModel(
  prompt: Pick<ModelRequest, 'system' | 'tools' | 'history'>,
  observer: ReplyObserver,
  { connection, store, sessionId, signal }: Asking,
): Promise<ModelReply> {
  const { provider, model, profile, price } = connection;
  const request = {
    ...prompt,
    model,
    profile: profile(),
    readAttachment: (hash: string) => store.blobs.get(hash),
  };
  const reply = await provider.reply(request, observer, signal);
  const usage = settleUsage(request, reply, price);
  if (usage) store.spending.add(sessionId, usage);
  return { ...reply, message: { ...reply.message, usage } };
}

/** Why the session may not make another request, if it may not. */
export function findSpentBudget(
  { connection, store, sessionId }: Asking,
  settings: Settings,
): string | undefined {
  const { maxTokenBudgetPerSession: maxTokens, maxCostPerSession: maxCost } = settings;
  if (maxTokens === undefined && maxCost === undefined) return undefined;
  const { session } = store.spending.read(sessionId);
  const [tokens, cost] = [countTokens(session), session.cost ?? 0];
  const wayOut = 'Raise it, or start a new session.';
  if (maxTokens !== undefined && tokens >= maxTokens)
    return `This session has used ${tokens.toLocaleString('en-US')} tokens, and its budget is ${maxTokens.toLocaleString('en-US')} (maxTokenBudgetPerSession). ${wayOut}`;
  if (maxCost === undefined) return undefined;
  if (cost >= maxCost)
    return `This session has cost $${cost.toFixed(4)}, and its spend limit is $${maxCost} (maxCostPerSession). ${wayOut}`;
  return connection.price || connection.reportsCost
    ? undefined
    : `The spend limit (maxCostPerSession) cannot be kept, as the price of ${connection.model} is not known. Add it to the "prices" setting.`;
}
