/** `code` as a Markdown block that nothing inside it can end. */
export function fence(code: string, language = ''): string {
  const longest = (code.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const marks = '`'.repeat(longest + 1);
  return `${marks}${language}\n${code.trimEnd()}\n${marks}\n`;
}
