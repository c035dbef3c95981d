import { spawnSync } from 'node:child_process';
import { announce, isOnPath, isRoot, runStep } from './run.mjs';

/** Every Debian package that Lathe needs, by purpose. */
const PACKAGES = {
  build: ['git', 'procps', 'python3', 'make', 'g++', 'pkg-config', 'libsecret-1-dev'],
  sandbox: ['bubblewrap'],
  desktop: ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1'],
  test: ['xvfb', 'xauth', 'gnome-keyring', 'dbus-x11', 'python3-pytest', 'openssl'],
};

/** The tests use these compilers as oracles. One that is already on the PATH is left alone, wherever it came from. */
const COMPILERS = { go: 'golang-go', javac: 'default-jdk-headless', rustc: 'rustc' };
for (const [program, name] of Object.entries(COMPILERS)) if (!isOnPath(program)) PACKAGES.test.push(name);

/** Includes the names that installed packages stand in for, as libasound2t64 does for libasound2. */
function listInstalled() {
  const format = '${db:Status-Status} ${Package}, ${Provides}\n';
  const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat', format], { encoding: 'utf8' });
  const rows = stdout.split('\n').filter((row) => row.startsWith('installed '));
  return new Set(
    rows.flatMap((row) => row.slice('installed '.length).split(', ')).map((name) => name.split(' ')[0]),
  );
}

function findMissing(wanted) {
  const installed = listInstalled();
  return wanted.filter((name) => !installed.has(name));
}

/** Debian 13 and Ubuntu 24.04 renamed some libraries, and apt refuses the old name of one of them. */
function currentName(name) {
  const renamed = `${name}t64`;
  const known = name.startsWith('lib') && spawnSync('apt-cache', ['show', renamed]).stdout?.length > 0;
  return known ? renamed : name;
}

function install(names) {
  announce(`Installing system packages: ${names.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  const flags = ['-qq', '-o', 'DPkg::Lock::Timeout=120', '-o', 'Dpkg::Use-Pty=0'];
  runStep('apt-get', [...flags, 'update'], { env });
  runStep('apt-get', [...flags, 'install', '--yes', '--no-install-recommends', ...names.map(currentName)], {
    env,
  });
}

/**
 * Installs what is missing when root, and otherwise names it in one command. Returns whether all that
 * native modules are built with is there.
 */
export function ensureSystemPackages(purposes) {
  if (process.platform !== 'linux' || !isOnPath('dpkg-query')) return true;
  let missing = findMissing(['build', 'sandbox', ...purposes].flatMap((purpose) => PACKAGES[purpose]));
  if (missing.length > 0 && isRoot()) {
    install(missing);
    missing = findMissing(missing);
  }
  if (missing.length > 0) {
    const command = `sudo apt-get install ${missing.map(currentName).join(' ')}`;
    announce(`Some system packages are missing. Install them with:\n\n  ${command}\n`);
  }
  return !missing.some((name) => PACKAGES.build.includes(name));
}
