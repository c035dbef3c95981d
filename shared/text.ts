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
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

/** The first `limit` rows, and then one that says how many more there are. */
export function limitRows(rows: readonly string[], limit: number): string[] {
  return rows.length > limit ? [...rows.slice(0, limit), `and ${rows.length - limit} more`] : [...rows];
}

/** "a, b and 3 more". */
export function nameSome(names: readonly string[], limit: number, separator = ', '): string {
  const rest = names.length > limit ? ` and ${names.length - limit} more` : '';
  return names.slice(0, limit).join(separator) + rest;
}

/** "a → b → a". */
export function spellCycle(cycle: readonly string[]): string {
  return [...cycle, cycle[0]].join(' → ');
}

/** Safe between tags and in a quoted attribute. */
export function escapeHtml(text: string | number): string {
  return String(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The line, from 1, that holds the character at `offset`. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
