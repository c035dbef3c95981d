/** Runs in the sandboxed page before its scripts. The bridge is all that the page can reach. */
import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { DesktopBridge, MenuCommandId } from '../../shared/desktop-bridge.ts';
import { CHANNELS } from './channels.ts';

// A port of its own for each page load: answers meant for an earlier page cannot reach this one, and
// frames wait in it while the host starts.
const { port1: port, port2: hostPort } = new MessageChannel();
ipcRenderer.postMessage(CHANNELS.connect, null, [hostPort]);

const bridge: DesktopBridge = {
  channel: {
    send: (frame) => port.postMessage(frame),
    onFrame(listener) {
      port.addEventListener('message', (event) => listener((event as MessageEvent).data));
      port.start();
    },
  },
  pathForFile: (file) => webUtils.getPathForFile(file as File),
  chooseFolder: () => ipcRenderer.invoke(CHANNELS.chooseFolder),
  openExternal: (url) => ipcRenderer.invoke(CHANNELS.openExternal, url),
  readClipboard: () => ipcRenderer.invoke(CHANNELS.readClipboard),
  writeClipboard: (text) => ipcRenderer.invoke(CHANNELS.writeClipboard, text),
  onMenuCommand(listener) {
    ipcRenderer.on(CHANNELS.menuCommand, (_event, id: MenuCommandId) => listener(id));
  },
};

contextBridge.exposeInMainWorld('lathe', bridge);
