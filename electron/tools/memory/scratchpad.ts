import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { type MemoryDraft, memoryText } from '../../../shared/protocol/memory.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import type { Memories } from '../../store/memories.ts';
import { name } from './arguments.ts';

const padName = name.default('default');

export function toScratchpad(id: string, content: string): MemoryDraft {
  return {
    scope: 'project',
    kind: 'scratchpad',
    id,
    title: id,
    category: '',
    content,
    details: {},
    tags: [],
  };
}

const readPad = (memories: Memories, id: string): string => memories.get(toScratchpad(id, ''))?.content ?? '';

function defineWriter(memories: Memories, how: 'write' | 'append', description: string): Tool {
  return defineTool({
    name: `scratchpad_${how}`,
    verb: 'Note',
    description,
    input: z.object({ content: memoryText, name: padName }),
    touches: (input) => ({ subject: input.name }),
    prepare: async (input) => ({
      kind: 'action',
      title: `${how === 'write' ? 'Replace' : 'Add to'} the scratchpad "${input.name}"`,
      detail: input.content,
      async apply() {
        const earlier = how === 'append' ? readPad(memories, input.name) : '';
        const content = earlier ? `${earlier}\n${input.content}` : input.content;
        if (!memoryText.safeParse(content).success) {
          throw new LatheError('The scratchpad is full. Shorten it with scratchpad_write.');
        }
        memories.save(toScratchpad(input.name, content));
        return {
          text: `The scratchpad holds ${plural(content.length, 'character')}.`,
          data: { name: input.name, length: content.length },
        };
      },
    }),
  });
}

export function defineScratchpadTools(memories: Memories): Tool[] {
  return [
    defineWriter(
      memories,
      'write',
      "Replace the text of the project's scratchpad, a place for working notes.",
    ),
    defineWriter(memories, 'append', "Add a line to the project's scratchpad."),
    defineTool({
      name: 'scratchpad_read',
      verb: 'Read notes',
      description: "Read the project's scratchpad.",
      input: z.object({ name: padName }),
      touches: (input) => ({ subject: input.name }),
      async run(input) {
        const content = readPad(memories, input.name);
        return { text: content || 'The scratchpad is empty.', data: { name: input.name, content } };
      },
    }),
  ];
}
