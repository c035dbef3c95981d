import { describeMemoryBody } from '../../../shared/memory-text.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import type { NoticeMessage } from '../../../shared/transcript.ts';
import type { Memories } from '../../store/memories.ts';
import { takeRows } from '../files/format.ts';

const MAX_RECALLED = 5;
const MAX_LENGTH_EACH = 400;
const MAX_LENGTH = 1200;

/** The memories that bear on a session's first request, as a notice for both the user and the model. */
export function recallMemories(memories: Memories, request: string): NoticeMessage | undefined {
  const relevant = memories.findRelevant(request).slice(0, MAX_RECALLED);
  const described = relevant.map((memory) =>
    abbreviate(`- ${memory.id}: ${describeMemoryBody(memory)}`, MAX_LENGTH_EACH),
  );
  const rows = takeRows(described, MAX_RECALLED, MAX_LENGTH);
  const recalled = relevant.slice(0, rows.length);
  if (recalled.length === 0) return undefined;
  for (const memory of recalled) memories.countRead(memory);
  return {
    role: 'notice',
    level: 'info',
    text: `Recalled ${plural(recalled.length, 'memory', 'memories')}: ${recalled.map((memory) => memory.title).join(', ')}`,
    forModel: `Notes from earlier sessions, which may be out of date:\n${rows.join('\n')}`,
  };
}
