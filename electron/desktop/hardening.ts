/** The page shows text from repositories and models, so it is given nothing that it does not need. */
import { app, session, shell, type WebContents } from 'electron';
import { LatheError } from '../../shared/errors.ts';
import { isPageUrl, PAGE_URL } from './page.ts';

/** Other schemes start programs. */
const EXTERNAL_PROTOCOLS = ['http:', 'https:', 'mailto:'];

export async function openExternal(url: string): Promise<void> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (!address || !EXTERNAL_PROTOCOLS.includes(address.protocol)) {
    throw new LatheError('Only http, https and mailto links can be opened.');
  }
  await shell.openExternal(address.href);
}

function confine(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.on('will-frame-navigate', (event) => {
    const isReload = event.isMainFrame && event.url === PAGE_URL;
    if (!isReload) event.preventDefault();
  });
}

/** Call once Electron is ready, before any window is made. */
export function harden(): void {
  app.on('web-contents-created', (_event, contents) => confine(contents));
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would fetch its dictionaries from Google.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.setSpellCheckerEnabled(false);
  // A second line behind the content security policy. Vite's hot reload comes over a WebSocket.
  const urls = ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'];
  defaultSession.webRequest.onBeforeRequest({ urls }, ({ url }, answer) =>
    answer({ cancel: !isPageUrl(url.replace(/^ws/, 'http')) }),
  );
}
