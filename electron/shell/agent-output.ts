/** What the model may read of a command on a terminal: plain text, bounded, and without what the user typed. */
import { stripVTControlCharacters } from 'node:util';
import { plural, takeEnd } from '../../shared/text.ts';

export interface AgentOutput {
  append(this: void, data: string): void;
  /** To be told of keys before the program is. */
  noteKeys(this: void, data: string): void;
  /** What has not been taken yet. */
  peek(this: void): string;
  take(this: void): string;
}

const MAX_UNREAD = 12_000;
const MAX_PARTIAL_LINE = 500;
const TYPED = '[typed by the user]';
/** How long after a key its echo may come, behind other output. */
const ECHO_MS = 250;
/** Anything shorter is in all kinds of output, so only its echo is hidden. */
const MIN_MASKED_LENGTH = 4;
const MAX_TYPED_LINES = 500;

const ESCAPE = '\u001B';
const SEQUENCES = new RegExp(`${ESCAPE}(?:[\\]P].*?(?:\\u0007|${ESCAPE}\\\\)|[[O][0-?]*[ -/]*[@-~])`, 'gs');
/** Moving to the first column, as a progress bar does before it draws again. */
const TO_LINE_START = new RegExp(`${ESCAPE}\\[[01]?G`, 'g');

/** A line that was drawn over shows its last state. */
export function toPlainText(output: string): string {
  return stripVTControlCharacters(output.replace(TO_LINE_START, '\r'))
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '');
}

/**
 * Either the terminal or the program may echo a key, at once or later. So the rest of the line is withheld after
 * each key, and what was typed is also masked wherever it turns up.
 */
export function createAgentOutput(now: () => number = Date.now): AgentOutput {
  const typedLines = new Set<string>();
  let unread = '';
  let dropped = 0;
  let line = '';
  let owedLineEnds = 0;
  let hiddenUntil = 0;

  function endLine(): void {
    if (line.trim().length >= MIN_MASKED_LENGTH) typedLines.add(line.trim());
    const [oldest = ''] = typedLines;
    if (typedLines.size > MAX_TYPED_LINES) typedLines.delete(oldest);
    line = '';
  }

  function mask(text: string): string {
    const pending = line.trim().length >= MIN_MASKED_LENGTH ? [line.trim()] : [];
    const typed = [...typedLines, ...pending].sort((a, b) => b.length - a.length);
    return typed.reduce((rest, one) => rest.replaceAll(one, '\0'), text).replaceAll('\0', TYPED);
  }

  function trim(): void {
    if (unread.length <= MAX_UNREAD) return;
    const end = takeEnd(unread, MAX_UNREAD);
    // From a line's start, so that no half of a secret is left.
    const kept = end.slice(end.slice(0, MAX_PARTIAL_LINE).indexOf('\n') + 1);
    dropped += unread.length - kept.length;
    unread = kept;
  }

  function peek(): string {
    trim();
    const note = dropped > 0 ? `[${plural(dropped, 'earlier character')} left out]\n` : '';
    return note + mask(toPlainText(unread));
  }

  return {
    peek,
    take() {
      const text = peek();
      [unread, dropped] = ['', 0];
      return text;
    },
    append(data) {
      let start = 0;
      while (owedLineEnds > 0 || now() < hiddenUntil) {
        const end = data.indexOf('\n', start);
        if (end < 0) {
          // Hiding never stops in the middle of a line.
          if (start < data.length) owedLineEnds ||= 1;
          return;
        }
        start = end + 1;
        owedLineEnds = Math.max(0, owedLineEnds - 1);
      }
      unread += data.slice(start);
      if (unread.length > 2 * MAX_UNREAD) trim();
    },
    noteKeys(data) {
      // A terminal answers the program's queries by the same way, and arrows echo nothing of their own.
      const keys = data.replace(SEQUENCES, '').replaceAll('\r\n', '\r');
      if (keys === '') return;
      const marker = `${TYPED}\n`;
      if (!unread.endsWith(marker)) unread += marker;
      let enters = 0;
      for (const key of keys) {
        if (key === '\u007F' || key === '\b') line = line.slice(0, -1);
        else if (key >= ' ' || key === '\t') line += key;
        else endLine();
        if (key === '\r' || key === '\n') enters++;
      }
      owedLineEnds = Math.max(owedLineEnds, enters + Number(line !== ''), 1);
      hiddenUntil = line === '' ? 0 : now() + ECHO_MS;
    },
  };
}
