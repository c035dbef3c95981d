/** The message being written: its editor, history and completions. */
import path from 'node:path';
import type { Client } from '../../../shared/protocol/index.ts';
import { plural } from '../../../shared/text.ts';
import { findDroppedFile } from './dropped-file.ts';
import { edit, editorOf, replaceTo, viewEditor } from './editor.ts';
import type { Key } from './keys.ts';
import type { Line } from './lines.ts';
import { moveSelection, viewChoices, type Choice } from './questions.ts';
import type { View } from './screen.ts';
import { SLASH_COMMANDS } from './slash-commands.ts';

export interface Composer {
  isEmpty(): boolean;
  /** False for a key that it has no use for. */
  onKey(key: Key): boolean;
  /** Empties it. Up brings the text back. */
  discard(): void;
  view(width: number, height: number, placeholder: string): View;
  viewCompletions(width: number, height: number): Line[];
}

const MAX_FILES = 20;
const HISTORY_SESSIONS = 10;
/** A paste beyond either is shown as a label, and sent whole. */
const PASTE_LINES = 8;
const PASTE_LENGTH = 1000;

function findTrigger(beforeCaret: string): string | undefined {
  return (/^\/[\w:-]*$/.exec(beforeCaret) ?? /(?<=^|[\s(])@[^\s"]*$/.exec(beforeCaret))?.[0];
}

async function listCompletions(client: Client, trigger: string): Promise<Choice<string>[]> {
  const query = trigger.slice(1);
  if (trigger.startsWith('/')) {
    const { skills } = await client.call('skills/list', {}).catch(() => ({ skills: [] }));
    return [...SLASH_COMMANDS, ...skills.filter(({ isActive }) => isActive)]
      .filter(({ name }) => name.startsWith(query))
      .sort((a, b) => Number(b.name === query) - Number(a.name === query))
      .map(({ name, description }) => ({ value: `/${name}`, label: `/${name}`, detail: description }));
  }
  const files = await client.call('files/find', { query, limit: MAX_FILES }).catch(() => []);
  return files.map(({ label }) => ({ value: /\s/.test(label) ? `@"${label}"` : `@${label}`, label }));
}

/** Newest first. It is read from the sessions, so deleting one also forgets what was typed in it. */
async function readHistory(client: Client): Promise<string[]> {
  const sessions = (await client.call('sessions/list', {})).slice(0, HISTORY_SESSIONS);
  const pages = await Promise.all(sessions.map(({ id }) => client.call('sessions/open', { sessionId: id })));
  return pages.flatMap(({ entries }) =>
    entries.flatMap(({ message }) => (message.role === 'user' ? [message.text] : [])).reverse(),
  );
}

export function createComposer(
  client: Client,
  refresh: () => void,
  onSubmit: (text: string, droppedFiles: string[]) => void,
): Composer {
  const pastes = new Map<string, string>();
  /** By label. */
  const dropped = new Map<string, string>();
  let editor = editorOf('');
  let history: string[] = [];
  /** Where in the history the editor is, and the text that was there before. */
  let recalled = { index: -1, draft: '' };
  let menu: { trigger?: string; choices: Choice<string>[]; selected: number } = { choices: [], selected: 0 };
  void readHistory(client).then(
    (earlier) => (history = [...new Set([...history, ...earlier])]),
    () => undefined,
  );

  function complete(): void {
    const trigger = findTrigger(editor.text.slice(0, editor.caret));
    if (trigger === menu.trigger) return;
    const opened = (menu = { trigger, choices: [] as Choice<string>[], selected: 0 });
    if (trigger)
      void listCompletions(client, trigger).then((choices) => {
        opened.choices = choices;
        refresh();
      });
  }

  function labelPaste(text: string): string {
    const file = findDroppedFile(text);
    if (file) {
      const label = `[File ${dropped.size + 1}: ${path.basename(file)}]`;
      dropped.set(label, file);
      return `${label} `;
    }
    const lines = text.trimEnd().split('\n').length;
    if (lines <= PASTE_LINES && text.length <= PASTE_LENGTH) return text;
    const size = lines > 1 ? plural(lines, 'line') : plural(text.length, 'character');
    const label = `[Paste ${pastes.size + 1}: ${size}]`;
    pastes.set(label, text);
    return label;
  }

  function take(): string {
    const { text } = editor;
    if (text.trim() !== '') history = [...new Set([text, ...history])];
    [editor, recalled] = [editorOf(''), { index: -1, draft: '' }];
    complete();
    return text.replace(/\[Paste \d+: [^\]]+\]/g, (label) => pastes.get(label) ?? label).trim();
  }

  function submit(): void {
    const files = [...dropped].flatMap(([label, file]) => (editor.text.includes(label) ? file : []));
    onSubmit(take(), files);
  }

  function recall(step: number): void {
    const index = recalled.index + step;
    if (index < -1 || index >= history.length) return;
    recalled = { index, draft: recalled.index === -1 ? editor.text : recalled.draft };
    editor = editorOf(history[index] ?? recalled.draft);
    menu = { choices: [], selected: 0 };
  }

  function useMenu(key: Key): boolean {
    const { trigger = '', choices, selected } = menu;
    const value = choices[selected]?.value;
    if (value === undefined) return false;
    const moved = moveSelection(selected, choices.length, key);
    if (moved !== undefined) menu.selected = moved;
    else if (key.name === 'escape') menu.choices = [];
    else if (key.name === 'tab' || key.name === 'enter') {
      editor = replaceTo(editor, editor.caret - trigger.length, `${value} `);
      complete();
      // Enter goes on to send a command, or a mention that was already spelt out.
      return key.name === 'tab' || (value.startsWith('@') && value !== trigger);
    } else return false;
    return true;
  }

  function onKey(key: Key): boolean {
    if (useMenu(key)) return true;
    const edited = edit(editor, key.name === 'paste' ? { ...key, text: labelPaste(key.text) } : key);
    if (edited) {
      editor = edited;
      complete();
    } else if (key.name === 'up' || key.name === 'ctrl+p') recall(1);
    else if (key.name === 'down' || key.name === 'ctrl+n') recall(-1);
    else if (key.name !== 'enter') return false;
    else if (editor.text.charAt(editor.caret - 1) === '\\')
      editor = replaceTo(editor, editor.caret - 1, '\n');
    else if (editor.text.trim() !== '') submit();
    return true;
  }

  return {
    onKey,
    isEmpty: () => editor.text === '',
    discard: () => void take(),
    view: (width, height, placeholder) => viewEditor(editor, width, height, placeholder),
    viewCompletions: (width, height) => viewChoices(menu.choices, menu.selected, width, height),
  };
}
