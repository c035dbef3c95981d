/** Records of solved problems. */
import { z } from 'zod';
import { splitTags } from '../../../shared/memory-text.ts';
import { memoryText } from '../../../shared/protocol/memory.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import type { Memories } from '../../store/memories.ts';
import { keepFilled, limit, name, ownScope, scope, tags } from './arguments.ts';
import { presentList, proposeSaving, readMemory, requireMemory } from './present.ts';

export function defineExperienceTools(memories: Memories): Tool[] {
  return [
    defineTool({
      name: 'qa_experience_save',
      verb: 'Remember',
      description:
        'Record in memory a solved problem: what it was, the steps that mattered, the resolution and the pattern to reuse.',
      input: z.object({
        title: name,
        problem: memoryText,
        key_turns: memoryText,
        resolution: memoryText,
        pattern: memoryText,
        tags,
        scope: ownScope,
      }),
      touches: ({ title }) => ({ subject: title }),
      prepare: async ({ title, problem, key_turns, resolution, pattern, ...input }) =>
        proposeSaving(memories, {
          scope: input.scope,
          kind: 'experience',
          id: title,
          title,
          category: '',
          content: resolution,
          details: keepFilled({ problem, key_turns, pattern }),
          tags: splitTags(input.tags),
        }),
    }),
    defineTool({
      name: 'qa_experience_search',
      verb: 'Search memory',
      description: 'Search the records of solved problems, best match first.',
      input: z.object({
        query: z.string().default(''),
        tag: z.string().default(''),
        scope: scope.optional(),
        limit: limit(20),
      }),
      touches: ({ query }) => ({ subject: query }),
      run: async (input) =>
        presentList(memories.search({ ...input, kind: 'experience' }), input.limit, 'experiences'),
    }),
    defineTool({
      name: 'qa_experience_get',
      verb: 'Recall',
      description: 'Read the record of one solved problem.',
      input: z.object({ title: name, scope: scope.optional() }),
      aliases: { id: 'title' },
      touches: ({ title }) => ({ subject: title }),
      async run(input) {
        return readMemory(memories, requireMemory(memories, 'experience', input.title, input.scope));
      },
    }),
  ];
}
