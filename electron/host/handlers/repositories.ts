/** Answers the Git view. What has a tool goes through the gate, so that it is audited and can be undone. */
import path from 'node:path';
import { describeError, LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { GitMark } from '../../../shared/protocol/git.ts';
import type { ChangedFile, repositoryCalls, RepositoryState } from '../../../shared/protocol/repositories.ts';
import type { RootInfo } from '../../../shared/protocol/workspace.ts';
import { readBlame } from '../../git/blame.ts';
import { readBranches } from '../../git/branches.ts';
import {
  findUnfinishedOperation,
  literalPathspec,
  openRepository,
  type Repository,
} from '../../git/repository.ts';
import { requireOutput, writeGit } from '../../git/run.ts';
import { moveHunk, readHunks } from '../../git/stage-hunks.ts';
import { readStatus, type StatusEntry } from '../../git/status.ts';
import { callTool } from '../../safety/gate/envelope.ts';
import type { Caller } from '../../safety/gate/types.ts';
import { createGitDependencies } from '../git-dependencies.ts';
import type { HostServices } from '../services.ts';

const MARKS: Record<string, GitMark> = {
  '?': 'untracked',
  A: 'added',
  C: 'added',
  D: 'deleted',
  R: 'renamed',
};

async function readState(root: RootInfo, signal: AbortSignal): Promise<RepositoryState> {
  try {
    const { top } = await openRepository(root.path, signal);
    const [status, operation] = await Promise.all([
      readStatus(root.path, signal),
      findUnfinishedOperation(top),
    ]);
    function describe(name: string, mark: GitMark): ChangedFile {
      const file = path.join(top, name);
      return { path: file, label: path.relative(root.path, file).split(path.sep).join('/'), mark };
    }
    /** A rename is shown as its two halves, each of which can be unstaged. */
    function listSide(entry: StatusEntry, side: 'staged' | 'unstaged'): ChangedFile[] {
      const letter = entry[side];
      if (entry.mark === 'conflicted') return side === 'unstaged' ? [describe(entry.path, 'conflicted')] : [];
      if (letter === '.' || (letter === '?' && side === 'staged')) return [];
      const origin = letter === 'R' && entry.originalPath ? [describe(entry.originalPath, 'deleted')] : [];
      return [...origin, describe(entry.path, MARKS[letter] ?? 'modified')];
    }
    return {
      ...root,
      operation,
      branch: status.branch ?? status.commit?.slice(0, 8),
      staged: status.entries.flatMap((entry) => listSide(entry, 'staged')),
      unstaged: status.entries.flatMap((entry) => listSide(entry, 'unstaged')),
    };
  } catch (error) {
    return { ...root, problem: describeError(error), staged: [], unstaged: [] };
  }
}

export function answerRepositoryCalls(host: HostServices): Handlers<typeof repositoryCalls> {
  const { project, events } = host;
  const { hookOptions } = createGitDependencies(host, host.project);

  function open(folder: string): Promise<Repository> {
    const { workspace } = project();
    if (!workspace.rootOf(workspace.resolve(folder)))
      throw new LatheError(`${folder} is outside the workspace.`);
    return openRepository(folder);
  }

  async function change<Result>(roots: string[], work: Promise<Result>): Promise<Result> {
    return work.finally(() => roots.forEach((root) => events.emit('git/changed', { root })));
  }

  async function runTool(
    name: string,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<Record<string, unknown>> {
    const caller: Caller = { mode: () => 'yolo', signal, approve: host.approvals.ask };
    const { success, result, metadata } = await callTool(name, input, caller, project().gate);
    if (!success || !result) throw new LatheError(metadata.errors.join('\n'));
    return result;
  }

  return {
    'repositories/list': (_params, signal) =>
      Promise.all(project().workspace.roots.map((root) => readState(root, signal))),
    'repositories/hunks': async ({ root, path: file, staged }) => readHunks(await open(root), file, staged),
    'repositories/move-hunk': async ({ root, path: file, ...hunk }) =>
      change([root], moveHunk(await open(root), { file, ...hunk }, await hookOptions())),
    async 'repositories/move-files'({ root, paths, staged }) {
      const repository = await open(root);
      const input = paths.map((file) => literalPathspec(repository, file)).join('\0');
      const args = [
        ...(staged ? ['reset', '--quiet'] : ['add', '--all']),
        '--pathspec-from-file=-',
        '--pathspec-file-nul',
      ];
      requireOutput(
        await change([root], writeGit(repository.top, args, { ...(await hookOptions()), input })),
      );
    },
    async 'repositories/discard'({ root, path: target }, signal) {
      await change([root], runTool('git_checkout', { repo_path: root, target }, signal));
    },
    async 'repositories/commit'({ roots, message, addAll }, signal) {
      // One repository alone has nothing to be put back for, so it may conclude a merge.
      if (roots.length === 1 && !addAll) {
        await change(roots, runTool('git_commit', { repo_path: roots[0], message }, signal));
        return 1;
      }
      const input = { projects: roots, message, add_all: addAll };
      return Number((await change(roots, runTool('workspace_commit', input, signal))).committed);
    },
    'repositories/branches': async ({ root }, signal) =>
      readBranches((await open(root)).folder, true, signal),
    async 'repositories/switch'({ root, branch, create }, signal) {
      const [name, input] = create
        ? ['git_create_branch', { branch_name: branch }]
        : ['git_checkout', { target: branch }];
      await change([root], runTool(name, { repo_path: root, ...input }, signal));
    },
    'repositories/blame': async ({ path: file }, signal) =>
      readBlame(await open(path.dirname(file)), file, [0, 0], signal),
  };
}
