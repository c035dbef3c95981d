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
    const { skills } = await host.call('skills/list', {}, signal);
    const all = [...SLASH_COMMANDS, ...skills.filter(({ isActive }) => isActive)];
    const starting = all.filter(({ name }) => name.startsWith(query));
    const holding = all.filter(({ name }) => name.indexOf(query) > 0);
    return [...starting, ...holding]
      .filter((found) => all.find(({ name }) => name === found.name) === found)
      .map(({ name, description }) => ({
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
