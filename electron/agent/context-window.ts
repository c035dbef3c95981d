/** Asks the model for a session's next reply, and keeps the session within the model's window to do so. */
import type { SessionUsage } from '../../shared/protocol/sessions.ts';
import { plural } from '../../shared/text.ts';
import type { NoticeMessage } from '../../shared/transcript.ts';
import { formatTokens } from '../../shared/usage.ts';
import type { ModelProfile, ModelReply, Obstacle } from '../contracts/provider.ts';
import { estimateMessages, estimateRequest } from '../providers/tokens.ts';
import type { Preamble } from '../store/sessions.ts';
import type { CompactionResult } from './compaction.ts';
import type { Conversation } from './conversation.ts';
import type { LiveTurn } from './live-turn.ts';
import { askModel, type Asking } from './model-connection.ts';

const COMPACT_AT = 0.8;
/** As a share of the size at which compaction starts. */
const WARN_AT = 0.85;
const NEARLY_FULL = 'The context window is filling up';
/** With less room than this for the history, no summary would help. */
const MIN_ROOM = 600;
const MAX_RECOVERIES = 4;

const DROP_NOTICES = {
  attachments: 'The provider refused an image or a PDF, so the session goes on without its attachments.',
  thinking: "The provider refused the model's earlier thinking, so the session goes on without it.",
};

export interface WindowParts extends Asking {
  conversation: Conversation;
  preamble: Preamble;
  live: LiveTurn;
  notify(this: void, notice: Omit<NoticeMessage, 'role'>): void;
}

/** The size of request at which compaction starts. It leaves room for the reply. */
function findThreshold({ contextTokens, outputTokens = 0 }: ModelProfile): number {
  return Math.floor(
    Math.min(contextTokens * COMPACT_AT, Math.max(contextTokens - outputTokens, contextTokens / 2)),
  );
}

export function measureContext(
  conversation: Conversation,
  preamble: Preamble | undefined,
  profile: ModelProfile,
): SessionUsage['context'] {
  const usedTokens =
    conversation.entries().length === 0 ? 0 : conversation.measure(preamble ?? { system: '', tools: [] });
  return { usedTokens, limitTokens: profile.contextTokens, compactsAtTokens: findThreshold(profile) };
}

function findRoom({ connection, preamble }: WindowParts): number {
  return findThreshold(connection.profile()) - estimateRequest({ ...preamble, history: [] });
}

/** Tells the user of a summary or a failure. `room` is the most that the history may take afterwards. */
export async function compact(
  parts: WindowParts,
  { focus, room = findRoom(parts) }: { focus?: string; room?: number },
): Promise<CompactionResult['kind']> {
  const { conversation, connection, live, notify, signal } = parts;
  const { compactConversation } = await import('./compaction.ts');
  const observer = { delta: (): void => undefined, retrying: live.setNote };
  const result = await compactConversation({
    conversation,
    focus,
    room: Math.max(room, MIN_ROOM),
    pieceTokens: connection.profile().contextTokens / 2,
    ask(system, text) {
      live.setNote('Compacting: summarising the earlier messages');
      return askModel({ system, tools: [], history: [{ role: 'user', text }] }, observer, parts);
    },
  });
  live.setNote(undefined);
  if (result.kind === 'compacted') {
    const { compaction, summarised } = result;
    const deeds = [
      summarised > 0 && `summarised ${plural(summarised, 'earlier message')}`,
      compaction.keptLength < Number.MAX_SAFE_INTEGER &&
        'cut the middle out of the latest, which was too long',
    ];
    notify({
      level: 'info',
      text: `Compacted the context: ${deeds.filter(Boolean).join(', and ')}.`,
      compaction,
    });
  } else if (result.kind === 'failed' && !signal.aborted) {
    notify({
      level: 'warning',
      text: `The session could not be compacted, and is unchanged. ${result.reason}`,
    });
  }
  return result.kind;
}

function warnIfNearlyFull({ conversation, connection, notify }: WindowParts, used: number): void {
  const profile = connection.profile();
  if (used < findThreshold(profile) * WARN_AT) return;
  const latest = conversation
    .entries()
    .findLast(
      ({ message }) =>
        message.role === 'notice' && (message.compaction ?? message.text.startsWith(NEARLY_FULL)),
    )?.message;
  if (latest?.role === 'notice' && !latest.compaction) return;
  const [size, limit, threshold] = [used, profile.contextTokens, findThreshold(profile)].map(formatTokens);
  notify({
    level: 'warning',
    text: `${NEARLY_FULL}: ${size} of ${limit} tokens. Past ${threshold}, earlier messages are replaced by a summary; /compact does it now.`,
  });
}

/** Changes what the provider refused. False when the next request would be refused just the same. */
async function recover(parts: WindowParts, obstacle: Obstacle): Promise<boolean> {
  const { connection, conversation, preamble, notify } = parts;
  const history = conversation.history();
  if (obstacle.kind !== 'overflow') {
    if (
      obstacle.kind === 'thinking' &&
      !history.some((message) => message.role === 'assistant' && message.native)
    )
      return false;
    notify({ level: 'warning', text: DROP_NOTICES[obstacle.kind], drops: obstacle.kind });
    return true;
  }

  const [before, size] = [connection.profile(), estimateMessages(history)];
  if (obstacle.limitTokens) connection.narrowWindow(obstacle.limitTokens);
  const after = connection.profile();
  const freed = (before.outputTokens ?? 0) - (after.outputTokens ?? 0);
  if (findRoom(parts) < MIN_ROOM || (obstacle.excessTokens ?? 0) > freed + size * 2) return false;
  if (
    freed > 0 &&
    freed >= (obstacle.excessTokens ?? 0) &&
    conversation.measure(preamble) < findThreshold(after)
  )
    return true;
  // The estimate may be what was wrong, so the history has to shrink whatever the window is said to be.
  return (await compact(parts, { room: Math.min(findRoom(parts), size) })) === 'compacted';
}

export function createReplier(parts: WindowParts): () => Promise<ModelReply> {
  const { conversation, connection, preamble, live, notify, signal } = parts;
  const warned = new Set<string>();
  // After one failure it waits for the provider to refuse, instead of paying for another at every step.
  let mayCompact = true;

  async function makeRoom(): Promise<void> {
    const used = conversation.measure(preamble);
    if (!mayCompact || findRoom(parts) < MIN_ROOM) return;
    warnIfNearlyFull(parts, used);
    const last = conversation.history().findLast((message) => message.role === 'assistant');
    if (used >= findThreshold(connection.profile()) || last?.stop === 'overflow')
      mayCompact = (await compact(parts, {})) !== 'failed';
  }

  return async () => {
    await makeRoom();
    for (let recoveries = 0; ; recoveries++) {
      const reply = await askModel({ ...preamble, history: conversation.history() }, live, parts);
      live.endDraft();
      for (const text of reply.warnings?.filter((warning) => !warned.has(warning)) ?? []) {
        warned.add(text);
        notify({ level: 'warning', text });
      }
      const { obstacle, message, failure } = reply;
      if (!obstacle || message.blocks.length > 0) return reply;
      if (recoveries < MAX_RECOVERIES && (await recover(parts, obstacle))) continue;
      if (signal.aborted) return { message: { ...message, stop: 'aborted' } };
      return obstacle.kind === 'overflow'
        ? { message, failure: `${failure} Choose a model or a plan that takes more, or start a new session.` }
        : reply;
    }
  };
}
