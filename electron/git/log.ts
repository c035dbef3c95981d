import type { CommitInfo } from '../../shared/protocol/git.ts';
import { findCommit, literalPathspec, type Repository, requireCommit, splitAtNul } from './repository.ts';
import { readGit, requireOutput } from './run.ts';

export interface LogQuery {
  count: number;
  skip?: number;
  /** A revision, or a range such as `main..topic`. */
  revision?: string;
  /** Absolute. */
  file?: string;
}

/** No path or field is empty and none holds a NUL, so two NULs in a row can only start a commit. */
const FORMAT = '--format=%x00%x00%H %aI %an%n%B';

function parseCommit(record: string): CommitInfo {
  const [text = '', ...files] = splitAtNul(record);
  const [heading = '', subject = '', ...body] = text.split('\n');
  const [hash = '', date = '', ...author] = heading.split(' ');
  return {
    hash,
    date,
    author: author.join(' '),
    subject,
    body: body.join('\n').trim(),
    files: files.map((file, index) => (index === 0 ? file.replace(/^\n/, '') : file)).filter(Boolean),
  };
}

async function resolveRange(folder: string, revision: string): Promise<string> {
  const [, from, dots, to] = /^(.*?)(\.{2,3})(.*)$/.exec(revision) ?? [];
  if (!dots) return requireCommit(folder, revision);
  const ends = await Promise.all([from, to].map((end) => requireCommit(folder, end || 'HEAD')));
  return ends.join(dots);
}

/** Newest first, each commit with the files that differ from its first parent. Empty before the first commit. */
export async function readLog(
  repository: Repository,
  { count, skip = 0, revision, file }: LogQuery,
  signal?: AbortSignal,
): Promise<CommitInfo[]> {
  const { folder } = repository;
  const start = revision ? await resolveRange(folder, revision) : await findCommit(folder, 'HEAD');
  if (!start) return [];
  const options = [
    FORMAT,
    '-z',
    '--name-only',
    '--diff-merges=first-parent',
    '--no-relative',
    `--max-count=${count}`,
    `--skip=${skip}`,
  ];
  const paths = file ? [literalPathspec(repository, file)] : [];
  const output = requireOutput(await readGit(folder, ['log', ...options, start, '--', ...paths], { signal }));
  return output
    .split(/\0{2,}/)
    .filter(Boolean)
    .map(parseCommit);
}
