import { bundleNode } from '../../scripts/bundle-node.mjs';

/** Workers and the CLI run from dist/, so the tests need it to match the source. */
export const setup = bundleNode;
