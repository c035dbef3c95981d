// Runs tests/live/main.ts, which needs a real model and so is no part of `npm test`.
import { rmSync } from 'node:fs';
import path from 'node:path';
import { setUp } from './setup/index.mjs';
import { ROOT, runForeground } from './setup/run.mjs';

setUp();
const { bundleNode, bundleScript } = await import('./bundle-node.mjs');
await bundleNode();
const folder = path.join(ROOT, '.cache/live');
rmSync(folder, { recursive: true, force: true });
const script = await bundleScript(path.join(ROOT, 'tests/live/main.ts'), folder);
process.exitCode = await runForeground(process.execPath, [script, ...process.argv.slice(2)]);
