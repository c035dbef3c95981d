/** Questions that take the composer's place, one at a time. */
import { edit, editorOf, viewEditor } from './editor.ts';
import type { Key } from './keys.ts';
import { span, spread, truncate, wrap, type Line } from './lines.ts';
import type { View } from './screen.ts';

export interface Choice<Value> {
  value: Value;
  label: string;
  detail?: string;
  /** Chooses it at once. A list with no such keys is filtered by typing instead. */
  key?: string;
}

interface Asking {
  /** Withdraws the question. */
  signal?: AbortSignal;
  /** The user did not call for it, and may be in the middle of typing. */
  interrupts?: boolean;
}

interface Question {
  view(width: number, height: number): View;
  onKey(key: Key): void;
}

/** Each answer is undefined when the question was dismissed or withdrawn. */
export interface Questions {
  choose<Value>(title: string, choices: Choice<Value>[], asking?: Asking): Promise<Value | undefined>;
  askText(title: string, asking?: Asking): Promise<string | undefined>;
  /** The question that has the keyboard. */
  current(): Question | undefined;
  /** Holds an interrupting question back while keys keep coming, so that no stray letter answers it. */
  noteTyping(isMidMessage: boolean): void;
}

const OPENING_PAUSE_MS = 200;
const TYPING_PAUSE_MS = 1200;
const MAX_LISTED = 8;

/** The part of a list around the selected row. */
export function viewChoices(
  choices: readonly Omit<Choice<unknown>, 'value'>[],
  selected: number,
  width: number,
  height: number,
): Line[] {
  const count = Math.max(1, Math.min(MAX_LISTED, height));
  const start = Math.max(0, Math.min(selected - Math.floor(count / 2), choices.length - count));
  const shown = choices.slice(start, start + count);
  const labelWidth = Math.min(24, Math.max(...shown.map(({ label }) => label.length)));
  return shown.map(({ label, detail, key }, index) => {
    const isSelected = start + index === selected;
    const row = [
      span(isSelected ? '❯ ' : '  ', 'blue'),
      span(key ? `${key}  ` : '', 'bold'),
      span(detail ? label.padEnd(labelWidth) : label, ...(isSelected ? (['blue', 'bold'] as const) : [])),
      span(detail ? `  ${detail}` : '', 'dim'),
    ];
    return truncate(row, width);
  });
}

/** Undefined for a key that does not move through a list. */
export function moveSelection(selected: number, count: number, { name }: Key): number | undefined {
  const step = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1 }[name];
  return step && (selected + step + count) % Math.max(1, count);
}

function offerChoices<Value>(
  title: string,
  choices: Choice<Value>[],
  answer: (value: Value) => void,
): Question {
  const isFiltered = choices.every((choice) => !choice.key);
  let filter = editorOf('');
  let selected = 0;
  function listMatches(): Choice<Value>[] {
    const words = filter.text.toLowerCase().split(/\s+/);
    return choices.filter(({ label, detail = '' }) =>
      words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
    );
  }
  return {
    view(width, height) {
      const matches = listMatches();
      if (!isFiltered) {
        const [first = '', ...notes] = title.split('\n');
        const heading = wrap([span(first, 'bold'), ...notes.map((note) => span(`\n${note}`, 'dim'))], width);
        return { lines: [...heading, ...viewChoices(matches, selected, width, height - heading.length)] };
      }
      const place = matches.length > 0 ? `${selected + 1} of ${matches.length}` : 'No match';
      const input = viewEditor(filter, width, 1, 'Type to filter');
      const heading = spread([span(title, 'bold')], [span(place, 'dim')], width);
      return {
        lines: [heading, ...input.lines, ...viewChoices(matches, selected, width, height - 2)],
        cursor: input.cursor && { ...input.cursor, row: 1 },
      };
    },
    onKey(key) {
      const matches = listMatches();
      const byKey = matches.find((choice) => key.name === 'text' && choice.key === key.text.toLowerCase());
      const chosen = key.name === 'enter' ? matches[selected] : byKey;
      const moved = moveSelection(selected, matches.length, key);
      if (chosen) answer(chosen.value);
      else if (moved !== undefined) selected = moved;
      else if (isFiltered) [filter, selected] = [edit(filter, key) ?? filter, 0];
    },
  };
}

function offerText(title: string, answer: (text: string) => void): Question {
  let editor = editorOf('');
  return {
    view(width, height) {
      const heading = wrap([span(title, 'bold')], width);
      const { lines, cursor } = viewEditor(editor, width, Math.max(1, height - heading.length));
      return {
        lines: [...heading, ...lines],
        cursor: cursor && { ...cursor, row: cursor.row + heading.length },
      };
    },
    onKey(key) {
      if (key.name === 'enter') answer(editor.text.trim());
      else editor = edit(editor, key) ?? editor;
    },
  };
}

export function createQuestions(refresh: () => void): Questions {
  const queue: (Question & { isShown: boolean })[] = [];
  let typedAt = 0;
  let timer: NodeJS.Timeout | undefined;

  function showNext(): void {
    clearTimeout(timer);
    refresh();
    const [next] = queue;
    if (!next || next.isShown) return;
    const wait = Math.max(OPENING_PAUSE_MS, typedAt + TYPING_PAUSE_MS - Date.now());
    timer = setTimeout(() => {
      next.isShown = true;
      refresh();
    }, wait);
  }

  function ask<Value>(
    offer: (answer: (value: Value) => void) => Question,
    { signal, interrupts }: Asking = {},
  ): Promise<Value | undefined> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve(undefined);
      const withdraw = (): void => answer(undefined);
      function answer(value: Value | undefined): void {
        signal?.removeEventListener('abort', withdraw);
        queue.splice(queue.indexOf(entry), 1);
        showNext();
        resolve(value);
      }
      const question = offer(answer);
      const entry = {
        ...question,
        isShown: !interrupts,
        onKey: (key: Key) => (['escape', 'ctrl+c'].includes(key.name) ? withdraw() : question.onKey(key)),
      };
      signal?.addEventListener('abort', withdraw);
      queue.push(entry);
      showNext();
    });
  }

  return {
    choose: (title, choices, asking) => ask((answer) => offerChoices(title, choices, answer), asking),
    askText: (title, asking) => ask((answer) => offerText(title, answer), asking),
    current: () => (queue[0]?.isShown ? queue[0] : undefined),
    noteTyping(isMidMessage) {
      typedAt = isMidMessage ? Date.now() : 0;
      showNext();
    },
  };
}
