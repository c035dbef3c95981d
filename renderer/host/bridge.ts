/** The only module that knows what holds the window, and so which transport reaches the host. */
import type { DesktopBridge } from '../../shared/desktop-bridge.ts';

declare global {
  interface Window {
    lathe?: DesktopBridge;
  }
}

function findBridge(): DesktopBridge {
  if (window.lathe) return window.lathe;
  const message = 'This page is not connected to Lathe. Start it with `lathe app`.';
  document.body.textContent = message;
  throw new Error(message);
}

export const bridge = findBridge();
