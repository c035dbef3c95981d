import type { Tool } from '../../contracts/tool.ts';
import type { Memories } from '../../store/memories.ts';
import { defineExperienceTools } from './experiences.ts';
import { defineMemoryTools } from './memories.ts';
import { defineScratchpadTools } from './scratchpad.ts';

export function memoryTools(memories: Memories): Tool[] {
  return [defineMemoryTools, defineScratchpadTools, defineExperienceTools].flatMap((define) =>
    define(memories),
  );
}
