// Each installs packages and compiles native modules, which takes minutes: `npm run test:install` runs them.
import { execFile } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { installPath } from '../../electron/config/install.ts';
import { compilingEnvironment } from '../../scripts/setup/npm-packages.mjs';
import { userEnvironment } from '../../scripts/setup/run.mjs';
import { makeFolder } from '../support/folders.ts';
import { checkInstalledCommand } from '../support/installed.ts';

const run = promisify(execFile);
const isWindows = process.platform === 'win32';
const LATHE = isWindows ? 'lathe.cmd' : 'lathe';

function npm(cwd: string, ...args: string[]) {
  // Without optimisation SQLite compiles in a sixth of the time.
  const env = { ...compilingEnvironment(), ...userEnvironment(), CFLAGS: '-O0', CXXFLAGS: '-O0' };
  return run('npm', [...args, '--no-audit', '--no-fund'], { cwd, env, shell: isWindows });
}

test('the tarball of npm pack, installed globally', async () => {
  const prefix = makeFolder();
  await npm(installPath(), 'pack', '--pack-destination', prefix);
  await npm(prefix, 'install', '--global', '--prefix', prefix, `./${readdirSync(prefix)[0]}`);
  await checkInstalledCommand(path.join(prefix, isWindows ? '' : 'bin', LATHE));
});

test("the checkout's last commit, installed into a project by its git address", async () => {
  const project = makeFolder({ 'package.json': '{"type": "module"}' });
  await npm(project, 'install', `git+${pathToFileURL(installPath()).href}`);
  await checkInstalledCommand(path.join(project, 'node_modules', '.bin', LATHE));

  const program = `const lathe = await (await import('lathe')).openLathe();
    console.log((await lathe.callTool('read_file', { file_path: 'package.json' })).status);
    await lathe.close();`;
  const { stdout } = await run(process.execPath, ['--input-type=module', '-e', program], { cwd: project });
  expect(stdout).toBe('success\n');
  expect(existsSync(path.join(project, 'node_modules/lathe/electron/api/types.d.ts'))).toBe(true);
});
