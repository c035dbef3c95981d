import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Proposal, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { readPatch } from '../../git/patch.ts';
import type { Repository } from '../../git/repository.ts';
import { listStashedFiles, listStashes, type StashEntry } from '../../git/stash.ts';
import { readStatus } from '../../git/status.ts';
import { listBriefly } from './commit.ts';
import {
  type GitDependencies,
  listReads,
  openNamedRepository,
  repoPath,
  runGit,
  warnOfPatchGaps,
} from './repository.ts';

async function proposePush(
  { top, folder }: Repository,
  message: string | undefined,
  { workspace }: ToolContext,
  { hookOptions }: GitDependencies,
): Promise<Proposal> {
  const tracked = (await readStatus(folder)).entries.filter((entry) => entry.mark !== 'untracked');
  const paths = tracked
    .flatMap((entry) => [entry.path, entry.originalPath ?? []].flat())
    .map((name) => path.join(top, name));
  const files = paths.map(workspace.label);
  if (files.length === 0)
    return { kind: 'answer', result: { text: 'There are no changes to stash.', data: { files } } };
  return {
    kind: 'action',
    title: `Stash the changes to ${plural(files.length, 'file')}`,
    detail: listBriefly(files),
    alters: paths,
    async apply({ signal }) {
      const args = [
        'stash',
        'push',
        ...(message ? [`--message=${message}`] : []),
        ...(folder === top ? [] : ['--', '.']),
      ];
      return {
        text: await runGit(folder, args, { ...(await hookOptions()), signal }),
        data: { files },
        outcome: 'stashed',
      };
    },
  };
}

async function proposeRemoval(
  repository: Repository,
  action: 'pop' | 'drop',
  entry: StashEntry,
  { workspace }: ToolContext,
  { hookOptions }: GitDependencies,
): Promise<Proposal> {
  const { top } = repository;
  const paths = await listStashedFiles(repository, entry.hash);
  const files = paths.map(workspace.label);
  return {
    kind: 'action',
    title: `${action === 'pop' ? 'Apply' : 'Drop'} the stash "${entry.message}"`,
    detail: listBriefly(files),
    alters: action === 'pop' ? paths : [],
    dropsStash: { folder: top, ...entry },
    async apply({ signal }) {
      const index = (await listStashes(top)).findIndex(({ hash }) => hash === entry.hash);
      if (index < 0) throw new LatheError('That stash is no longer there.', { code: 'stale' });
      const text = await runGit(top, ['stash', action, `stash@{${index}}`], {
        ...(await hookOptions()),
        signal,
      });
      return { text, data: { ...entry, files }, outcome: action === 'pop' ? 'applied' : 'dropped' };
    },
  };
}

async function show(repository: Repository, entry: StashEntry, context: ToolContext): Promise<Proposal> {
  const patch = await readPatch(repository, {
    command: ['diff', `${entry.hash}^`, entry.hash],
    pathspec: '.',
    format: ['--stat=120', '--patch'],
    mayRead: context.files.mayRead,
  });
  warnOfPatchGaps(patch, context);
  return {
    kind: 'answer',
    result: { text: `${entry.message}\n${patch.text}`, data: { ...entry, patch: patch.text } },
  };
}

export function defineGitStash(dependencies: GitDependencies): Tool {
  return defineTool({
    name: 'git_stash',
    verb: 'Git stash',
    description:
      'Put uncommitted changes aside (push), list the git stashes, or show, pop or drop the latest. Each can be undone.',
    input: z.object({
      repo_path: repoPath,
      action: z.enum(['push', 'pop', 'list', 'show', 'drop']).default('push'),
      message: z.string().optional(),
    }),
    touches: (input, workspace) => ({ reads: listReads(input, workspace), subject: input.action }),
    async prepare({ repo_path, action, message }, context) {
      const { repository } = await openNamedRepository({ repo_path }, context);
      if (action === 'push') return proposePush(repository, message, context, dependencies);
      if (message) context.warn('message is used only by push.');
      const stashes = await listStashes(repository.top);
      if (action === 'list') {
        const text = stashes.map((entry, index) => `stash@{${index}}: ${entry.message}`).join('\n');
        return { kind: 'answer', result: { text: text || 'There are no stashes.', data: { stashes } } };
      }
      const [latest] = stashes;
      if (!latest) throw new LatheError('There are no stashes.');
      return action === 'show'
        ? show(repository, latest, context)
        : proposeRemoval(repository, action, latest, context, dependencies);
    },
  });
}
