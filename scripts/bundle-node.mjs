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

/** Built apart, so that all it needs at start is one file, and as scripts, whose bytecode the launcher can keep. */
async function bundleCli() {
  const name = 'chunks/[name]-[hash].cjs';
  const chunks = await build({
    ...FOR_NODE,
    // Only the newest releases of each Node could require this module. It just names a binary in another package.
    external: (id) => id !== '@vscode/ripgrep' && external(id),
    input: { cli: 'electron/cli/main.ts' },
    output: {
      format: 'cjs',
      strict: true,
      comments: false,
      dynamicImportInCjs: false,
      entryFileNames: name,
      chunkFileNames: name,
      codeSplitting: { groups: [{ name: 'start', tags: ['$initial'] }] },
    },
    write: false,
  });
  const first = path.basename(chunks.output.find(({ isEntry }) => isEntry).fileName);
  const launcher = await build({
    ...FOR_NODE,
    input: { cli: 'electron/cli/launcher.ts' },
    transform: { define: { FIRST_CHUNK: JSON.stringify(first) } },
    output: AS_MODULES,
    write: false,
  });
  return { output: [...chunks.output, ...launcher.output] };
}

function removeOthers(folder, isWanted) {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    if (!isWanted(name)) rmSync(path.join(folder, name), { force: true });
  }
}

export async function bundleNode() {
  const bundles = await Promise.all([
    bundleCli(),
    build({
      ...FOR_NODE,
      input: { ...ENTRIES, ...Object.fromEntries(findWorkers()) },
      output: AS_MODULES,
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
  files.set(
    'NOTICES.md',
    gatherNotices(bundles.flatMap(({ output }) => output.flatMap((chunk) => chunk.moduleIds ?? []))),
  );
  for (const [name, code] of files) replaceFile(name, code);
  for (const folder of ['chunks', 'workers'])
    removeOthers(path.join(DIST, folder), (name) => files.has(`${folder}/${name}`));
  removeOthers(path.join(ROOT, '.cache/compiled'), (name) => {
    const chunk = /^.*\.cjs/.exec(name)?.[0];
    return !chunk || files.has(`chunks/${chunk}`);
  });
}

/** Makes one TypeScript file runnable by Node 20. `folder` is inside the checkout, so packages resolve. */
export async function bundleScript(file, folder) {
  await build({ ...FOR_NODE, input: { main: file }, output: { dir: folder, format: 'esm' } });
  return path.join(folder, 'main.js');
}
