/** The only module that knows what holds the window, and so which transport reaches the host. */
import type { DesktopBridge } from '../../shared/desktop-bridge.ts';
import { LatheError } from '../../shared/errors.ts';
import { connectSocket } from './socket.ts';

declare global {
  interface Window {
    lathe?: DesktopBridge;
  }
}

function createBrowserBridge(): DesktopBridge {
  return {
    channel: connectSocket(),
    pathForFile: () => '',
    async openExternal(url) {
      if (!/^(https?|mailto):/i.test(url))
        throw new LatheError('Only http, https and mailto links can be opened.');
      window.open(url, '_blank', 'noopener,noreferrer');
    },
    readClipboard: () => navigator.clipboard.readText(),
    writeClipboard: (text) => navigator.clipboard.writeText(text),
    onMenuCommand() {
      // A browser has no menus of ours. The palette has the same commands.
    },
  };
}

export const bridge = window.lathe ?? createBrowserBridge();
