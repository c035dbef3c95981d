import type { BlameLine } from '../../shared/protocol/git.ts';
import { pathInRepository, type Repository } from './repository.ts';
import { readGit, requireOutput } from './run.ts';

type Origin = Pick<BlameLine, 'hash' | 'author' | 'date' | 'subject'>;

function readField(origin: Origin, row: string): void {
  const value = row.slice(row.indexOf(' ') + 1);
  if (row.startsWith('author ')) origin.author = value;
  if (row.startsWith('summary ')) origin.subject = value;
  if (row.startsWith('author-time ')) origin.date = new Date(Number(value) * 1000).toISOString();
}

/** The porcelain format describes each commit once, before the first of its lines. */
function parseBlame(output: string): BlameLine[] {
  const origins = new Map<string, Origin>();
  const lines: BlameLine[] = [];
  let origin: Origin | undefined;
  let line = 0;
  for (const row of output.split('\n')) {
    const [, hash, number] = /^([0-9a-f]{40,64}) \d+ (\d+)/.exec(row) ?? [];
    if (hash) {
      origin = origins.get(hash) ?? { hash, author: '', date: '', subject: '' };
      origins.set(hash, origin);
      line = Number(number);
    } else if (origin && row.startsWith('\t')) {
      lines.push({ ...origin, line, text: row.slice(1).replace(/\r$/, '') });
    } else if (origin) {
      readField(origin, row);
    }
  }
  return lines;
}

/** A bound of 0 is the file's start or end. The hash of a line that is not committed is all zeros. */
export async function readBlame(
  repository: Repository,
  file: string,
  [first, last]: readonly [number, number],
  signal?: AbortSignal,
): Promise<BlameLine[]> {
  const range = first || last ? [`-L${first || 1},${last || ''}`] : [];
  const args = ['blame', '--porcelain', ...range, '--', pathInRepository(repository, file)];
  return parseBlame(requireOutput(await readGit(repository.top, args, { signal })));
}
