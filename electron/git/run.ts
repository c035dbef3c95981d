import { devNull } from 'node:os';
import { normalize } from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import { type GitOptions, type GitResult, spawnGit } from './process.ts';

export type { GitOptions, GitResult };

const PLAIN_OUTPUT = ['color.ui=false', 'core.quotePath=false'];

const INERT_SETTINGS = [
  'core.fsmonitor=',
  `core.hooksPath=${devNull}`,
  'log.showSignature=false',
  'diff.submodule=short',
  'status.submoduleSummary=false',
  'submodule.recurse=false',
];

/** Settings that name a program. Most have a part that the repository chooses, so they must be looked up. */
const PROGRAM_SETTINGS =
  /^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(command|textconv))|merge\..*\.driver|gpg\.(.*\.)?program|hook\..*\.command|core\.alternaterefscommand)$/s;

/** Looking for edits inside a submodule would run git there, under settings that were not looked up. */
const SKIP_SUBMODULE_EDITS = '--ignore-submodules=dirty';
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', SKIP_SUBMODULE_EDITS];

const INERT_FLAGS: Record<string, string[]> = {
  blame: ['--no-textconv'],
  diff: DIFF_FLAGS,
  'diff-files': DIFF_FLAGS,
  'diff-index': DIFF_FLAGS,
  'diff-tree': DIFF_FLAGS,
  log: DIFF_FLAGS,
  show: DIFF_FLAGS,
  status: [SKIP_SUBMODULE_EDITS],
};

/** These never pass content through a driver or check a signature, which saves looking the settings up. */
const DRIVERLESS_COMMANDS = ['rev-parse', 'ls-tree', 'merge-base', 'symbolic-ref', 'check-ignore', 'config'];

/** A partial clone fetches missing objects through a transport of the repository's choosing. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

const asArguments = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

async function blankPrograms(folder: string, signal?: AbortSignal): Promise<string[]> {
  const listing = await spawnGit(folder, ['config', '--list', '--name-only', '-z'], { signal });
  const names = requireOutput(listing)
    .split('\0')
    .filter((name) => PROGRAM_SETTINGS.test(name));
  const unspeakable = names.find((name) => /[=\uFFFD]/.test(name));
  if (unspeakable) {
    throw new LatheError(
      `Git's setting ${unspeakable} names a program and cannot be switched off. Remove it.`,
    );
  }
  return [...new Set(names)].map((name) => `${name}=`);
}

/**
 * Runs a command that only reads; `args` start with its name. No program that git's configuration names is
 * run, so it is safe in a folder that nobody has vouched for. A failure of git's is a result, not an exception.
 */
export async function readGit(
  folder: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const [command = '', ...rest] = args;
  const blanked = DRIVERLESS_COMMANDS.includes(command) ? [] : await blankPrograms(folder, options.signal);
  const settings = asArguments([...PLAIN_OUTPUT, ...INERT_SETTINGS, ...blanked]);
  return spawnGit(folder, [...settings, command, ...(INERT_FLAGS[command] ?? []), ...rest], {
    ...options,
    env: { ...options.env, ...OFFLINE },
  });
}

/** Runs a command that the user has approved, with the repository's hooks and filters as usual. */
export function writeGit(
  folder: string,
  args: readonly string[],
  options: GitOptions = {},
): Promise<GitResult> {
  return spawnGit(folder, [...asArguments(PLAIN_OUTPUT), ...args], options);
}

/** The whole output of a command that succeeded. Otherwise throws git's own account of what went wrong. */
export function requireOutput({ code, stdout, stderr, truncated }: GitResult): string {
  if (truncated)
    throw new LatheError('Git printed more than Lathe can hold. Ask for less.', { code: 'too-large' });
  if (code === 0) return stdout.toString();
  const reason = (stderr.trim() || stdout.toString().trim()).replace(/^fatal: /, '');
  throw new LatheError(reason || `Git exited with code ${code}.`, {
    code: /not a git repository/i.test(reason) ? 'not-a-repository' : 'git',
  });
}

/** The top of the work tree that holds `folder`, or undefined when there is none that git will read. */
export async function findRepository(folder: string, signal?: AbortSignal): Promise<string | undefined> {
  const { code, stdout } = await readGit(folder, ['rev-parse', '--show-toplevel'], { signal });
  const top = stdout.toString().replace(/\n$/, '');
  return code === 0 && top ? normalize(top) : undefined;
}
