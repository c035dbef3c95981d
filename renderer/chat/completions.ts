import { File } from 'lucide-react';
import { host } from '../host/client.ts';
import type { Choice } from '../palette/picker.tsx';
import { SLASH_COMMANDS } from '../registry/chat.ts';
import { nameOf, parentOf, toMention } from '../workspace/paths.ts';

const MAX_FILES = 12;

/** The `@file` or the opening `/command` that ends at the caret. */
export function findTrigger(beforeCaret: string): string | undefined {
  return (/^\/[\w:-]*$/.exec(beforeCaret) ?? /(?<=^|[\s(])@[^\s"]*$/.exec(beforeCaret))?.[0];
}

/** Each has the `text` that replaces the trigger. */
export async function listCompletions(
  trigger: string,
  signal: AbortSignal,
): Promise<(Omit<Choice, 'run'> & { text: string })[]> {
  const query = trigger.slice(1);
  if (trigger.startsWith('/')) {
    return SLASH_COMMANDS.filter(({ name }) => name.startsWith(query)).map(({ name, description }) => ({
      id: name,
      label: `/${name}`,
      detail: description,
      text: `/${name}`,
    }));
  }
  const files = await host.call('files/find', { query, limit: MAX_FILES }, signal);
  return files.map(({ path, label }) => ({
    id: path,
    label: nameOf(label),
    detail: parentOf(label),
    icon: File,
    text: toMention(label),
  }));
}
