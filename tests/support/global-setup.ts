import { bundleNode } from '../../scripts/bundle-node.mjs';
import { isolateEnvironment } from './isolation.ts';

export async function setup() {
  // Workers and the CLI run from dist/, so the tests need it to match the source.
  await bundleNode();
  return isolateEnvironment();
}
