#!/usr/bin/env node
/**
 * Runs the CLI's chunks with the bytecode that earlier runs left. Node's own cache is made before a module runs, so
 * it lacks every function inside, and compiling those was a fifth of the start. Nothing is imported here, since
 * importing one of Node's modules also loads all that it would load lazily.
 */
import type { Script } from 'node:vm';

/** Set by scripts/bundle-node.mjs. Like every chunk's, the name has a hash of the content. */
declare const FIRST_CHUNK: string;

const fs = process.getBuiltinModule('node:fs');
const modules = process.getBuiltinModule('node:module');
const path = process.getBuiltinModule('node:path');
const vm = process.getBuiltinModule('node:vm');

const chunkFolder = path.join(import.meta.dirname, 'chunks');
const cacheFolder = path.join(import.meta.dirname, '../.cache/compiled');
const requirePackage = modules.createRequire(import.meta.url);
const chunks = new Map<string, { script: Script; module: { exports: unknown } }>();
let isCacheLacking = false;

const cacheFileOf = (name: string): string =>
  path.join(cacheFolder, `${name}.${process.arch}-${process.versions.v8}`);

function readCache(name: string): Buffer | undefined {
  try {
    return fs.readFileSync(cacheFileOf(name));
  } catch {
    return undefined;
  }
}

function requireChunk(name: string): unknown {
  const known = chunks.get(name);
  if (known) return known.module.exports;
  const filename = path.join(chunkFolder, name);
  const source = `(function (exports, require, module, __filename, __dirname) {${fs.readFileSync(filename, 'utf8')}\n})`;
  const script = new vm.Script(source, { filename, cachedData: readCache(name) });
  isCacheLacking ||= script.cachedDataRejected !== false;
  const module = { exports: {} };
  chunks.set(name, { script, module });
  const require = (id: string): unknown =>
    id.startsWith('./') ? requireChunk(id.slice(2)) : requirePackage(id);
  const run = script.runInThisContext() as (...given: unknown[]) => void;
  run.call(module.exports, module.exports, require, module, filename, chunkFolder);
  return module.exports;
}

/** A run that needed a new chunk has compiled more of the others too, so all are saved again. */
function saveCache(): void {
  try {
    fs.mkdirSync(cacheFolder, { recursive: true });
    const draft = path.join(cacheFolder, `draft-${process.pid}`);
    for (const [name, { script }] of chunks) {
      // V8 does not check what it reads back, so a file must be whole before it has its name.
      fs.writeFileSync(draft, script.createCachedData(), { flush: true });
      fs.renameSync(draft, cacheFileOf(name));
    }
  } catch {
    // An installation that cannot be written to only starts more slowly.
  }
}

// This one is for the packages outside the bundle, on Node 22 and later.
(modules as { enableCompileCache?(folder: string): unknown }).enableCompileCache?.(cacheFolder);
process.once('exit', () => isCacheLacking && saveCache());
requireChunk(FIRST_CHUNK);
