/** Tries each part of the installation for real, and says how to mend what fails. */
import { accessSync, constants } from 'node:fs';
import { describeError } from '../../shared/errors.ts';
import type { Finding } from '../../shared/protocol/app.ts';
import type { Client } from '../../shared/protocol/index.ts';
import { installPath } from '../config/install.ts';
import { findChosenRipgrep } from '../files/ripgrep-process.ts';
import { listFiles } from '../files/ripgrep.ts';
import { readGit, requireOutput } from '../git/run.ts';
import { noteSuspicion } from '../store/damage.ts';
import type { HostServices } from './services.ts';

/** For `--pathspec-from-file`. */
const OLDEST_GIT = [2, 31] as const;
const REINSTALL = 'Install Lathe again. In a checkout, run `npm ci`.';

type Verdict = Omit<Finding, 'name'>;
type Call = Client['call'];

interface Check {
  name: string;
  /** For when it throws. */
  remedy: string;
  run(host: HostServices, call: Call, signal: AbortSignal): Promise<Verdict>;
}

const ok = (detail: string): Verdict => ({ state: 'ok', detail });

const CHECKS: Check[] = [
  {
    name: 'Store',
    remedy: 'Free some disk space, or point LATHE_HOME at a folder that you can write to.',
    async run({ store, home }) {
      accessSync(home, constants.W_OK);
      const { database } = store;
      const result = String(database.pragma('quick_check(1)', { simple: true }));
      if (result === 'ok')
        return ok(`${database.name}, format ${String(database.pragma('user_version', { simple: true }))}`);
      noteSuspicion(database.name);
      return {
        state: 'fault',
        detail: result,
        remedy: 'Start Lathe again. It sets the damaged file aside and keeps what can be read.',
      };
    },
  },
  {
    name: 'Settings',
    remedy: 'Correct that line.',
    async run(_host, call) {
      const { warnings, files } = await call('settings/list', {});
      return warnings.length === 0
        ? ok(files.user)
        : {
            state: 'warning',
            detail: warnings.join(' '),
            remedy: '`lathe config` shows where each value comes from.',
          };
    },
  },
  {
    name: 'Git',
    remedy: 'Install git and put it on the PATH.',
    async run(_host, _call, signal) {
      const version = requireOutput(await readGit(installPath(), ['version'], { signal })).trim();
      const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
      const isRecent = major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1]);
      return isRecent
        ? ok(version)
        : { state: 'fault', detail: version, remedy: `Update git to ${OLDEST_GIT.join('.')} or later.` };
    },
  },
  {
    name: 'Search',
    remedy: `Point AG_PATH at a ripgrep that runs, or unset it. Otherwise: ${REINSTALL}`,
    async run(_host, _call, signal) {
      await listFiles(installPath('resources'), { limit: 1, signal });
      const chosen = findChosenRipgrep();
      if (chosen || !process.env.AG_PATH) return ok(`${chosen ?? 'ripgrep'} runs`);
      const detail = "AG_PATH does not name a ripgrep, so Lathe's own is used.";
      return { state: 'warning', detail, remedy: 'Unset it, or point it at `rg`.' };
    },
  },
  {
    name: 'Terminal',
    remedy: 'Install Python, make and a C++ compiler, then run `npm rebuild node-pty`.',
    run: () => import('node-pty').then(() => ok('node-pty loads')),
  },
  {
    name: 'Analysis',
    remedy: REINSTALL,
    async run(_host, call, signal) {
      const files = [{ path: installPath('doctor.py'), before: null, after: 'def one():\n    return 1\n' }];
      await call('analysis/compare', { files }, signal);
      return ok('a worker parses');
    },
  },
  {
    name: 'Sandbox',
    remedy: 'See the fault under Settings.',
    async run(_host, call) {
      const { kind, detail } = await call('sandbox/status', {});
      return kind
        ? ok(kind)
        : { state: 'warning', detail, remedy: 'Until there is one, commands ask before they run.' };
    },
  },
  {
    name: 'Keychain',
    remedy: 'Unlock it.',
    async run({ keys }) {
      if (await keys.hasKeychain()) return ok('it answers');
      const remedy =
        'Give keys in environment variables, or on Linux install libsecret and run a keyring such as GNOME Keyring.';
      return { state: 'warning', detail: 'There is none, so a key lasts only until Lathe stops.', remedy };
    },
  },
  {
    name: 'Provider',
    remedy: 'Run `lathe setup`.',
    async run(_host, call, signal) {
      const { provider, model, ready } = await call('providers/status', {});
      if (!ready)
        return {
          state: 'warning',
          detail: `There is no key for ${provider}. Only the chat needs one.`,
          remedy: 'Run `lathe setup`.',
        };
      const models = await call('providers/models', { provider }, signal);
      if (models.some(({ id }) => id === model || id.startsWith(`${model}:`)))
        return ok(`${provider} answers, and has ${model}`);
      return {
        state: 'warning',
        detail: `${provider} answers, and does not list ${model}.`,
        remedy: '`lathe models` lists those that it has.',
      };
    },
  },
];

export function examine(host: HostServices, call: Call, signal: AbortSignal): Promise<Finding[]> {
  return Promise.all(
    CHECKS.map(async (check): Promise<Finding> => {
      const { name, remedy } = check;
      const verdict = await check
        .run(host, call, signal)
        .catch((error: unknown): Verdict => ({ state: 'fault', detail: describeError(error), remedy }));
      return { name, ...verdict };
    }),
  );
}
