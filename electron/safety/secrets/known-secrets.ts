/** The values that are known to be secret: keys, secret variables, and what `.env` files hold. */
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { parseEnv } from 'node:util';
import type { Workspace } from '../../contracts/workspace.ts';
import { DEPENDENCY_FOLDERS } from '../../files/globs.ts';
import { readBytes } from '../../files/read.ts';
import { decodeText } from '../../files/text.ts';
import { createMask, toAssignedSecret } from './mask.ts';

const ENV_FILE = /^(\.env(rc|\..+)?|.+\.env)$/;
const EXAMPLE_FILE = /example|sample|template|\.dist$|\.(d\.ts|[cm]?[jt]s)$/;
const SECRET_NAME =
  /(?:^|_)(?:\w*KEY|\w*TOKEN|\w*SECRET|\w*PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|SALT|DSN)(?:_|$)/i;
const PLAIN_NAME =
  /(?:^|_)(?:NAME|HOST(?:NAME)?|DOMAIN|ENV|REGION|LEVEL|MODEL|DIR|PATH|FILE|BUCKET|USER(?:NAME)?|EMAIL|VERSION|MODULE|APP|IMAGE|DB|TZ|TIMEZONE|TYPE|DRIVER|ALGORITHM|HEADER)$/i;
/** A switch, another variable, or a path. */
const PLAIN_VALUE = /^([Tt]rue|[Ff]alse|null|[Nn]one|\$\{?\w+\}?|[.~]*\/([a-z\d_/-]*|[\w/-]*\.[\w./-]*))$/;
const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s@]{3,})@/;
const SEARCH_DEPTH = 2;
const MAX_FOLDERS = 400;
const MAX_FILE_BYTES = 256 * 1024;
const SEARCH_LIFE_MS = 10_000;

const isEnvFile = (file: string): boolean =>
  ENV_FILE.test(path.basename(file)) && !EXAMPLE_FILE.test(path.basename(file));
const isWordLike = (value: string): boolean => value.length < 8 || /^[a-z]{1,11}$/.test(value);

/** The texts to mask for one variable. Masking `development` or `localhost` everywhere would only hide code. */
function listSecretTexts(name: string, value: string, isFromFile: boolean): string[] {
  const password = URL_PASSWORD.exec(value)?.[1];
  if (password) return isWordLike(password) ? [value] : [password];
  if (value.length < 4 || PLAIN_VALUE.test(value) || PLAIN_NAME.test(name)) return [];
  const lines = value.split('\n').filter((line) => line.length >= 16 && !line.startsWith('-----'));
  if (SECRET_NAME.test(name)) return isWordLike(value) ? toAssignedSecret(name, value) : [value, ...lines];
  const isAddress = value.includes('://') && !/[\w-]{24}/.test(value);
  return isFromFile && value.length >= 12 && !/\s/.test(value) && !isAddress ? [value] : [];
}

async function findEnvFiles(roots: readonly string[], maxDepth: number): Promise<string[]> {
  const files: string[] = [];
  let folders = roots;
  for (let depth = 0; depth <= maxDepth; depth++) {
    const listings = await Promise.all(
      folders.map((folder) => readdir(folder, { withFileTypes: true }).catch(() => [])),
    );
    const entries = listings
      .flat()
      .filter(({ name }) => name !== '.git' && !DEPENDENCY_FOLDERS.includes(name));
    const locate = (entry: (typeof entries)[number]): string => path.join(entry.parentPath, entry.name);
    files.push(...entries.filter((entry) => !entry.isDirectory() && isEnvFile(entry.name)).map(locate));
    folders = entries
      .filter((entry) => entry.isDirectory())
      .slice(0, MAX_FOLDERS)
      .map(locate);
  }
  return files;
}

export interface SecretSources {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
  /** The providers' keys that this run has seen, by the name to show. */
  listKeys(this: void): Record<string, string | undefined>;
}

/**
 * The function returned gives a mask that is up to date, also with any `.env` file among `touched`. A value is
 * remembered once seen, since a command may delete the file that it came from.
 */
export function watchSecrets({
  workspace,
  env,
  listKeys,
}: SecretSources): (touched?: readonly string[]) => Promise<(text: string) => string> {
  const secrets = new Map<string, string>();
  let search: { startedAt: number; files: Promise<string[]> } | undefined;
  let built = { size: 0, mask: createMask(secrets) };

  function learn(variables: Record<string, string | undefined>, isFromFile: boolean): void {
    for (const [name, value = ''] of Object.entries(variables))
      for (const text of listSecretTexts(name, value.trim(), isFromFile)) secrets.set(text, name);
  }

  async function learnFile(file: string): Promise<void> {
    const bytes = await readBytes(file).catch(() => null);
    if (bytes && bytes.length <= MAX_FILE_BYTES)
      learn(parseEnv(decodeText(bytes).text) as Record<string, string>, true);
  }

  learn(env, false);
  return async (touched = []) => {
    const roots = workspace.roots.map((root) => root.path);
    if (!search || Date.now() - search.startedAt > SEARCH_LIFE_MS)
      search = { startedAt: Date.now(), files: findEnvFiles(roots, SEARCH_DEPTH) };
    const found = await Promise.all([search.files, findEnvFiles(roots, 0)]);
    await Promise.all([...new Set([...found.flat(), ...touched.filter(isEnvFile)])].map(learnFile));
    for (const [name, key = ''] of Object.entries(listKeys()))
      if (!isWordLike(key.trim())) secrets.set(key.trim(), name);
    if (built.size !== secrets.size) built = { size: secrets.size, mask: createMask(secrets) };
    return built.mask;
  };
}
