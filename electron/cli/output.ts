/** Results go to standard output; progress and warnings to standard error. */
import { styleText } from 'node:util';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

/** Shows control characters instead of obeying them, so that no file or model can redraw the terminal. */
export function neutralise(text: string): string {
  return text
    .replace(/\r\n/g, '\n')
    .replace(
      /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
    );
}

export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  const plain = neutralise(text);
  return stream.isTTY && !process.env.NO_COLOR ? styleText(style, plain, { validateStream: false }) : plain;
}

const PATCH_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', ' ': 'dim' };

/** The first line of `patch` names its file. */
export function paintPatch(patch: string, stream: NodeJS.WriteStream = process.stderr): string {
  return patch
    .split('\n')
    .map((line, at) => paint((at > 0 && PATCH_STYLES[line.charAt(0)]) || 'bold', line, stream))
    .join('\n');
}

export function print(text: string): void {
  process.stdout.write(`${neutralise(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

export function report(text: string, style: Style = 'dim'): void {
  process.stderr.write(`${paint(style, text)}\n`);
}

export function reportNotice({ level, text }: { level: 'info' | 'warning' | 'error'; text: string }): void {
  report(text, ({ info: 'dim', warning: 'yellow', error: 'red' } as const)[level]);
}

/** Rows in aligned columns. */
export function printTable(rows: readonly (readonly string[])[]): void {
  const widths =
    rows[0]?.map((_cell, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  for (const row of rows)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** Local time, as `2026-03-14 09:26`. */
export function formatTime(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000)
    .toISOString()
    .slice(0, 16)
    .replace('T', ' ');
}
