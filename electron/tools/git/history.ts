/** The tools that read history: log, show and blame. */
import path from 'node:path';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import type { BlameLine, CommitInfo } from '../../../shared/protocol/git.ts';
import { nameSome, plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { MAX_FILE_BYTES } from '../../files/read.ts';
import { readBlame } from '../../git/blame.ts';
import { type LogQuery, readLog } from '../../git/log.ts';
import { readPatch } from '../../git/patch.ts';
import { pathInRepository, type Repository, requireCommit } from '../../git/repository.ts';
import { readGit, requireOutput } from '../../git/run.ts';
import { requireText } from '../files/open.ts';
import { listReads, openNamedRepository, repoPath, shortHash, warnOfPatchGaps } from './repository.ts';

const MAX_COMMITS = 5000;
const MAX_SHOWN_FILES = 30;

export const commitCount = (fallback: number): z.ZodType<number> =>
  z.int().min(1).max(MAX_COMMITS).default(fallback);

export function describeBriefly({ hash, date, author, subject }: CommitInfo): string {
  return `${shortHash(hash)} ${date.slice(0, 10)} ${author}: ${subject}`;
}

function describeFully(commit: CommitInfo): string {
  const { body, files } = commit;
  const listing = files.length > 0 && `Files: ${nameSome(files, MAX_SHOWN_FILES)}`;
  return [describeBriefly(commit), body, listing].filter(Boolean).join('\n');
}

export async function listCommits(
  repository: Repository,
  query: LogQuery,
  { workspace, signal }: ToolContext,
): Promise<CommitInfo[]> {
  return (await readLog(repository, query, signal)).map((commit) => ({
    ...commit,
    files: commit.files.map((name) => workspace.label(path.join(repository.top, name))),
  }));
}

export const gitLog = defineTool({
  name: 'git_log',
  verb: 'Git log',
  description:
    'List git commits, newest first. With oneline false, each comes with its message and changed files.',
  input: z.object({
    repo_path: repoPath,
    max_count: commitCount(20),
    oneline: z.boolean().default(true),
    file_path: z.string().optional(),
    branch: z.string().optional().describe('A revision, or a range such as main..topic'),
  }),
  touches: (input, workspace) => ({ reads: listReads(input, workspace) }),
  async run(input, context) {
    const { repository, file } = await openNamedRepository(input, context);
    const commits = await listCommits(
      repository,
      { count: input.max_count, revision: input.branch, file },
      context,
    );
    const text = input.oneline
      ? commits.map(describeBriefly).join('\n')
      : commits.map(describeFully).join('\n\n');
    return {
      text: text || 'There are no commits.',
      data: { commits },
      outcome: plural(commits.length, 'commit'),
    };
  },
});

async function showFile(
  repository: Repository,
  hash: string,
  file: string,
  { workspace, signal }: ToolContext,
): Promise<ToolResult> {
  const label = workspace.label(file);
  const args = ['cat-file', 'blob', `${hash}:${pathInRepository(repository, file)}`];
  const result = await readGit(repository.top, args, { signal, maxBytes: MAX_FILE_BYTES });
  if (result.code !== 0) throw new LatheError(`The commit ${shortHash(hash)} has no file ${label}.`);
  requireOutput(result);
  const { text } = requireText(label, result.stdout);
  return { text, data: { commit: hash, file: label, content: text }, outcome: `at ${shortHash(hash)}` };
}

export const gitShow = defineTool({
  name: 'git_show',
  verb: 'Git show',
  description:
    'Show a git commit with its files and patch, or with file_path that file as it was in the commit.',
  input: z.object({
    repo_path: repoPath,
    commit: z.string().default('HEAD'),
    file_path: z.string().optional(),
  }),
  touches: (input, workspace) => ({
    reads: listReads(input, workspace),
    subject: input.file_path ? undefined : input.commit,
  }),
  async run(input, context) {
    const { repository, file, pathspec } = await openNamedRepository(input, context);
    const hash = await requireCommit(repository.folder, input.commit || 'HEAD');
    if (file) return showFile(repository, hash, file, context);
    const [commit] = await listCommits(repository, { count: 1, revision: hash }, context);
    const patch = await readPatch(repository, {
      command: ['show', '--format=', '-m', '--first-parent', hash],
      pathspec,
      format: ['--stat=120', '--patch'],
      mayRead: context.files.mayRead,
      signal: context.signal,
    });
    warnOfPatchGaps(patch, context);
    return {
      text: [commit && describeFully({ ...commit, files: [] }), patch.text].join('\n\n'),
      data: { ...commit, patch: patch.text, truncated: patch.truncated },
      outcome: plural(patch.files.length, 'file'),
    };
  },
});

/** A commit is named once, above each run of its lines. */
function formatBlame(lines: BlameLine[]): string {
  const rows = lines.map(({ hash, date, author, subject, line, text }, index) => {
    const origin = /^0+$/.test(hash)
      ? 'Not committed'
      : `${shortHash(hash)} ${date.slice(0, 10)} ${author}: ${subject}`;
    return `${lines[index - 1]?.hash === hash ? '' : `${origin}\n`}${line}\t${text}`;
  });
  return rows.join('\n');
}

export const gitBlame = defineTool({
  name: 'git_blame',
  verb: 'Git blame',
  description: 'Show who last changed each line of a file, when, and in which git commit.',
  input: z.object({
    repo_path: repoPath,
    file_path: z.string().min(1),
    start_line: z.int().min(0).default(0),
    end_line: z.int().min(0).default(0),
  }),
  touches: (input, workspace) => ({ reads: listReads(input, workspace) }),
  async run(input, context) {
    const { repository, file = '' } = await openNamedRepository(input, context);
    const lines = await readBlame(repository, file, [input.start_line, input.end_line], context.signal);
    return {
      text: formatBlame(lines) || 'The file is empty.',
      data: { file: context.workspace.label(file), lines },
      outcome: plural(lines.length, 'line'),
    };
  },
});
