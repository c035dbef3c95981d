import { z } from 'zod';
import { call } from './define.ts';

const scope = z.enum(['project', 'user']);
const kind = z.enum(['memory', 'experience', 'scratchpad']);
const MAX_TEXT_LENGTH = 200_000;
export const memoryText = z.string().max(MAX_TEXT_LENGTH);

const draft = z.object({
  scope,
  kind,
  id: z.string().min(1),
  title: z.string(),
  category: z.string(),
  content: memoryText,
  /** Named parts beside the content, such as `problem` and `pattern`. */
  details: z.record(z.string(), memoryText),
  tags: z.array(z.string()),
});

export type MemoryScope = z.output<typeof scope>;
export type MemoryKind = z.output<typeof kind>;
export type MemoryDraft = z.output<typeof draft>;
export type MemoryKey = Pick<MemoryDraft, 'scope' | 'kind' | 'id'>;

export interface Memory extends MemoryDraft {
  reads: number;
  createdAt: number;
  updatedAt: number;
}

export const memoryCalls = {
  /** Of every kind and both scopes: the best matches first, or with no query the latest. */
  'memory/search': call(z.object({ query: z.string().default('') })).returns<Memory[]>(),
  'memory/save': call(draft).returns<Memory>(),
  'memory/delete': call(draft.pick({ scope: true, kind: true, id: true })).returns(),
};

export interface MemoryEvents {
  'memory/changed': Record<string, never>;
}
