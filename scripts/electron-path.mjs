import { ensureElectron } from './setup/electron.mjs';
import { setUp } from './setup/index.mjs';

setUp('desktop');
console.log(ensureElectron());
