// Bundles everything that runs on Node into dist/. Packages in `dependencies` hold native code or
// WebAssembly and stay external; all others are bundled, because loading one file starts much faster.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';

const root = fileURLToPath(new URL('..', import.meta.url));
const manifest = JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8'));
const externals = [
  'electron',
  ...Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }),
];
const external = (id) => externals.some((name) => id === name || id.startsWith(`${name}/`));

const ENTRIES = { cli: 'electron/cli/main.ts', desktop: 'electron/desktop/main.ts' };
const PRELOAD = 'electron/desktop/preload.ts';

/** Every `NAME.worker.ts` becomes `dist/workers/NAME.js`, where `workerPath` looks for it. */
function findWorkers() {
  return readdirSync(path.join(root, 'electron'), { recursive: true })
    .filter((file) => file.endsWith('.worker.ts'))
    .map((file) => [`workers/${path.basename(file, '.worker.ts')}`, path.join('electron', file)]);
}

const FOR_NODE = { cwd: root, platform: 'node', external, resolve: { mainFields: ['module', 'main'] } };

export async function bundleNode() {
  const entries = [...Object.entries(ENTRIES), ...findWorkers()].filter(([, file]) =>
    existsSync(path.join(root, file)),
  );
  rmSync(path.join(root, 'dist/chunks'), { recursive: true, force: true });
  if (entries.length === 0) return;
  await build({
    ...FOR_NODE,
    input: Object.fromEntries(entries),
    output: { dir: 'dist', format: 'esm', chunkFileNames: 'chunks/[name]-[hash].js', comments: false },
  });
  // A sandboxed preload script cannot be a module, and can require nothing but Electron.
  if (!existsSync(path.join(root, PRELOAD))) return;
  await build({ cwd: root, input: PRELOAD, external, output: { file: 'dist/preload.cjs', format: 'cjs' } });
}

/** Makes one TypeScript file runnable by Node 20. `folder` is inside the checkout, so packages resolve. */
export async function bundleScript(file, folder) {
  await build({ ...FOR_NODE, input: { main: file }, output: { dir: folder, format: 'esm' } });
  return path.join(folder, 'main.js');
}
