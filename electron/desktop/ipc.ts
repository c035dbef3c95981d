/** The main process's side of the bridge in preload.ts. */
import { clipboard, dialog, type BrowserWindow, type IpcMainEvent, type IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import type { Channel, HostFrame } from '../../shared/protocol/frames.ts';
import { CHANNELS } from './channels.ts';
import { openExternal } from './hardening.ts';
import { isPageUrl } from './page.ts';

/** Serves one page load, until the function that it resolves to is called. */
export type ServePage = (channel: Channel<HostFrame>) => Promise<() => void>;

function isFromPage({ sender, senderFrame }: IpcMainEvent | IpcMainInvokeEvent): boolean {
  return senderFrame === sender.mainFrame && isPageUrl(senderFrame.url);
}

async function chooseFolder(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    properties: ['openDirectory', 'createDirectory'],
  });
  return filePaths[0] ?? null;
}

/** Listens on the window's own IPC, so no other window is heard at all. */
export function connectWindow(window: BrowserWindow, serve: ServePage): void {
  const { ipc } = window.webContents;
  let disconnect = (): void => {};

  ipc.on(CHANNELS.connect, (event) => {
    const [port] = event.ports;
    if (!port || !isFromPage(event)) return;
    disconnect();
    const serving = serve({
      send: (frame) => port.postMessage(frame),
      onFrame: (listener) => port.on('message', ({ data }) => listener(data)).start(),
    });
    let connected = true;
    disconnect = () => {
      if (connected) void serving.then((stop) => stop());
      connected = false;
    };
    port.once('close', disconnect);
  });
  window.once('closed', () => disconnect());

  function answer(channel: string, handler: (payload: unknown) => unknown): void {
    ipc.handle(channel, (event, payload: unknown) => {
      if (!isFromPage(event)) throw new LatheError("Only Lathe's own page may ask this.");
      return handler(payload);
    });
  }
  answer(CHANNELS.chooseFolder, () => chooseFolder(window));
  answer(CHANNELS.openExternal, (url) => openExternal(z.string().parse(url)));
  answer(CHANNELS.readClipboard, () => clipboard.readText());
  answer(CHANNELS.writeClipboard, (text) => clipboard.writeText(z.string().parse(text)));
}
