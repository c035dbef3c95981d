import { nameSome } from '../../../shared/text.ts';

const MAX_ROWS = 150;
const MAX_FILES_PER_FOLDER = 12;

function drawFolder(paths: string[][], depth: number, maxDepth: number): string[] {
  const folders = new Map<string, string[][]>();
  const files: string[] = [];
  for (const parts of paths) {
    const name = parts[depth] ?? '';
    if (parts.length === depth + 1) files.push(name);
    else if (!folders.get(name)?.push(parts)) folders.set(name, [parts]);
  }
  const indent = '  '.repeat(depth);
  const limit = depth === 0 ? 3 * MAX_FILES_PER_FOLDER : MAX_FILES_PER_FOLDER;
  const named = nameSome(files, limit);
  return [
    ...[...folders].flatMap(([name, inner]) => [
      `${indent}${name}/ (${inner.length})`,
      ...(depth + 1 < maxDepth ? drawFolder(inner, depth + 1, maxDepth) : []),
    ]),
    ...(named ? [indent + named] : []),
  ];
}

/** Folders with their counts of files, as deep as fits. */
export function drawTree(files: string[], maxDepth: number): string {
  const paths = files.map((file) => file.split('/'));
  const deepest = paths.reduce((most, { length }) => Math.max(most, length), 1);
  for (let depth = Math.min(maxDepth, deepest); ; depth--) {
    const rows = drawFolder(paths, 0, depth);
    if (rows.length <= MAX_ROWS)
      return [...rows, ...(depth < Math.min(maxDepth, deepest) ? [`[shown to depth ${depth}]`] : [])].join(
        '\n',
      );
    if (depth === 1) return [...rows.slice(0, MAX_ROWS), `[${rows.length - MAX_ROWS} more]`].join('\n');
  }
}
