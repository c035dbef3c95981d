/** Copies a project's sessions from Codeagent's folder into the store. The files themselves are only read. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { Message, ReplyBlock, ToolCall } from '../../../shared/transcript.ts';
import { decodeText } from '../../files/text.ts';
import type { Store } from '../../store/store.ts';

const MAX_BYTES = 200 * 1024 * 1024;
const TITLE_LENGTH = 60;

const blockSchema = z.object({
  type: z.string(),
  text: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.record(z.string(), z.unknown()).catch({}),
  tool_use_id: z.string().default(''),
  content: z.unknown().optional(),
  is_error: z.boolean().optional(),
});
const time = z.coerce.date().transform(Number).optional().catch(undefined);
const sessionSchema = z.object({
  id: z.string().regex(/^[\w-]{1,64}$/),
  projectRoot: z.string(),
  provider: z.string().catch('anthropic'),
  model: z.string().catch(''),
  createdAt: time,
  updatedAt: time,
  messages: z.array(
    z.object({
      role: z.string(),
      content: z.preprocess(
        (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])),
        z.array(blockSchema),
      ),
    }),
  ),
});
type SavedSession = z.output<typeof sessionSchema>;
type Block = z.output<typeof blockSchema>;

function toReplyBlocks({ type, text, id, name, input }: Block): ReplyBlock[] {
  if (type === 'tool_use') return [{ type: 'call', id, name, input }];
  return type === 'text' && text.trim() ? [{ type: 'text', text }] : [];
}

function toUserMessages(block: Block, calls: readonly ToolCall[]): Message[] {
  if (block.type === 'text') return block.text.trim() ? [{ role: 'user', text: block.text }] : [];
  const call = calls.find(({ id }) => id === block.tool_use_id);
  if (block.type !== 'tool_result' || !call) return [];
  const subject = [call.input.command, call.input.query, call.input.path].find(
    (value) => typeof value === 'string',
  );
  const text = typeof block.content === 'string' ? block.content : JSON.stringify(block.content ?? '');
  return [
    {
      role: 'tool',
      callId: call.id,
      name: call.name,
      status: block.is_error ? 'error' : 'ok',
      text,
      row: { verb: call.name, subject: subject ?? '' },
    },
  ];
}

function toMessages({ messages, provider, model }: SavedSession): Message[] {
  let calls: ToolCall[] = [];
  return messages.flatMap(({ role, content }): Message[] => {
    if (role !== 'assistant') return content.flatMap((block) => toUserMessages(block, calls));
    const blocks = content.flatMap(toReplyBlocks);
    calls = blocks.filter((block) => block.type === 'call');
    return blocks.length > 0
      ? [{ role, blocks, stop: calls.length > 0 ? 'calls' : 'end', provider, model }]
      : [];
  });
}

function readSession(file: string): SavedSession {
  if (statSync(file).size > MAX_BYTES) throw new LatheError('It is over 200 MB.');
  const session = sessionSchema.safeParse(JSON.parse(decodeText(readFileSync(file)).text)).data;
  if (!session) throw new LatheError('It is not in the format of a session.');
  return session;
}

function storeSession(session: SavedSession, projectId: string, store: Store): void {
  const messages = toMessages(session);
  const first = messages.find((message) => message.role === 'user');
  if (!first || store.sessions.get(session.id)) return;
  const { id, provider, model, createdAt = Date.now(), updatedAt = createdAt } = session;
  store.sessions.create(projectId, { title: abbreviate(first.text, TITLE_LENGTH), provider, model }, id);
  for (const message of messages) store.messages.append(id, message);
  store.sessions.setTimes(id, createdAt, updatedAt);
}

/** Each version of a file is looked at once, even a faulty one. Returns the faults. */
export function importCodeagentSessions(
  folder: string,
  project: { id: string; root: string },
  store: Store,
): string[] {
  const faults: string[] = [];
  function importFile(file: string): void {
    let session: SavedSession;
    try {
      session = readSession(file);
    } catch (error) {
      return void faults.push(`Codeagent's session ${file} was not imported. ${describeError(error)}`);
    }
    if (existsSync(session.projectRoot) && realpathSync.native(session.projectRoot) === project.root)
      storeSession(session, project.id, store);
  }
  for (const name of readdirSync(folder).filter((each) => each.endsWith('.json'))) {
    const file = path.join(folder, name);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const version = `${stats.size} ${stats.mtimeMs}`;
    store.imports.once({ projectId: project.id, name: file, version }, () => importFile(file));
  }
  return faults;
}
