export function numberLines(lines: readonly string[], first: number): string {
  return lines.map((line, index) => `${first + index}\t${line.replace(/\n$/, '')}`).join('\n');
}

/** As many of the first rows as fit both limits. */
export function takeRows(rows: readonly string[], maxRows: number, maxLength: number): string[] {
  const taken = rows.slice(0, maxRows);
  let length = 0;
  const overflow = taken.findIndex((row) => (length += row.length + 1) > maxLength);
  return overflow < 0 ? taken : taken.slice(0, overflow);
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}
