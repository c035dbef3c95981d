/** Brings a plugin's files into a scratch folder. Nothing that it holds is run: no install script, no git hook. */
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { devNull } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { describeError, errorCode, LatheError } from '../../shared/errors.ts';
import { abbreviate } from '../../shared/text.ts';
import { isInside } from '../files/workspace.ts';
import { requireName } from '../git/repository.ts';
import { requireOutput, writeGit } from '../git/run.ts';
import { isFolder } from './definitions.ts';

export const MAX_FILES = 10_000;
export const MAX_BYTES = 100 * 1024 * 1024;
export const TOO_LARGE = 'A plugin may have at most 10,000 files and 100 MB.';
const TIMEOUT_MS = 300_000;
const GIT_URL = /^(?:git\+)?((?:(?:https?|ssh|git|file):\/\/|[\w.-]+@[\w.-]+:)[^#]+)(?:#([^:]*)(?::(.+))?)?$/;
/** Only a registry's packages: for a folder or a git address, npm would run the `prepare` script. */
const NPM_PACKAGE = /^(?:@\w[\w.-]*\/)?\w[\w.-]*(?:@[\w^~<>=*][\w.+^~<>=* -]*)?$/;
const TARBALL = /\.(tgz|tar\.gz|tar)$/i;

export interface Fetching {
  scratch: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** A path becomes absolute, so that an update finds it from anywhere. */
export function settleSource(source: string, resolve: (file: string) => string): string {
  return source.startsWith('npm:') || GIT_URL.test(source) ? source : resolve(source);
}

const nameOf = (source: string): string =>
  path
    .basename(source)
    .replace(TARBALL, '')
    .replace(/\.git$/, '') || 'plugin';

async function unpack(tarball: string, { scratch }: Fetching): Promise<string> {
  const { extract } = await import('tar');
  const folder = path.join(scratch, 'unpacked');
  mkdirSync(folder);
  let [files, bytes] = [0, 0];
  const fits = (): boolean => files <= MAX_FILES && bytes <= MAX_BYTES;
  function admit(_name: string, { size }: { size: number }): boolean {
    [files, bytes] = [files + 1, bytes + size];
    return fits();
  }
  await extract({ file: tarball, cwd: folder, strict: true, preserveOwner: false, filter: admit }).catch(
    (error: unknown) => {
      throw new LatheError(`Cannot unpack ${path.basename(tarball)}. ${describeError(error)}`);
    },
  );
  if (!fits()) throw new LatheError(TOO_LARGE);
  const [only = '', another] = readdirSync(folder);
  const isWrapped = !another && !['skills', 'agents', 'commands', 'hooks', '.claude-plugin'].includes(only);
  return isWrapped && isFolder(path.join(folder, only)) ? path.join(folder, only) : folder;
}

async function download(specifier: string, fetching: Fetching): Promise<string> {
  const { scratch, env, signal } = fetching;
  if (!NPM_PACKAGE.test(specifier) || TARBALL.test(specifier))
    throw new LatheError(
      `"${specifier}" is not a package of an npm registry. Write npm:NAME or npm:NAME@VERSION.`,
    );
  const shell = process.platform === 'win32';
  const args = ['pack', '--ignore-scripts', '--no-update-notifier', shell ? `"${specifier}"` : specifier];
  await promisify(execFile)('npm', args, { cwd: scratch, env, signal, shell }).catch((error: unknown) => {
    const reason =
      errorCode(error) === 'ENOENT' ? 'npm is not installed.' : abbreviate(describeError(error), 400);
    throw new LatheError(`Cannot get ${specifier} from npm. ${reason}`);
  });
  return unpack(path.join(scratch, readdirSync(scratch).find((name) => TARBALL.test(name)) ?? ''), fetching);
}

async function clone(url: string, revision: string, { scratch, signal }: Fetching): Promise<string> {
  const folder = path.join(scratch, 'cloned');
  const branch = revision ? ['--branch', requireName(revision, 'branch or tag')] : [];
  const args = ['clone', '--quiet', '--depth=1', '--template=', '--no-recurse-submodules', ...branch];
  const env = { GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file' };
  const hookless = ['-c', `core.hooksPath=${devNull}`];
  requireOutput(await writeGit(scratch, [...hookless, ...args, '--', url, folder], { env, signal }));
  return folder;
}

/** The plugin's folder, and the name that it has if it has no manifest. */
export async function fetchPlugin(
  source: string,
  given: Fetching,
): Promise<{ folder: string; name: string }> {
  const fetching = { ...given, signal: AbortSignal.any([given.signal, AbortSignal.timeout(TIMEOUT_MS)]) };
  const [, url, revision = '', part = ''] = GIT_URL.exec(source) ?? [];
  if (source.startsWith('npm:')) {
    const specifier = source.slice('npm:'.length);
    return { folder: await download(specifier, fetching), name: nameOf(specifier.replace(/(?<=.)@.*/, '')) };
  }
  if (url) {
    const top = realpathSync.native(await clone(url, revision, fetching));
    const folder = path.join(top, part);
    if (!isFolder(folder) || !isInside(top, realpathSync.native(folder)))
      throw new LatheError(`${url} has no folder ${part}.`);
    return { folder, name: nameOf(part || url) };
  }
  if (isFolder(source)) return { folder: source, name: path.basename(source) };
  if (existsSync(source) && TARBALL.test(source))
    return { folder: await unpack(source, fetching), name: nameOf(source) };
  throw new LatheError(
    `${source} is not a folder or a tarball. A plugin can also come from a git URL, or npm:NAME.`,
  );
}
