import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import os from 'node:os';
import path from 'node:path';
import { signalGroup } from './process-groups.ts';

export type Environment = Record<string, string | undefined>;

const LOGIN_TIMEOUT_MS = 5000;
const MAX_LOGIN_OUTPUT = 4 * 1024 * 1024;

const PROVIDER_KEYS = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'OPENROUTER_API_KEY',
  'MISTRAL_API_KEY',
  'GROQ_API_KEY',
  'CEREBRAS_API_KEY',
  'OPENAI_API_KEY',
];

/** Facts about the shell that was asked, which would be untrue of any other process. */
const TRANSIENT_VARIABLES = ['_', 'PWD', 'OLDPWD', 'SHLVL', 'TERM', 'LATHE_READING_ENVIRONMENT'];

/** `env` less the named variables. Case is ignored, as Windows ignores it. */
export function omitVariables(env: Environment, names: readonly string[]): Environment {
  const omitted = new Set(names.map((name) => name.toUpperCase()));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !omitted.has(name.toUpperCase())));
}

/** `env` less the providers' keys and the variables that the user's settings name as keys. */
export function withoutKeys(env: Environment, keyVariables: readonly string[] = []): Environment {
  return omitVariables(env, [...PROVIDER_KEYS, ...keyVariables]);
}

function readAccountShell(): string | null {
  try {
    return os.userInfo().shell;
  } catch {
    // A container's user may have no entry in the password file.
    return null;
  }
}

export function findLoginShell(env: Environment): string {
  const shell = env.SHELL || readAccountShell();
  // A service account's "shell" runs nothing, so a hook that is meant to block would not.
  return shell && !/\/(nologin|false)$/.test(shell) ? shell : '/bin/sh';
}

/** A desktop session may pass on `linux` or `dumb` from the console that started it. */
function startedFromTerminal(env: Environment): boolean {
  return Boolean(env.TERM_PROGRAM) || !['', 'dumb', 'linux'].includes(env.TERM ?? '');
}

function parseVariables(listing: string): Environment {
  const pairs = listing.split('\0').flatMap((entry): [string, string][] => {
    const equals = entry.indexOf('=');
    return equals > 0 ? [[entry.slice(0, equals), entry.slice(equals + 1)]] : [];
  });
  return omitVariables(Object.fromEntries(pairs), TRANSIENT_VARIABLES);
}

/** Empty when the shell is missing, fails or takes too long. */
function askLoginShell(env: Environment, timeoutMs: number): Promise<Environment> {
  // Start-up files may print anything, so the listing stands between two marks.
  const mark = randomUUID();
  const shell = findLoginShell(env);
  // csh takes -l only when it is the sole flag.
  const flags = path.basename(shell).endsWith('csh') ? ['-ic'] : ['-i', '-l', '-c'];
  const child = spawn(shell, [...flags, `printf ${mark}; /usr/bin/env -0; printf ${mark}`], {
    // Never in a project, where a prompt or a version manager would run that project's code.
    cwd: env.HOME ?? os.homedir(),
    env: { ...env, LATHE_READING_ENVIRONMENT: '1' },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  return new Promise((resolve) => {
    const finish = (variables: Environment): void => {
      clearTimeout(timer);
      child.stdout.destroy();
      child.unref();
      resolve(variables);
    };
    const giveUp = (): void => {
      if (child.pid !== undefined) signalGroup(child.pid, 'SIGKILL');
      finish({});
    };
    const timer = setTimeout(giveUp, timeoutMs);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      const [, listing = '', after] = output.split(mark);
      if (after !== undefined) finish(parseVariables(listing));
      else if (output.length > MAX_LOGIN_OUTPUT) giveUp();
    });
    child.on('error', () => finish({})).on('close', () => finish({}));
  });
}

async function readEnvironment(env: Environment, timeoutMs: number): Promise<Environment> {
  const inherited = omitVariables(env, ['ELECTRON_RUN_AS_NODE']);
  if (process.platform === 'win32' || startedFromTerminal(env)) return inherited;
  const login = await askLoginShell(inherited, timeoutMs);
  // Some profiles set PATH outright, which would lose what the launcher added to it.
  const folders = [login.PATH, inherited.PATH].flatMap((list) => list?.split(path.delimiter) ?? []);
  return { ...inherited, ...login, PATH: [...new Set(folders)].join(path.delimiter) || undefined };
}

/**
 * An app started from the Dock or a launcher lacks what the user's shell profile sets, PATH above all.
 * The function returned asks the login shell on its first call only, and never rejects.
 */
export function createShellEnvironment(
  env: Environment = process.env,
  timeoutMs = LOGIN_TIMEOUT_MS,
): () => Promise<Environment> {
  let reading: Promise<Environment> | undefined;
  return () => (reading ??= readEnvironment(env, timeoutMs));
}
