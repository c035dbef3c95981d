/** What a sandboxed command may reach, whichever program enforces it. */
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { listNames } from '../../files/list-names.ts';
import { listFiles } from '../../files/ripgrep.ts';
import { isInside } from '../../files/workspace.ts';
import {
  listPackageCaches,
  listSettingsPaths,
  listTempFolders,
  SETTINGS_FOLDERS,
  toRealPaths,
} from '../rules/places.ts';
import { isUnder, type Policy, type Rule } from '../rules/policy.ts';

/** Each is a mount, and bubblewrap takes at most 9,000 arguments. */
const MAX_MATCHES = 1000;
const SOCKETS = [
  '/run/dbus',
  '/run/docker.sock',
  '/var/run/docker.sock',
  '/run/podman',
  '/run/containerd',
  '/run/screen',
  '/run/snapd.socket',
  '/run/systemd/private',
  '/run/libvirt',
];
const TEMP_SOCKETS = /^(\.X11-unix|\.ICE-unix|ssh-|tmux-|dbus-|vscode-(ipc|git)|nvim\.|emacs\d)/;

export interface Grant {
  cwd: string;
  network: boolean;
  /** False for a command that was judged to only read: if that was wrong, it still changes nothing. */
  writes: boolean;
  /** It goes on after its call, and later commands may want to reach it. */
  background?: boolean;
}

export interface Limit {
  path: string;
  /** `reserved` is a folder that does not exist and must not be made. */
  access: 'write' | 'read' | 'none' | 'reserved';
}

async function findMatches(rules: readonly Rule[], { workspace }: Policy): Promise<string[]> {
  const patterns = rules.map((rule) => rule.path());
  const open = patterns.filter((pattern) => pattern.wholePaths.length === 0);
  const walks = [...new Set(open.flatMap((pattern) => pattern.bases))]
    .filter((base) => statSync(base, { throwIfNoEntry: false })?.isDirectory())
    .map((base) =>
      listFiles(base, {
        includeIgnored: true,
        maxDepth: workspace.rootOf(base) ? undefined : 2,
        accept: (file) => open.some((pattern) => pattern.matches(file)),
        limit: MAX_MATCHES,
      }),
    );
  const found = await Promise.all(walks);
  if (found.some((walk) => walk.truncated)) {
    throw new LatheError(
      `The deny rules match over ${MAX_MATCHES} files, more than the sandbox can guard one by one. Deny their folders instead.`,
    );
  }
  return [...patterns.flatMap((pattern) => pattern.wholePaths), ...found.flatMap((walk) => walk.paths)];
}

/** Through these a command could have the desktop, an agent or a daemon act for it. */
function listSockets(env: NodeJS.ProcessEnv): string[] {
  return toRealPaths([
    ...SOCKETS,
    ...listTempFolders(env).flatMap((temp) =>
      listNames(temp)
        .filter((name) => TEMP_SOCKETS.test(name))
        .map((name) => path.join(temp, name)),
    ),
    `/run/user/${process.getuid?.()}`,
    env.XDG_RUNTIME_DIR,
    env.SSH_AUTH_SOCK,
    env.XAUTHORITY,
    /unix:path=([^,;]+)/.exec(env.DBUS_SESSION_BUS_ADDRESS ?? '')?.[1],
    /^unix:\/\/(.+)/.exec(env.DOCKER_HOST ?? '')?.[1],
  ]);
}

/** A project or a home that is kept inside temp does not make its surroundings temporary. */
function listSurroundings(temps: readonly string[], folders: readonly string[]): string[] {
  return temps.flatMap((temp) =>
    folders
      .filter((folder) => folder !== temp && isInside(temp, folder))
      .map((folder) => path.join(temp, path.relative(temp, folder).split(path.sep)[0] ?? '')),
  );
}

const limit = (access: Limit['access'], files: readonly string[]): Limit[] =>
  files
    .filter((file) => existsSync(file) === (access !== 'reserved'))
    .map((file) => ({ path: file, access }));

async function listWriteLimits(policy: Policy): Promise<Limit[]> {
  const { env, workspace, writable, userFolder } = policy;
  const roots = workspace.roots.map((root) => root.path);
  const temps = listTempFolders(env);
  const [git, denied] = await Promise.all([policy.findGitPlaces(), findMatches(policy.writeDenials, policy)]);
  const guarded = [...roots.flatMap(listSettingsPaths), ...git.flatMap((places) => places.paths), ...denied];
  // Scaffolding tools insist on an empty folder, and an empty folder has no settings to shadow.
  const settled = roots.filter((root) => listNames(root).some((name) => name !== '.git'));
  const reserved = [
    ...settled.flatMap((root) => toRealPaths(SETTINGS_FOLDERS.map((name) => path.join(root, name)))),
    ...git.flatMap((places) => places.hooks ?? []),
  ].map(findFirstMissing);
  const isOpen = (file: string): boolean => isUnder(writable, file);
  return [
    ...limit('read', [...listSurroundings(temps, [...roots, ...toRealPaths([userFolder])]), ...roots]),
    ...limit(
      'write',
      [...temps, ...listPackageCaches(env), ...writable].filter((file) => !isUnder(guarded, file)),
    ),
    ...limit(
      'read',
      guarded.filter(
        (file) =>
          isOpen(file) &&
          !guarded.some((other) => other !== file && isInside(other, file) && existsSync(other)),
      ),
    ),
    ...limit(
      'reserved',
      reserved.filter(
        (file) =>
          isOpen(file) &&
          !isUnder(
            guarded.filter((other) => existsSync(other)),
            file,
          ),
      ),
    ),
  ];
}

function findFirstMissing(file: string): string {
  return existsSync(path.dirname(file)) ? file : findFirstMissing(path.dirname(file));
}

/** Everything else can be read and not written. Outer paths come first, and the innermost limit holds. */
export async function listLimits(policy: Policy, grant: Grant): Promise<Limit[]> {
  const roots = policy.workspace.roots.map((root) => root.path);
  const [writes, denied] = await Promise.all([
    grant.writes ? listWriteLimits(policy) : limit('read', roots),
    findMatches(policy.readDenials, policy),
  ]);
  const hidden = [
    ...policy.privatePaths.filter((file) => !roots.includes(file)),
    ...listSockets(policy.env),
    ...denied,
  ];
  const outermost = hidden.filter((file) => !hidden.some((other) => other !== file && isInside(other, file)));
  // Only the workspace itself shows through a hidden folder, and nothing shows through a deny rule.
  const isVisible = ({ path: file }: Limit): boolean =>
    !isUnder(denied, file) &&
    (!isUnder(hidden, file) || roots.some((root) => isInside(root, file) && isUnder(hidden, root)));
  const byPath = new Map(
    [...writes.filter(isVisible), ...limit('none', outermost)].map((entry) => [entry.path, entry]),
  );
  return [...byPath.values()].sort((a, b) => a.path.length - b.path.length);
}

/** The folders between a writable one and a guarded path. Renaming one would carry the path out of its guard. */
export function listPinnedFolders(limits: readonly Limit[]): string[] {
  const open = limits.filter((entry) => entry.access === 'write').map((entry) => entry.path);
  const taken = new Set(limits.map((entry) => entry.path));
  const pinned = limits.flatMap(({ path: file, access }) => {
    const folders: string[] = [];
    let parent = path.dirname(file);
    for (; !taken.has(parent) && parent !== path.dirname(parent); parent = path.dirname(parent))
      folders.push(parent);
    return access !== 'write' && open.includes(parent) ? folders : [];
  });
  return [...new Set(pinned)];
}
