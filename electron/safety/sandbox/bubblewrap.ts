/** The sandbox on Linux. */
import { mkdirSync, rmdirSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { listPinnedFolders, type Grant, type Limit } from './limits.ts';

/**
 * In its own process namespace a command can neither see nor signal other programs, and all that it starts
 * ends with it. `--die-with-parent` is left out, as it would end a server as soon as its shell had returned.
 */
export const BUBBLEWRAP_BASE =
  '--unshare-user-try --unshare-pid --unshare-ipc --cap-drop ALL --ro-bind / / --dev /dev --proc /proc'.split(
    ' ',
  );

const DESKTOP_VARIABLES = ['DISPLAY', 'WAYLAND_DISPLAY', 'DBUS_SESSION_BUS_ADDRESS', 'SSH_AUTH_SOCK', 'TMUX'];

/** How many running commands have each reserved folder mounted. Removing it would lift their mounts. */
const reservations = new Map<string, number>();

/** What a reserved folder seems to hold. Git overlooks it, so `git clean` and `git stash -u` still work. */
function preparePlaceholder(home: string): string {
  const folder = path.join(home, 'placeholder');
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, '.gitignore'), '*\n');
  return folder;
}

/** Bubblewrap would make the mount point itself, but only after the checkpoint, as if the command had. */
function reserve(folder: string): void {
  reservations.set(folder, (reservations.get(folder) ?? 0) + 1);
  try {
    mkdirSync(folder);
  } catch {
    // It is there already, or bubblewrap will say why it cannot be.
  }
}

function release(folder: string): void {
  const count = (reservations.get(folder) ?? 1) - 1;
  if (count > 0) return void reservations.set(folder, count);
  reservations.delete(folder);
  try {
    rmdirSync(folder);
  } catch {
    // It was never made, or the user has put something in it.
  }
}

function toMount({ path: file, access }: Limit, home: string): string[] {
  if (access === 'write') return ['--bind-try', file, file];
  if (access === 'read') return ['--ro-bind-try', file, file];
  if (access === 'reserved') return ['--ro-bind', preparePlaceholder(home), file];
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return [];
  // A device on a mount that allows none cannot be opened, so nothing takes the file for an empty one.
  return stats.isDirectory() ? ['--tmpfs', file] : ['--ro-bind', '/dev/null', file];
}

export function launchBubblewrap(
  program: string,
  limits: readonly Limit[],
  grant: Grant,
  home: string,
): { launcher: string[]; release(this: void): void } {
  const pins = listPinnedFolders(limits).map((folder): Limit => ({ path: folder, access: 'write' }));
  const mounts = [...limits, ...pins]
    .sort((a, b) => a.path.length - b.path.length)
    .map((entry) => toMount(entry, home));
  const held = limits.filter((entry) => entry.access === 'reserved' || reservations.has(entry.path));
  for (const entry of held) reserve(entry.path);
  return {
    launcher: [
      program,
      ...BUBBLEWRAP_BASE,
      ...(grant.network ? [] : ['--unshare-net']),
      ...mounts.flat(),
      ...mounts.flatMap(([kind, folder = '']) => (kind === '--tmpfs' ? ['--remount-ro', folder] : [])),
      ...DESKTOP_VARIABLES.flatMap((name) => ['--unsetenv', name]),
      // Here-documents and `sort` need scratch space, and this one ends with the command.
      ...(grant.writes ? [] : ['--setenv', 'TMPDIR', '/dev/shm']),
      '--chdir',
      grant.cwd,
      '--',
    ],
    release: () => held.forEach((entry) => release(entry.path)),
  };
}
