import type { BranchInfo } from '../../shared/protocol/git.ts';
import { readGit, requireOutput } from './run.ts';

const FIELDS = ['HEAD', 'refname', 'symref', 'objectname', 'upstream:short', 'contents:subject'];

/** The most recently committed to come first. */
export async function readBranches(
  folder: string,
  withRemotes: boolean,
  signal?: AbortSignal,
): Promise<BranchInfo[]> {
  const format = `--format=${FIELDS.map((field) => `%(${field})`).join('%00')}`;
  const places = withRemotes ? ['refs/heads', 'refs/remotes'] : ['refs/heads'];
  const output = await readGit(folder, ['for-each-ref', '--sort=-committerdate', format, ...places], {
    signal,
  });
  return requireOutput(output)
    .split('\n')
    .flatMap((row) => {
      const [head, reference, pointsTo, hash = '', upstream, subject = ''] = row.split('\0');
      if (!reference || pointsTo) return [];
      const name = reference.replace(/^refs\/(heads|remotes)\//, '');
      const remote = reference.startsWith('refs/remotes/');
      return [{ name, current: head === '*', remote, hash, upstream: upstream || undefined, subject }];
    });
}
