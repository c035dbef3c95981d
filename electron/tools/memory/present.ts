/** How the memory tools find, word and save a memory. */
import { LatheError } from '../../../shared/errors.ts';
import { describeMemoryBody, publishMemory } from '../../../shared/memory-text.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { Memory, MemoryDraft, MemoryKind, MemoryScope } from '../../../shared/protocol/memory.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { Proposal, ToolResult } from '../../contracts/tool.ts';
import type { Memories } from '../../store/memories.ts';

const EXCERPT_LENGTH = 240;

export function describeHeading({ id, title, category, tags: own, scope: where }: MemoryDraft): string {
  const marks = [category, ...own.map((tag) => `#${tag}`), where === 'user' && 'for every project'].filter(
    Boolean,
  );
  return `${id}${title === id ? '' : ` "${title}"`}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}

export function presentList(found: Memory[], count: number, field: string): ToolResult {
  const shown = found.slice(0, count);
  const rows = shown.map(
    (memory) => `${describeHeading(memory)}: ${abbreviate(describeMemoryBody(memory), EXCERPT_LENGTH)}`,
  );
  if (found.length > shown.length)
    rows.push(`[${found.length - shown.length} more. Narrow the search, or raise limit.]`);
  return {
    text: rows.join('\n') || 'Nothing was found.',
    data: { [field]: shown.map(publishMemory), count: shown.length, total: found.length },
    outcome: `${found.length} found`,
  };
}

/** Finds by id, else by title whatever its case. Throws with near matches. */
export function requireMemory(memories: Memories, kind: MemoryKind, id: string, where?: MemoryScope): Memory {
  const exact = memories.get({ kind, id, scope: where });
  if (exact) return exact;
  const all = memories.search({ kind, scope: where });
  const [titled, another] = all.filter((memory) => memory.title.toLowerCase() === id.toLowerCase());
  if (titled && !another) return titled;
  const hint = suggestNames(
    id,
    all.map((memory) => memory.id),
  );
  throw new LatheError(`There is no ${kind} "${id}".${hint}`, { code: 'not-found' });
}

export function readMemory(memories: Memories, memory: Memory): ToolResult {
  memories.countRead(memory);
  return {
    text: `${describeHeading(memory)}\n${describeMemoryBody(memory)}`,
    data: publishMemory({ ...memory, reads: memory.reads + 1 }),
  };
}

export function proposeSaving(memories: Memories, draft: MemoryDraft): Proposal {
  const replaces = memories.get(draft) !== undefined;
  return {
    kind: 'action',
    title: `${replaces ? 'Replace the' : 'Save a new'} ${draft.kind}`,
    detail: `${describeHeading(draft)}\n${describeMemoryBody(draft)}`,
    apply: async () => ({
      text: `${replaces ? 'Replaced' : 'Saved'} ${draft.id}.`,
      data: { ...publishMemory(memories.save(draft)), created: !replaces },
      outcome: replaces ? 'replaced' : 'saved',
    }),
  };
}
