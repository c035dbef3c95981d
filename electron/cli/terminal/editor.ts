/** Text being typed, with the keys that shells have taught people. */
import type { Key } from './keys.ts';
import { hang, measureText, span, splitCharacters, type Line } from './lines.ts';
import type { View } from './screen.ts';

export interface Editor {
  text: string;
  /** An index into `text`. */
  caret: number;
  /** What Ctrl+Y brings back. */
  cut?: string;
}

/** No character as a reader sees it is longer than this. */
const CHARACTER_REACH = 64;

export function editorOf(text: string): Editor {
  return { text, caret: text.length };
}

type Motion = (editor: Editor) => number;

const left: Motion = ({ text, caret }) =>
  caret - (splitCharacters(text.slice(Math.max(0, caret - CHARACTER_REACH), caret)).at(-1)?.length ?? 0);
const right: Motion = ({ text, caret }) =>
  caret + (splitCharacters(text.slice(caret, caret + CHARACTER_REACH))[0]?.length ?? 0);
const lineStart: Motion = ({ text, caret }) => text.slice(0, caret).lastIndexOf('\n') + 1;
const lineEnd: Motion = ({ text, caret }) => `${text}\n`.indexOf('\n', caret);
const wordEnd: Motion = ({ text, caret }) => caret + (/^\s*\S*/.exec(text.slice(caret))?.[0].length ?? 0);
const wordStart: Motion = ({ text, caret }) => {
  let at = text.slice(0, caret).trimEnd().length;
  while (at > 0 && /\S/.test(text.charAt(at - 1))) at--;
  return at;
};

const MOVES: Record<string, Motion> = {
  left,
  right,
  home: lineStart,
  end: lineEnd,
  'ctrl+b': left,
  'ctrl+f': right,
  'ctrl+a': lineStart,
  'ctrl+e': lineEnd,
  'alt+b': wordStart,
  'alt+f': wordEnd,
  'alt+left': wordStart,
  'alt+right': wordEnd,
  'ctrl+left': wordStart,
  'ctrl+right': wordEnd,
};
const DELETIONS: Record<string, Motion> = { backspace: left, delete: right, 'ctrl+d': right };
const CUTS: Record<string, Motion> = {
  'ctrl+w': wordStart,
  'alt+backspace': wordStart,
  'alt+d': wordEnd,
  'ctrl+u': lineStart,
  'ctrl+k': lineEnd,
};
const NEW_LINE_KEYS = ['ctrl+j', 'alt+enter', 'shift+enter', 'ctrl+enter'];

/** Replaces what lies between the caret and `other`. */
export function replaceTo(editor: Editor, other: number, inserted: string): Editor {
  const [start, end] = [Math.min(editor.caret, other), Math.max(editor.caret, other)];
  const text = editor.text.slice(0, start) + inserted + editor.text.slice(end);
  return { ...editor, text, caret: start + inserted.length };
}

/** Undefined when there is no line that way. */
function moveByLine(editor: Editor, isUp: boolean): Editor | undefined {
  const inside = isUp ? lineStart(editor) - 1 : lineEnd(editor) + 1;
  if (inside < 0 || inside > editor.text.length) return undefined;
  const there = { ...editor, caret: inside };
  const column = splitCharacters(editor.text.slice(lineStart(editor), editor.caret)).length;
  const characters = splitCharacters(editor.text.slice(lineStart(there), lineEnd(there)));
  return { ...editor, caret: lineStart(there) + characters.slice(0, column).join('').length };
}

/** Undefined for a key that is not the editor's. */
export function edit(editor: Editor, { name, text }: Key): Editor | undefined {
  if (name === 'text' || name === 'paste') return replaceTo(editor, editor.caret, text);
  if (NEW_LINE_KEYS.includes(name)) return replaceTo(editor, editor.caret, '\n');
  if (name === 'ctrl+y') return replaceTo(editor, editor.caret, editor.cut ?? '');
  if (name === 'up' || name === 'down') return moveByLine(editor, name === 'up');
  if (MOVES[name]) return { ...editor, caret: MOVES[name](editor) };
  if (DELETIONS[name]) return replaceTo(editor, DELETIONS[name](editor), '');
  const other = CUTS[name]?.(editor);
  if (other === undefined) return undefined;
  const cut = editor.text.slice(Math.min(other, editor.caret), Math.max(other, editor.caret));
  return { ...replaceTo(editor, other, ''), cut: cut || editor.cut };
}

/** Breaks after a space where it can and drops nothing, so that the caret has a place everywhere. */
function breakRows(line: string, width: number): string[] {
  const rows = [''];
  let used = 0;
  for (const word of line.split(/(?<= )/)) {
    for (const piece of measureText(word) > width ? splitCharacters(word) : [word]) {
      const size = measureText(piece);
      if (used + size > width) [used, rows[rows.length]] = [0, ''];
      rows[rows.length - 1] += piece;
      used += size;
    }
  }
  return rows;
}

/** At most `height` rows, around the caret. */
export function viewEditor(editor: Editor, width: number, height: number, placeholder = ''): View {
  const shown = span(editor.text).text;
  let before = span(editor.text.slice(0, editor.caret)).text.length;
  const rows: string[] = [];
  let cursor: View['cursor'];
  for (const line of shown.split('\n')) {
    const pieces = breakRows(line, width - 3);
    for (const [index, piece] of pieces.entries()) {
      const length = piece.length + Number(index === pieces.length - 1);
      if (before < length) cursor ??= { row: rows.length, column: 2 + measureText(piece.slice(0, before)) };
      before -= length;
      rows.push(piece);
    }
  }
  const { row = 0, column = 2 } = cursor ?? {};
  const start = Math.max(0, Math.min(row - Math.floor(height / 2), rows.length - height));
  const body: Line[] =
    shown === ''
      ? [[span(placeholder, 'dim')]]
      : rows.slice(start, start + height).map((text) => [span(text)]);
  const marker = start > 0 ? span('↑ ', 'dim') : span('› ', 'bold', 'blue');
  return { lines: hang([marker], width, () => body), cursor: { row: row - start, column } };
}
