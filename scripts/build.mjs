import { bundleAll } from './bundle-all.mjs';
import { setUp } from './setup/index.mjs';

setUp();
await bundleAll();
