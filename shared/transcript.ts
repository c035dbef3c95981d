/** The provider-neutral messages of a session. They are stored as JSON, so fields may only be added. */

export interface Usage {
  /** Input tokens that were neither read from nor written to the cache. */
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** In US dollars. Absent when the model's price is not known. */
  cost?: number;
}

/** An image or a PDF. Its bytes are in the store's blobs. */
export interface Attachment {
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp' | 'application/pdf';
  hash: string;
  name?: string;
  /** A PDF's text, which is sent in its place where it cannot be. */
  text?: string;
  /** It is too long or too large to be sent itself. */
  isTextOnly?: boolean;
}

export interface ToolCall {
  type: 'call';
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Why the arguments cannot be used (cut off, or not JSON). Such a call is never run. */
  defect?: string;
}

export type ReplyBlock = { type: 'text'; text: string } | { type: 'thinking'; text: string } | ToolCall;

export type StopReason = 'end' | 'calls' | 'length' | 'paused' | 'refusal' | 'overflow' | 'aborted' | 'error';

export interface UserMessage {
  role: 'user';
  text: string;
  /** Sent to the model after the text, and not shown as the user's words: mentioned files, for one. */
  context?: string;
  attachments?: Attachment[];
}

export interface AssistantMessage {
  role: 'assistant';
  blocks: ReplyBlock[];
  stop: StopReason;
  provider: string;
  model: string;
  usage?: Usage;
  /** The provider's own blocks, verbatim, replayed only to that provider. Screens never receive them. */
  native?: unknown;
}

export type ToolStatus = 'ok' | 'error' | 'rejected' | 'denied' | 'planned' | 'cancelled';

export interface ChecklistItem {
  content: string;
  status: 'pending' | 'in_progress' | 'completed';
}

export type SubagentStep = Pick<ToolMessage, 'status' | 'row' | 'changeId'>;

/** What a screen shows of a result besides its row. The model is sent none of it. */
export interface ToolDisplay {
  /** The whole plan, which replaces any earlier one. */
  checklist?: ChecklistItem[];
  /** The calls that a subagent made. */
  steps?: SubagentStep[];
}

export interface ToolMessage extends ToolDisplay {
  role: 'tool';
  callId: string;
  name: string;
  status: ToolStatus;
  /** What the model reads. */
  text: string;
  /** The row in the chat: a verb ("Read"), what it acted on, and how it went ("48 lines"). */
  row: ToolRow;
  /** The recorded change that undoes this call. */
  changeId?: string;
  attachments?: Attachment[];
}

export interface ToolRow {
  verb: string;
  subject: string;
  outcome?: string;
  /** For a command that ran. */
  confinement?: 'sandboxed' | 'outside the sandbox' | 'no sandbox';
}

/** Lathe speaking. The user sees `text`; the model is sent `forModel`, or nothing when that is absent. */
export interface NoticeMessage {
  role: 'notice';
  level: 'info' | 'warning' | 'error';
  text: string;
  forModel?: string;
  /** The changes of a turn that went ahead unasked, to be reviewed as one. */
  reviews?: string[];
  compaction?: Compaction;
  /** The provider refused these in the messages before this one, which go without them from here on. */
  drops?: 'attachments' | 'thinking';
}

/** From here on the model reads `summary` in place of the earlier messages. The transcript keeps them all. */
export interface Compaction {
  summary: string;
  /** The first entry that is still sent. */
  keptFromId: number;
  /** Texts in the entries that were kept are cut to this many characters. */
  keptLength: number;
}

export type Message = UserMessage | AssistantMessage | ToolMessage | NoticeMessage;

export interface TranscriptEntry {
  /** Grows with each message of the store. */
  id: number;
  createdAt: number;
  message: Message;
}

/** `text`, followed by what can be said in words of attachments that are not sent. */
export function addAttachedText(
  text: string,
  attachments: readonly Pick<Attachment, 'name' | 'text'>[] = [],
): string {
  const texts = attachments.flatMap((one) =>
    one.text ? `<pdf name=${JSON.stringify(one.name ?? '')}>\n${one.text}\n</pdf>` : [],
  );
  return [text, ...texts].join('\n');
}

export function callsOf(message: AssistantMessage): ToolCall[] {
  return message.blocks.filter((block) => block.type === 'call');
}

export function describeStep({ status, row }: SubagentStep): string {
  const outcome = row.outcome ?? (status === 'ok' ? undefined : status);
  return [status === 'ok' ? '✓' : '✗', row.verb, row.subject, outcome && `· ${outcome}`]
    .filter(Boolean)
    .join(' ');
}

export function textOf(message: AssistantMessage): string {
  return message.blocks.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('');
}

/** What the model reads of a user's message or a notice; undefined for a notice that it is not sent. */
export function userTextOf(message: UserMessage | NoticeMessage): string | undefined {
  if (message.role === 'user')
    return message.context ? `${message.text}\n\n${message.context}` : message.text;
  return message.forModel && `<lathe-notice>${message.forModel}</lathe-notice>`;
}
