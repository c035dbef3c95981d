// Bundles everything that runs on Node into dist/. Packages in `dependencies` hold native code or
// WebAssembly and stay external; all others are bundled, because loading one file starts much faster.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { gatherNotices } from './notices.mjs';
import { ROOT } from './setup/run.mjs';

const DIST = path.join(ROOT, 'dist');
const ENTRIES = {
  desktop: 'electron/desktop/main.ts',
  api: 'electron/api/index.ts',
};

const CLI_SOURCE = 'electron/cli/main.ts';
/** Node 22 and later can keep compiled code between runs, but only of modules that load after they are asked to. */
const CLI_LAUNCHER = `#!/usr/bin/env node
const { enableCompileCache } = process.getBuiltinModule('node:module');
enableCompileCache?.(process.getBuiltinModule('node:url').fileURLToPath(new URL('../.cache/compiled', import.meta.url)));
await import('./cli-main.js');
`;

const manifest = JSON.parse(readFileSync(path.join(ROOT, 'package.json'), 'utf8'));
const externals = [
  'electron',
  ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
];
const external = (id) => externals.some((name) => id === name || id.startsWith(`${name}/`));
const FOR_NODE = { cwd: ROOT, platform: 'node', external, resolve: { mainFields: ['module', 'main'] } };
const AS_MODULES = { format: 'esm', chunkFileNames: 'chunks/[name]-[hash].js', comments: false };

/** Every `NAME.worker.ts` becomes `dist/workers/NAME.js`, where `workerPath` looks for it. */
function findWorkers() {
  return readdirSync(path.join(ROOT, 'electron'), { recursive: true })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => [`workers/${path.basename(file, '.worker.ts')}`, path.join('electron', file)]);
}

/** A Lathe that is running from dist/ must never find a file missing or half written. */
function replaceFile(name, code) {
  const file = path.join(DIST, name);
  if (existsSync(file) && readFileSync(file, 'utf8') === code) return;
  const draft = path.join(DIST, `draft-${process.pid}`);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(draft, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
  renameSync(draft, file);
}

export async function bundleNode() {
  const bundles = await Promise.all([
    build({
      ...FOR_NODE,
      input: { ...ENTRIES, ...Object.fromEntries(findWorkers()) },
      output: AS_MODULES,
      write: false,
    }),
    // Built apart, so that all it needs at start can be one file instead of dozens shared with other entries.
    build({
      ...FOR_NODE,
      input: { 'cli-main': CLI_SOURCE },
      output: {
        ...AS_MODULES,
        // The entry stays out: it awaits the command, so a chunk that imported it would wait for ever.
        codeSplitting: {
          groups: [{ name: 'start', tags: ['$initial'], test: (id) => id !== path.join(ROOT, CLI_SOURCE) }],
        },
      },
      write: false,
    }),
    // A sandboxed preload script cannot be a module, and can require nothing but Electron.
    build({
      cwd: ROOT,
      input: 'electron/desktop/preload.ts',
      external,
      output: { format: 'cjs', entryFileNames: 'preload.cjs' },
      write: false,
    }),
  ]);
  const files = new Map(
    bundles.flatMap(({ output }) => output.map(({ fileName, code }) => [fileName, code])),
  );
  files.set('cli.js', CLI_LAUNCHER);
  files.set(
    'NOTICES.md',
    gatherNotices(bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []))),
  );
  for (const [name, code] of files) replaceFile(name, code);
  for (const folder of ['chunks', 'workers'].filter((name) => existsSync(path.join(DIST, name)))) {
    for (const name of readdirSync(path.join(DIST, folder))) {
      if (!files.has(`${folder}/${name}`)) rmSync(path.join(DIST, folder, name), { force: true });
    }
  }
}

/** Makes one TypeScript file runnable by Node 20. `folder` is inside the checkout, so packages resolve. */
export async function bundleScript(file, folder) {
  await build({ ...FOR_NODE, input: { main: file }, output: { dir: folder, format: 'esm' } });
  return path.join(folder, 'main.js');
}
