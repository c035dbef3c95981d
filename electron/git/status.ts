import type { GitMark } from '../../shared/protocol/git.ts';
import { readGit, requireOutput } from './run.ts';

export interface StatusEntry {
  /** Relative to the top of the repository, with `/`. */
  path: string;
  /** Where a renamed or copied file came from. */
  originalPath?: string;
  /** Git's letters for the index and the work tree: `.` unchanged, `?` untracked, `M`, `A`, `D`, `R`… */
  staged: string;
  unstaged: string;
  mark: GitMark;
}

export interface GitStatus {
  /** Undefined when HEAD is detached. */
  branch?: string;
  /** Undefined before the first commit. */
  commit?: string;
  upstream?: string;
  ahead: number;
  behind: number;
  entries: StatusEntry[];
}

/** How many fields come before the path, by the kind of record. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

function chooseMark(kind: string, letters: string): GitMark {
  if (kind === '?') return 'untracked';
  if (kind === 'u') return 'conflicted';
  if (letters.includes('D')) return 'deleted';
  if (letters.includes('R')) return 'renamed';
  return /[AC]/.test(letters) ? 'added' : 'modified';
}

function readHeader(status: GitStatus, [, name, value, second]: string[]): void {
  if (name === 'branch.oid' && value !== '(initial)') status.commit = value;
  if (name === 'branch.head' && value !== '(detached)') status.branch = value;
  if (name === 'branch.upstream') status.upstream = value;
  if (name === 'branch.ab') {
    status.ahead = Math.abs(Number(value));
    status.behind = Math.abs(Number(second));
  }
}

function parseStatus(output: string): GitStatus {
  const status: GitStatus = { ahead: 0, behind: 0, entries: [] };
  const records = output.split('\0').values();
  for (const record of records) {
    const fields = record.split(' ');
    const kind = fields[0] ?? '';
    const skipped = FIELDS_BEFORE_PATH[kind];
    if (kind === '#') readHeader(status, fields);
    if (skipped === undefined) continue;
    const letters = kind === '?' ? '??' : (fields[1] ?? '');
    status.entries.push({
      path: fields.slice(skipped).join(' '),
      ...(kind === '2' && { originalPath: records.next().value }),
      staged: letters.charAt(0),
      unstaged: letters.charAt(1),
      mark: chooseMark(kind, letters),
    });
  }
  return status;
}

/** The branch, and what has changed in or under `folder`. Throws `not-a-repository` outside one. */
export async function readStatus(folder: string, signal?: AbortSignal): Promise<GitStatus> {
  const args = ['status', '--porcelain=v2', '-z', '--branch', '--untracked-files=all', '--', '.'];
  return parseStatus(requireOutput(await readGit(folder, args, { signal })));
}
