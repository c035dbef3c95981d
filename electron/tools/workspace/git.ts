import path from 'node:path';
import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { readPatch } from '../../git/patch.ts';
import { openRepository } from '../../git/repository.ts';
import { commitCount, describeBriefly, listCommits } from '../git/history.ts';
import { describeStatus } from '../git/inspect.ts';
import { warnOfPatchGaps } from '../git/repository.ts';
import { listFolders, projects, runInEach } from './select.ts';

export const workspaceGitTools: Tool[] = [
  defineTool({
    name: 'workspace_git_status',
    twinOf: 'git_status',
    verb: 'Git status',
    description: "Show the git status of each of the workspace's repositories.",
    input: z.object({ projects }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace) }),
    run: (input, context) =>
      runInEach(input, context, async (root, inRoot) =>
        describeStatus(await openRepository(root.path), inRoot),
      ),
  }),
  defineTool({
    name: 'workspace_git_diff',
    twinOf: 'git_diff',
    verb: 'Git diff',
    description: "Count the changed lines of each file in each of the workspace's repositories.",
    input: z.object({ projects, staged: z.boolean().default(false) }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace) }),
    run: (input, context) =>
      runInEach(input, context, async (root, { workspace, files, signal }) => {
        const repository = await openRepository(root.path);
        const command = input.staged ? ['diff', '--cached'] : ['diff'];
        const patch = await readPatch(repository, {
          command,
          pathspec: '.',
          format: ['--stat=160'],
          mayRead: files.mayRead,
          signal,
        });
        warnOfPatchGaps(patch, context);
        const labels = patch.files.map((name) => workspace.label(path.join(repository.top, name)));
        return {
          text: patch.text.trimEnd() || 'No changes.',
          data: { stat: patch.text, files: labels },
          outcome: plural(labels.length, 'file'),
        };
      }),
  }),
  defineTool({
    name: 'workspace_git_log',
    twinOf: 'git_log',
    verb: 'Git log',
    description: "List the latest commits of each of the workspace's repositories.",
    input: z.object({ projects, max_count: commitCount(5) }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace) }),
    run: (input, context) =>
      runInEach(input, context, async (root, inRoot) => {
        const commits = await listCommits(
          await openRepository(root.path),
          { count: input.max_count },
          inRoot,
        );
        return {
          text: commits.map(describeBriefly).join('\n') || 'There are no commits.',
          data: { commits },
        };
      }),
  }),
];
