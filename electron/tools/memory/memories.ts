import { z } from 'zod';
import { splitTags } from '../../../shared/memory-text.ts';
import { memoryText } from '../../../shared/protocol/memory.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import type { Memories } from '../../store/memories.ts';
import { keepFilled, limit, name, ownScope, scope, tags, toSlug } from './arguments.ts';
import { describeHeading, presentList, proposeSaving, readMemory, requireMemory } from './present.ts';

const byKey = { input: z.object({ key: name, scope: scope.optional() }), aliases: { id: 'key' } };

function defineWriters(memories: Memories): Tool[] {
  return [
    defineTool({
      name: 'memory_save',
      verb: 'Remember',
      description:
        'Save a fact or decision to memory for later sessions, replacing any with the same key. Give key, or a title from which one is made.',
      input: z
        .object({
          key: name.optional(),
          title: name.optional(),
          content: memoryText.min(1),
          category: z.string().trim().default('general'),
          tags,
          problem: memoryText.optional(),
          context: memoryText.optional(),
          pattern: memoryText.optional(),
          scope: ownScope,
        })
        .refine(({ key, title }) => key ?? title, '"key" is required'),
      aliases: { solution: 'content', id: 'key' },
      touches: ({ key, title }) => ({ subject: key ?? title }),
      async prepare({ key, title = key ?? '', problem, context, pattern, ...input }) {
        const category = input.category || 'general';
        return proposeSaving(memories, {
          ...input,
          kind: 'memory',
          id: key ?? `${category}:${toSlug(title)}`,
          title,
          category,
          details: keepFilled({ problem, context, pattern }),
          tags: splitTags(input.tags),
        });
      },
    }),
    defineTool({
      name: 'memory_delete',
      verb: 'Forget',
      description: 'Delete a memory.',
      ...byKey,
      touches: ({ key }) => ({ subject: key }),
      async prepare(input) {
        const memory = requireMemory(memories, 'memory', input.key, input.scope);
        return {
          kind: 'action',
          title: 'Delete a memory',
          detail: `${describeHeading(memory)}\n${memory.content}`,
          async apply() {
            memories.delete(memory);
            return {
              text: `Deleted ${memory.id}.`,
              data: { id: memory.id, key: memory.id },
              outcome: 'deleted',
            };
          },
        };
      },
    }),
  ];
}

function defineReaders(memories: Memories): Tool[] {
  const filter = z.string().default('');
  return [
    defineTool({
      name: 'memory_get',
      verb: 'Recall',
      description: 'Read one memory whole.',
      ...byKey,
      touches: ({ key }) => ({ subject: key }),
      async run(input) {
        return readMemory(memories, requireMemory(memories, 'memory', input.key, input.scope));
      },
    }),
    defineTool({
      name: 'memory_search',
      verb: 'Search memory',
      description: "Search the project's and the user's memories, best match first.",
      input: z.object({
        query: filter,
        category: filter,
        tag: filter,
        scope: scope.optional(),
        limit: limit(20),
      }),
      touches: ({ query }) => ({ subject: query }),
      run: async (input) =>
        presentList(memories.search({ ...input, kind: 'memory' }), input.limit, 'memories'),
    }),
    defineTool({
      name: 'memory_list',
      verb: 'List memory',
      description: 'List the memories by category.',
      input: z.object({ category: filter, scope: scope.optional(), limit: limit(50) }),
      touches: ({ category }) => ({ subject: category }),
      async run(input) {
        const found = memories.search({ ...input, kind: 'memory' });
        return presentList(
          found.sort((a, b) => a.category.localeCompare(b.category)),
          input.limit,
          'memories',
        );
      },
    }),
    defineTool({
      name: 'memory_categories',
      verb: 'List memory',
      description: 'Count the memories in each category.',
      input: z.object({}),
      touches: () => ({}),
      async run() {
        const counts = new Map<string, number>();
        for (const { category } of memories.search({ kind: 'memory' }))
          counts.set(category, (counts.get(category) ?? 0) + 1);
        const categories = [...counts]
          .map(([category, count]) => ({ category, count }))
          .sort((a, b) => b.count - a.count);
        const text = categories.map(({ category, count }) => `${category}: ${count}`).join('\n');
        return { text: text || 'There are no memories.', data: { categories } };
      },
    }),
    defineTool({
      name: 'memory_top_used',
      verb: 'List memory',
      description: 'List the memories that have been read most.',
      input: z.object({ limit: limit(10) }),
      touches: () => ({}),
      async run(input) {
        const found = memories.search({ kind: 'memory' });
        return presentList(
          found.sort((a, b) => b.reads - a.reads),
          input.limit,
          'memories',
        );
      },
    }),
  ];
}

export function defineMemoryTools(memories: Memories): Tool[] {
  return [...defineWriters(memories), ...defineReaders(memories)];
}
