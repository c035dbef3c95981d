import type { Memory, MemoryDraft } from './protocol/memory.ts';

/** Tags as people write them: a list, or one string with commas of either width. */
export function splitTags(tags: string | readonly string[]): string[] {
  const parts = typeof tags === 'string' ? tags.split(/[,，]/) : tags;
  return [...new Set(parts.map((tag) => tag.trim()).filter(Boolean))];
}

export function nameDetail(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** The content with its named parts. */
export function describeMemoryBody({ content, details }: MemoryDraft): string {
  const parts = Object.entries(details).map(([name, text]) => `${nameDetail(name)}: ${text}`);
  return [content, ...parts].filter(Boolean).join('\n');
}

/** The form in which tools and exports give a memory. These field names are public. */
export function publishMemory(memory: Memory): Record<string, unknown> {
  const { id, kind, scope, title, category, content, details, tags, reads } = memory;
  return {
    id,
    key: id,
    kind,
    scope,
    title,
    category,
    [kind === 'experience' ? 'resolution' : 'content']: content,
    ...details,
    tags,
    reads,
    created_at: new Date(memory.createdAt).toISOString(),
    updated_at: new Date(memory.updatedAt).toISOString(),
  };
}
