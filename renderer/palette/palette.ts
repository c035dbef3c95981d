import fuzzysort from 'fuzzysort';
import { ChevronRight, File } from 'lucide-react';
import { openFile } from '../editor/files.ts';
import { host } from '../host/client.ts';
import type { Command } from '../registry/types.ts';
import { formatShortcut } from '../ui/keys.ts';
import { nameOf, parentOf } from '../workspace/paths.ts';
import { useWorkspace } from '../workspace/store.ts';
import { showPicker, type Choice } from './picker.tsx';

/** Below this score a command's title is a chance match, and files come before it. */
const GOOD_MATCH = 0.55;
const MAX_CHOICES = 50;

/** `name:12` opens at a line. */
async function findFiles(typed: string, signal: AbortSignal): Promise<Choice[]> {
  const [, query = '', line] = /^(.*?)(?::(\d*))?$/s.exec(typed) ?? [];
  const files = await host.call('files/find', { query }, signal);
  return files.map(({ path, label }) => ({
    id: path,
    label: nameOf(label),
    detail: parentOf(label),
    icon: File,
    run: () => openFile(path, Number(line) || undefined),
  }));
}

function toChoice({ id, title, shortcut, run }: Command): Choice {
  return { id, label: title, hint: shortcut && formatShortcut(shortcut), icon: ChevronRight, run };
}

export function showQuickOpen(): void {
  showPicker({ placeholder: 'Go to a file, or file:line', search: findFiles });
}

export function showPalette(commands: readonly Command[]): void {
  showPicker({
    placeholder: 'Run a command or find a file',
    async search(query, signal) {
      if (query === '') return commands.map(toChoice);
      const matches = fuzzysort.go(query, commands, { key: 'title' });
      const choices = matches.map(({ obj }) => toChoice(obj));
      const files = useWorkspace.getState().workspace ? await findFiles(query, signal) : [];
      return choices.toSpliced(matches.filter(({ score }) => score >= GOOD_MATCH).length, 0, ...files);
    },
  });
}

/** A picker over a list that is at hand. */
export function pickFrom(placeholder: string, choices: Choice[]): void {
  const search = (query: string): Choice[] =>
    query
      ? fuzzysort.go(query, choices, { keys: ['label', 'id'], limit: MAX_CHOICES }).map(({ obj }) => obj)
      : choices.slice(0, MAX_CHOICES);
  showPicker({ placeholder, search });
}
