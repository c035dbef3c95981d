/** Making and switching branches, and putting files back as they are staged. */
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Proposal, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { readBranches } from '../../git/branches.ts';
import {
  findCommit,
  literalPathspec,
  type Repository,
  requireCommit,
  requireName,
  splitAtNul,
} from '../../git/repository.ts';
import { readGit, requireOutput } from '../../git/run.ts';
import { listBriefly } from './commit.ts';
import {
  type GitDependencies,
  listReads,
  locateFile,
  openNamedRepository,
  repoPath,
  runGit,
} from './repository.ts';

/** Git keeps changed files or refuses to switch, but by default overwrites ignored ones. */
const SWITCH = ['checkout', '--no-overwrite-ignore'];

function proposeSwitch(
  { folder }: Repository,
  { title, args, branch }: { title: string; args: string[]; branch: string },
  { hookOptions }: GitDependencies,
): Proposal {
  return {
    kind: 'action',
    title,
    detail: `In ${folder}. Uncommitted changes are kept.`,
    async apply({ signal }) {
      const text = await runGit(folder, [...SWITCH, ...args, '--'], { ...(await hookOptions()), signal });
      return { text, data: { branch }, outcome: 'switched' };
    },
  };
}

async function proposeRestore(
  repository: Repository,
  pathspec: string,
  { workspace }: ToolContext,
  { hookOptions }: GitDependencies,
): Promise<Proposal> {
  const { top } = repository;
  const changed = await readGit(top, ['diff', '--name-only', '--no-renames', '-z', '--', pathspec]);
  const paths = splitAtNul(requireOutput(changed)).map((name) => path.join(top, name));
  const files = paths.map(workspace.label);
  if (files.length === 0)
    return { kind: 'answer', result: { text: 'There are no changes to discard.', data: { files } } };
  return {
    kind: 'action',
    title: `Discard the changes to ${plural(files.length, 'file')}`,
    detail: listBriefly(files),
    alters: paths,
    async apply({ signal }) {
      // Only the files that were shown, whatever else has changed since.
      const input = paths.map((file) => literalPathspec(repository, file)).join('\0');
      const args = ['checkout', '--pathspec-from-file=-', '--pathspec-file-nul'];
      await runGit(top, args, { ...(await hookOptions()), input, signal });
      return { text: `Restored as staged:\n${listBriefly(files)}`, data: { files }, outcome: 'restored' };
    },
  };
}

export function defineGitCheckout(dependencies: GitDependencies): Tool {
  return defineTool({
    name: 'git_checkout',
    verb: 'Git checkout',
    description:
      'Switch to a git branch or commit, or discard the unstaged changes to a file or folder (which can be undone).',
    input: z.object({ repo_path: repoPath, target: z.string().min(1) }),
    touches: (input, workspace) => ({ reads: listReads(input, workspace), subject: input.target }),
    async prepare({ repo_path, target }, context) {
      const { repository } = await openNamedRepository({ repo_path }, context);
      const { folder } = repository;
      const branches = await readBranches(folder, true, context.signal);
      const names = branches.map(({ name, remote }) => (remote ? name.slice(name.indexOf('/') + 1) : name));
      if (!target.startsWith('-') && (names.includes(target) || (await findCommit(folder, target)))) {
        return proposeSwitch(
          repository,
          { title: `Switch to ${target}`, args: [target], branch: target },
          dependencies,
        );
      }
      const pathspec = literalPathspec(repository, locateFile(folder, target, context.workspace));
      if (!requireOutput(await readGit(folder, ['ls-files', '--', pathspec]))) {
        throw new LatheError(
          `"${target}" is not a branch, a commit or a tracked file.${suggestNames(target, names)}`,
        );
      }
      return proposeRestore(repository, pathspec, context, dependencies);
    },
  });
}

export function defineGitCreateBranch(dependencies: GitDependencies): Tool {
  return defineTool({
    name: 'git_create_branch',
    verb: 'Git branch',
    description: 'Create a git branch and switch to it.',
    input: z.object({
      repo_path: repoPath,
      branch_name: z.string().min(1),
      base: z.string().default('HEAD'),
    }),
    touches: (input, workspace) => ({ reads: listReads(input, workspace), subject: input.branch_name }),
    async prepare({ repo_path, branch_name: branch, base }, context) {
      const { repository } = await openNamedRepository({ repo_path }, context);
      const { folder } = repository;
      const reference = `refs/heads/${requireName(branch, 'branch name')}`;
      if ((await readGit(folder, ['check-ref-format', reference])).code !== 0) {
        throw new LatheError(`"${branch}" is not a valid branch name.`);
      }
      if (await findCommit(folder, reference)) {
        throw new LatheError(`The branch ${branch} already exists. Switch to it with git_checkout.`);
      }
      const start = base && base !== 'HEAD' ? [await requireCommit(folder, base)] : [];
      const title = `Create the branch ${branch} from ${base || 'HEAD'}`;
      return proposeSwitch(repository, { title, args: ['-b', branch, ...start], branch }, dependencies);
    },
  });
}
