/** Staging and committing. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { limitRows, plural } from '../../../shared/text.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { commitIndex, listCommitFiles } from '../../git/commit-together.ts';
import { findUnfinishedOperation, splitAtNul } from '../../git/repository.ts';
import { readGit, requireOutput } from '../../git/run.ts';
import {
  type GitDependencies,
  listReads,
  openNamedRepository,
  repoPath,
  runGit,
  shortHash,
} from './repository.ts';

const MAX_SHOWN_FILES = 50;

export const commitMessage = z.string().regex(/\S/, 'The message is empty');

export function listBriefly(labels: readonly string[]): string {
  return limitRows(labels, MAX_SHOWN_FILES).join('\n');
}

/** A name with spaces is taken whole where such a file exists, and may otherwise be quoted. */
function splitFiles(files: string | string[], folder: string): string[] {
  if (Array.isArray(files)) return files;
  if (files && existsSync(path.resolve(folder, files))) return [files];
  return [...files.matchAll(/"([^"]+)"|'([^']+)'|(\S+)/g)].map((match) => match[1] ?? match[2] ?? match[0]);
}

export function defineGitAdd({ hookOptions }: GitDependencies): Tool {
  return defineTool({
    name: 'git_add',
    verb: 'Git add',
    description: 'Stage files for the next git commit.',
    input: z.object({
      repo_path: repoPath,
      files: z
        .union([z.string(), z.array(z.string().min(1))])
        .default('.')
        .describe('Paths or globs, apart by spaces or as a list'),
    }),
    touches: (input, workspace) => ({
      reads: listReads(input, workspace),
      subject: [input.files].flat().join(' '),
    }),
    async prepare(input, context) {
      const { folder, top } = (await openNamedRepository(input, context)).repository;
      const given = splitFiles(input.files, folder);
      const pathspecs = (given.length > 0 ? given : ['.']).map((name) =>
        existsSync(path.resolve(folder, name)) || name.startsWith(':') ? `:(literal)${name}` : name,
      );
      const listing = [
        'ls-files',
        '--modified',
        '--others',
        '--exclude-standard',
        '--full-name',
        '-z',
        '--',
        ...pathspecs,
      ];
      const names = new Set(splitAtNul(requireOutput(await readGit(folder, listing))));
      const files = [...names].map((name) => context.workspace.label(path.join(top, name)));
      return {
        kind: 'action',
        title: `Stage ${plural(files.length, 'file')}`,
        detail: listBriefly(files),
        async apply({ signal }) {
          await runGit(folder, ['add', '--all', '--', ...pathspecs], { ...(await hookOptions()), signal });
          const text =
            files.length > 0 ? `Staged:\n${listBriefly(files)}` : 'There was nothing new to stage.';
          return { text, data: { files }, outcome: plural(files.length, 'file') };
        },
      };
    },
  });
}

export function defineGitCommit({ hookOptions, checkCommit }: GitDependencies): Tool {
  return defineTool({
    name: 'git_commit',
    verb: 'Git commit',
    description: "Commit what is staged. Git's hooks run as usual.",
    input: z.object({ repo_path: repoPath, message: commitMessage }),
    touches: (input, workspace) => ({ reads: listReads(input, workspace), subject: input.message }),
    async prepare({ repo_path, message }, context) {
      const { repository } = await openNamedRepository({ repo_path }, context);
      const files = (await listCommitFiles(repository, false)).map(context.workspace.label);
      if (files.length === 0 && (await findUnfinishedOperation(repository.top)) !== 'merge') {
        throw new LatheError('Nothing is staged. Stage files with git_add first.');
      }
      return {
        kind: 'action',
        title: `Commit ${plural(files.length, 'file')}`,
        detail: `${message}\n\n${listBriefly(files)}`,
        async apply(applying) {
          await checkCommit(repository, message, applying);
          const commit = await commitIndex(repository.top, message, {
            ...(await hookOptions()),
            signal: applying.signal,
          });
          return {
            text: `Committed ${plural(files.length, 'file')} as ${shortHash(commit)}.`,
            data: { commit, files },
            outcome: shortHash(commit),
          };
        },
      };
    },
  });
}
