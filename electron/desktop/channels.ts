/** The names of the IPC channels between the preload script and the main process. */
export const CHANNELS = {
  connect: 'lathe:connect',
  menuCommand: 'lathe:menu-command',
  chooseFolder: 'lathe:choose-folder',
  openExternal: 'lathe:open-external',
  readClipboard: 'lathe:read-clipboard',
  writeClipboard: 'lathe:write-clipboard',
} as const;
