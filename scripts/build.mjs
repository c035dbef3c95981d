import { bundleNode } from './bundle-node.mjs';

await bundleNode();
