import type { Handlers } from '../../../shared/protocol/define.ts';
import type { memoryCalls } from '../../../shared/protocol/memory.ts';
import type { HostServices } from '../services.ts';

export function memoryHandlers({ project }: HostServices): Handlers<typeof memoryCalls> {
  return {
    'memory/search': ({ query }) => project().memories.search({ query }),
    'memory/save': (draft) => project().memories.save(draft),
    'memory/delete': (key) => project().memories.delete(key),
  };
}
