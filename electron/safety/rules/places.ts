/** The places that get special care, wherever the workspace is. */
import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { resolveUserFolder } from '../../config/home.ts';
import { TRUSTED_PATHS } from '../../config/trust.ts';
import { listNames } from '../../files/list-names.ts';
import { isInRepository } from '../../files/ripgrep.ts';
import { resolveRealPath } from '../../files/workspace.ts';
import { readGit } from '../../git/run.ts';

export const SETTINGS_FOLDERS = ['.lathe', '.codeagent'];

const CREDENTIALS = [
  '.ssh',
  '.gnupg',
  '.aws',
  '.azure',
  '.kube',
  '.docker',
  '.netrc',
  '.pgpass',
  '.pypirc',
  '.vault-token',
  '.git-credentials',
  '.password-store',
  '.Xauthority',
  '.codeagent',
  '.codeagentrc',
  '.codex/auth.json',
  '.claude/.credentials.json',
  '.cargo/credentials',
  '.cargo/credentials.toml',
  '.gem/credentials',
  '.config/gh',
  '.config/gcloud',
  '.config/git/credentials',
  '.config/op',
  '.config/rclone',
  '.terraform.d/credentials.tfrc.json',
  '.cache/huggingface/token',
  '.local/share/keyrings',
  '.local/share/kwalletd',
  '.mozilla',
  '.config/google-chrome',
  '.config/chromium',
  'Library/Keychains',
  'Library/Cookies',
];

const PACKAGE_CACHES = [
  '.npm',
  '.yarn/berry/cache',
  '.bun/install/cache',
  '.local/share/pnpm/store',
  'Library/pnpm/store',
  '.cargo/registry',
  '.cargo/git',
  'go/pkg',
  '.m2/repository',
  '.gradle/caches',
  '.nuget/packages',
];
/** Not all of the cache folder: shells and editors keep code there that they run at start. */
const TOOL_CACHES =
  'pip uv pypoetry yarn Yarn pnpm node node-gyp deno go-build composer ccache sccache'.split(' ');

/** Without the ones whose links form a loop, which lead nowhere. */
export function toRealPaths(files: readonly (string | undefined)[]): string[] {
  const real = files.flatMap((file) => {
    try {
      return file && path.isAbsolute(file) ? resolveRealPath(file) : [];
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}

/** Credentials, and Lathe's own data. */
export function listPrivatePaths(home: string, env: NodeJS.ProcessEnv): string[] {
  return toRealPaths([home, ...CREDENTIALS.map((name) => path.join(resolveUserFolder(env), name))]);
}

export function listTempFolders(env: NodeJS.ProcessEnv): string[] {
  return toRealPaths(['/tmp', '/var/tmp', os.tmpdir(), env.TMPDIR]).filter((folder) => existsSync(folder));
}

function findCacheFolder(env: NodeJS.ProcessEnv): string {
  const user = resolveUserFolder(env);
  return env.XDG_CACHE_HOME || path.join(user, process.platform === 'darwin' ? 'Library/Caches' : '.cache');
}

/** `NAME=folder` for each tool whose cache does not exist yet, and could not be made from inside the sandbox. */
export function listStandInCaches(env: NodeJS.ProcessEnv): string[] {
  const usual = {
    npm_config_cache: path.join(resolveUserFolder(env), '.npm'),
    GOCACHE: path.join(findCacheFolder(env), 'go-build'),
    UV_CACHE_DIR: path.join(findCacheFolder(env), 'uv'),
  };
  return Object.entries(usual)
    .filter(([name, folder]) => !existsSync(env[name] || folder))
    .map(([name]) => `${name}=${path.join(os.tmpdir(), `lathe-cache-${process.getuid?.()}`, name)}`);
}

export function listPackageCaches(env: NodeJS.ProcessEnv): string[] {
  const user = resolveUserFolder(env);
  const caches = findCacheFolder(env);
  return toRealPaths([
    ...PACKAGE_CACHES.map((name) => path.join(user, name)),
    ...TOOL_CACHES.map((name) => path.join(caches, name)),
    ...['npm_config_cache', 'PIP_CACHE_DIR', 'UV_CACHE_DIR', 'GOCACHE', 'GOMODCACHE'].map(
      (name) => env[name],
    ),
  ]);
}

/** Whether or not they exist, and as their links lead. */
export function listSettingsPaths(root: string): string[] {
  const names = [...SETTINGS_FOLDERS, ...Object.values(TRUSTED_PATHS).flat()];
  return toRealPaths(names.map((name) => path.join(root, name)));
}

async function askGit(root: string, args: string[], separator: string): Promise<string[]> {
  const result = await readGit(root, args).catch(() => undefined);
  return result?.code === 0 ? result.stdout.toString().split(separator) : [];
}

function listGitFolderParts(folder: string): string[] {
  if (!existsSync(path.join(folder, 'HEAD')))
    return listNames(folder).flatMap((name) => listGitFolderParts(path.join(folder, name)));
  const own = ['config', 'config.worktree', 'commondir', 'hooks'].map((name) => path.join(folder, name));
  return [...own, ...['modules', 'worktrees'].flatMap((name) => listGitFolderParts(path.join(folder, name)))];
}

export interface GitPlaces {
  /** Files and folders that make git run programs. */
  paths: string[];
  /** Where git looks for hooks, whether or not it exists. */
  hooks?: string;
}

export async function findGitPlaces(root: string): Promise<GitPlaces> {
  if (!isInRepository(root)) return { paths: [] };
  const [[up = '', common = '.git'], listing] = await Promise.all([
    askGit(root, ['rev-parse', '--show-cdup', '--git-common-dir'], '\n'),
    askGit(root, ['config', '--list', '--show-origin', '-z'], '\0'),
  ]);
  const [top, gitFolder, dotGit] = [
    path.resolve(root, up),
    path.resolve(root, common),
    path.join(root, '.git'),
  ];
  // The listing alternates origins and settings. Those of the command line are `readGit`'s own.
  const settings = listing.flatMap((origin, index) =>
    index % 2 === 0 && origin.startsWith('file:')
      ? { file: origin.slice('file:'.length), text: listing[index + 1] ?? '' }
      : [],
  );
  const chosen = settings
    .findLast(({ text }) => text.startsWith('core.hookspath\n'))
    ?.text.replace(/^.*\n/, '');
  const hooks = chosen
    ? path.resolve(top, chosen.replace(/^~(?=\/)/, os.homedir))
    : path.join(gitFolder, 'hooks');
  const paths = [
    ...settings.map(({ file }) => path.resolve(top, file)),
    ...(existsSync(path.join(dotGit, 'HEAD')) ? [] : [dotGit]),
    ...(existsSync(path.join(gitFolder, 'HEAD')) ? listGitFolderParts(gitFolder) : []),
    // Husky's hooks run the scripts one folder up, and any hook may be a link to a script in the project.
    path.basename(hooks) === '_' ? path.dirname(hooks) : hooks,
    ...listNames(hooks).map((name) => path.join(hooks, name)),
  ];
  return { paths: toRealPaths([...new Set(paths)]), hooks: toRealPaths([hooks])[0] };
}
