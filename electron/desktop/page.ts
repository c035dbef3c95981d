/** Serves the built window from an origin of its own, which unlike `file:` gives no way to the disk. */
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { app, protocol } from 'electron';
import { installPath } from '../config/install.ts';

const SCHEME = 'lathe';
const BUILT_PAGE = `${SCHEME}://app/`;

/** Ends in a slash. `npm run dev` points it at Vite. */
export const PAGE_URL = (!app.isPackaged && process.env.LATHE_DEV_SERVER) || BUILT_PAGE;

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Monaco and xterm write style elements as they run.
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "worker-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
};

export function isPageUrl(url: string): boolean {
  return url.startsWith(PAGE_URL);
}

async function readAsset(url: string): Promise<Response> {
  const folder = installPath('dist', 'renderer');
  const { pathname } = new URL(url);
  const file = path.join(folder, pathname === '/' ? 'index.html' : decodeURIComponent(pathname));
  if (!url.startsWith(BUILT_PAGE) || !file.startsWith(folder + path.sep)) throw new Error('Not an asset.');
  return new Response(await readFile(file), {
    headers: {
      'content-type': CONTENT_TYPES[path.extname(file)] ?? 'application/octet-stream',
      'content-security-policy': CONTENT_SECURITY_POLICY,
      'x-content-type-options': 'nosniff',
    },
  });
}

/** Must be called before Electron is ready. */
export function declarePageScheme(): void {
  const privileges = { standard: true, secure: true, supportFetchAPI: true, codeCache: true };
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges }]);
}

export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) =>
    readAsset(url).catch(() => new Response('Not found', { status: 404 })),
  );
}
