import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { LatheError } from '../../shared/errors.ts';
import { installPath } from '../config/install.ts';
import { resolveFolder } from '../files/workspace.ts';
import { omitVariables } from '../shell/environment.ts';

function findApp(): [executable: string, ...args: string[]] {
  // In the packaged app, this command is that same executable running as Node.
  if (process.versions.electron) return [process.execPath];
  const script = installPath('scripts', 'electron-path.mjs');
  if (!existsSync(script)) {
    throw new LatheError('This copy of Lathe has no desktop app. Run `lathe serve` to use it in a browser.');
  }
  const { status, stdout } = spawnSync(process.execPath, [script], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  if (status !== 0) throw new LatheError('Electron could not be set up. Run `lathe serve` to use a browser.');
  return [stdout.trim(), installPath()];
}

/** Runs the desktop app until it quits, and resolves to its exit code. */
export async function launchDesktop(given: readonly string[]): Promise<number> {
  const folders = given.map(resolveFolder);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new LatheError('There is no display to open a window on. Run `lathe serve` to use a browser.');
  }
  const [electron, ...args] = findApp();
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const child = spawn(electron, [...flags, ...args, ...folders], {
    env: omitVariables(process.env, ['ELECTRON_RUN_AS_NODE']),
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => child.kill());
  await once(child, 'exit');
  return child.exitCode ?? 1;
}
