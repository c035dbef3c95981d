import { homedir } from 'node:os';
import path from 'node:path';

/** The folder of all user settings and data, shared by every face. */
export function resolveHome(env: NodeJS.ProcessEnv): string {
  if (env.LATHE_HOME) return path.resolve(env.LATHE_HOME);
  return path.join(
    resolveAppsFolder(env),
    ['win32', 'darwin'].includes(process.platform) ? 'Lathe' : 'lathe',
  );
}

/** Where this system's programs keep a user's settings. */
export function resolveAppsFolder(env: NodeJS.ProcessEnv): string {
  const user = resolveUserFolder(env);
  if (process.platform === 'win32') return env.APPDATA || path.join(user, 'AppData', 'Roaming');
  if (process.platform === 'darwin') return path.join(user, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || path.join(user, '.config');
}

/** What `~` means. */
export function resolveUserFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
