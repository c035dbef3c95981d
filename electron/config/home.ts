import { homedir } from 'node:os';
import path from 'node:path';

/** The folder of all user settings and data, shared by every face. */
export function resolveHome(env: NodeJS.ProcessEnv): string {
  if (env.LATHE_HOME) return path.resolve(env.LATHE_HOME);
  const user = resolveUserFolder(env);
  if (process.platform === 'win32')
    return path.join(env.APPDATA || path.join(user, 'AppData', 'Roaming'), 'Lathe');
  if (process.platform === 'darwin') return path.join(user, 'Library', 'Application Support', 'Lathe');
  return path.join(env.XDG_CONFIG_HOME || path.join(user, '.config'), 'lathe');
}

/** What `~` means. */
export function resolveUserFolder(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}
