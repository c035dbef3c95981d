/** The tools that show the work tree: status, diff and branches. */
import path from 'node:path';
import { z } from 'zod';
import { limitRows, plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { readBranches } from '../../git/branches.ts';
import { readPatch } from '../../git/patch.ts';
import { findUnfinishedOperation, type Repository } from '../../git/repository.ts';
import { type GitStatus, readStatus, type StatusEntry } from '../../git/status.ts';
import { listReads, openNamedRepository, repoPath, shortHash, warnOfPatchGaps } from './repository.ts';

const MAX_SHOWN_FILES = 100;
const KINDS: Record<string, string> = {
  A: 'added',
  D: 'deleted',
  R: 'renamed',
  C: 'copied',
  '?': 'untracked',
};

interface ChangedFile {
  file: string;
  change: string;
  from?: string;
}

function describeBranch({ branch, commit, upstream, ahead, behind }: GitStatus): string {
  const place = branch ? `On branch ${branch}` : `HEAD detached at ${shortHash(commit ?? '')}`;
  if (!commit) return `${place}, with no commits yet`;
  return upstream ? `${place}, ${ahead} ahead of and ${behind} behind ${upstream}` : place;
}

function listSection(title: string, files: ChangedFile[]): string[] {
  if (files.length === 0) return [];
  const rows = files.map(({ file, change, from }) => `${change}: ${from ? `${from} -> ` : ''}${file}`);
  return [`${title}:`, ...limitRows(rows, MAX_SHOWN_FILES).map((row) => `  ${row}`)];
}

export async function describeStatus(
  { folder, top }: Repository,
  { workspace, signal }: ToolContext,
): Promise<ToolResult> {
  const [status, operation] = await Promise.all([
    readStatus(folder, signal),
    findUnfinishedOperation(folder),
  ]);
  const label = (name: string): string => workspace.label(path.join(top, name));
  const pick = (side: 'staged' | 'unstaged', accept: (entry: StatusEntry) => boolean): ChangedFile[] =>
    status.entries
      .filter((entry) => entry[side] !== '.' && accept(entry))
      .map((entry) => ({
        file: label(entry.path),
        change: entry.mark === 'conflicted' ? 'conflicted' : (KINDS[entry[side]] ?? 'modified'),
        from: side === 'staged' && entry.originalPath ? label(entry.originalPath) : undefined,
      }));
  const isPlain = ({ mark }: StatusEntry): boolean => mark !== 'untracked' && mark !== 'conflicted';
  const files = {
    conflicted: pick('unstaged', ({ mark }) => mark === 'conflicted'),
    staged: pick('staged', isPlain),
    unstaged: pick('unstaged', isPlain),
    untracked: pick('unstaged', ({ mark }) => mark === 'untracked'),
  };
  const { entries, ...place } = status;
  const text = [
    describeBranch(status),
    ...(operation ? [`A ${operation} is in progress.`] : []),
    ...listSection('Conflicts', files.conflicted),
    ...listSection('Staged', files.staged),
    ...listSection('Not staged', files.unstaged),
    ...listSection('Untracked', files.untracked),
    ...(entries.length === 0 ? ['Nothing to commit; the work tree is clean.'] : []),
  ];
  return {
    text: text.join('\n'),
    data: { ...place, operation, clean: entries.length === 0, ...files },
    outcome: entries.length === 0 ? 'clean' : `${entries.length} changed`,
  };
}

export const gitStatus = defineTool({
  name: 'git_status',
  verb: 'Git status',
  description: 'Show the git branch, and the files that are staged, changed, untracked or in conflict.',
  input: z.object({ repo_path: repoPath }),
  touches: (input, workspace) => ({ reads: listReads(input, workspace) }),
  run: async (input, context) =>
    describeStatus((await openNamedRepository(input, context)).repository, context),
});

export const gitDiff = defineTool({
  name: 'git_diff',
  verb: 'Git diff',
  description: 'Show the changes that are not staged, or with staged those that are, as a git patch.',
  input: z.object({
    repo_path: repoPath,
    staged: z.boolean().default(false),
    file_path: z.string().optional(),
  }),
  touches: (input, workspace) => ({ reads: listReads(input, workspace) }),
  async run(input, context) {
    const { repository, pathspec } = await openNamedRepository(input, context);
    const { files, signal, workspace } = context;
    const command = input.staged ? ['diff', '--cached'] : ['diff'];
    const patch = await readPatch(repository, {
      command,
      pathspec,
      format: ['--patch'],
      mayRead: files.mayRead,
      signal,
    });
    warnOfPatchGaps(patch, context);
    return {
      text: patch.text || (input.staged ? 'Nothing is staged.' : 'There are no changes that are not staged.'),
      data: {
        patch: patch.text,
        files: patch.files.map((name) => workspace.label(path.join(repository.top, name))),
        truncated: patch.truncated,
      },
      outcome: plural(patch.files.length, 'file'),
    };
  },
});

export const gitBranch = defineTool({
  name: 'git_branch',
  verb: 'Git branches',
  description: 'List the git branches, the latest first; with show_all, those of remotes too.',
  input: z.object({ repo_path: repoPath, show_all: z.boolean().default(false) }),
  touches: (input, workspace) => ({ reads: listReads(input, workspace) }),
  async run(input, context) {
    const { repository } = await openNamedRepository(input, context);
    const branches = await readBranches(repository.folder, input.show_all, context.signal);
    const rows = branches.map(
      ({ current, name, hash, subject }) => `${current ? '*' : ' '} ${name} ${shortHash(hash)} ${subject}`,
    );
    return {
      text: rows.join('\n') || 'There are no branches yet.',
      data: { current: branches.find((branch) => branch.current)?.name ?? null, branches },
      outcome: plural(branches.length, 'branch', 'branches'),
    };
  },
});
