import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import type { RootInfo } from '../../../shared/protocol/workspace.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Tool, type ToolResult } from '../../contracts/tool.ts';
import { type CommitOutcome, commitTogether, listCommitFiles } from '../../git/commit-together.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { commitMessage, listBriefly } from '../git/commit.ts';
import { type GitDependencies, shortHash } from '../git/repository.ts';
import { listFolders, projectList, selectProjects } from './select.ts';

type Member =
  | { root: RootInfo; repository: Repository; reason?: undefined }
  | { root: RootInfo; repository?: undefined; reason: string };

function openMember(root: RootInfo): Promise<Member> {
  return openRepository(root.path).then(
    (repository) => ({ root, repository }),
    (error: unknown) => ({ root, reason: describeError(error) }),
  );
}

function present(members: Member[], outcomes: Map<Repository, CommitOutcome>): ToolResult {
  const rows = members.map(({ root, repository, reason }) => ({
    alias: root.alias,
    path: root.path,
    ...((repository && outcomes.get(repository)) ?? { status: 'SKIPPED' as const, reason }),
  }));
  const failed = rows.some((row) => row.status === 'FAILED');
  const committed = rows.filter((row) => row.status === 'COMMITTED').length;
  const lines = rows.map(({ alias, status, commit, reason }) =>
    `${alias}: ${status} ${reason ?? shortHash(commit ?? '')}`.trimEnd(),
  );
  return {
    text: [
      ...(failed ? ['One repository refused, so the commit was taken back in the others.'] : []),
      ...lines,
    ].join('\n'),
    data: { projects: rows, committed },
    outcome: failed ? 'refused' : plural(committed, 'commit'),
    failed,
  };
}

export function defineWorkspaceCommit({ hookOptions, checkCommit }: GitDependencies): Tool {
  return defineTool({
    name: 'workspace_commit',
    twinOf: 'git_commit',
    verb: 'Git commit',
    description:
      "Make a git commit with one message in several of the workspace's repositories. If one refuses, none keeps its commit.",
    input: z.object({
      projects: projectList.describe('Aliases apart by commas; empty for all'),
      message: commitMessage,
      add_all: z.boolean().default(false).describe('Stage every change first'),
    }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace), subject: input.message }),
    async prepare({ message, add_all: addAll, ...selection }, { workspace }) {
      const members = await Promise.all(selectProjects(selection, workspace).map(openMember));
      const parts = members.map(async ({ root, repository, reason }) => {
        const files = repository ? (await listCommitFiles(repository, addAll)).map(workspace.label) : [];
        return `${root.alias}:\n${reason ?? (listBriefly(files) || 'Nothing to commit.')}`;
      });
      const repositories = members.flatMap((member) => member.repository ?? []);
      return {
        kind: 'action',
        title: `Commit in ${plural(repositories.length, 'repository', 'repositories')}`,
        detail: [message, ...(await Promise.all(parts))].join('\n\n'),
        async apply(context) {
          const check = (repository: Repository): Promise<void> => checkCommit(repository, message, context);
          const request = { ...(await hookOptions()), signal: context.signal, message, addAll, check };
          return present(members, await commitTogether(repositories, request));
        },
      };
    },
  });
}
