/** Serves the built window from an origin of its own, which unlike `file:` gives no way to the disk. */
import { app, protocol } from 'electron';
import { readAsset } from '../web/assets.ts';

const SCHEME = 'lathe';
const BUILT_PAGE = `${SCHEME}://app/`;

/** Ends in a slash. `npm run dev` points it at Vite. */
export const PAGE_URL = (!app.isPackaged && process.env.LATHE_DEV_SERVER) || BUILT_PAGE;

export function isPageUrl(url: string): boolean {
  return url.startsWith(PAGE_URL);
}

async function answer(url: string): Promise<Response> {
  if (!url.startsWith(BUILT_PAGE)) throw new Error('Not an asset.');
  const { body, headers } = await readAsset(new URL(url).pathname);
  return new Response(body, { headers });
}

/** Must be called before Electron is ready. */
export function declarePageScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }]);
}

export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => answer(url).catch(() => new Response('Not found', { status: 404 })));
}
