/** "1 file", "3 files". */
export function plural(count: number, noun: string, many = `${noun}s`): string {
  // The first use of a locale takes several milliseconds, which most commands then never spend.
  return `${count < 1000 ? count : count.toLocaleString('en-US')} ${count === 1 ? noun : many}`;
}

/** The first `length` UTF-16 units of `text`, less one where that would split a surrogate pair. */
export function takeStart(text: string, length: number): string {
  return text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/** The last `length` UTF-16 units of `text`, less one where that would split a surrogate pair. */
export function takeEnd(text: string, length: number): string {
  return text.slice(Math.max(0, text.length - length)).replace(/^[\uDC00-\uDFFF]/, '');
}

/** `text` on one line of at most `length` characters, for titles and rows. */
export function abbreviate(text: string, length: number): string {
  const line = text.trim().replace(/\s+/g, ' ');
  return line.length <= length ? line : `${takeStart(line, length - 1)}…`;
}

/** Splits after each line feed, so that joining the pieces gives `text` back. */
export function splitLines(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/);
}
