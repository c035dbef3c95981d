// npm runs this before it packs Lathe, and when it installs Lathe from a git address.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { bundleAll } from './bundle-all.mjs';
import { ROOT } from './setup/run.mjs';

const hasBundler = existsSync(path.join(ROOT, 'node_modules/rolldown'));
// It also runs after `npm ci`, where there is nothing to pack.
if (process.env.npm_command !== 'ci') {
  if (!hasBundler && process.env.npm_command === 'pack') (await import('./setup/index.mjs')).setUp();
  if (hasBundler || process.env.npm_command === 'pack') await bundleAll();
}
