import { bundleRenderer } from './bundle-renderer.mjs';

/** Brings all of dist/ up to date. Call it after `setUp`, which installs the bundler. */
export async function bundleAll() {
  const { bundleNode } = await import('./bundle-node.mjs');
  await bundleNode();
  await bundleRenderer();
}
