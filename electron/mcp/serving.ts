import { SERVER_NAMES } from '../../shared/protocol/serving.ts';
import type { Serving, ToolAccess } from '../host/outside-callers.ts';
import { readStatus, stopRunning } from './control.ts';
import type { HttpServers } from './http.ts';

/** The switch in the window: hosts the HTTP servers in the app's own process. */
export function createServing(access: ToolAccess): Serving {
  let hosted: HttpServers | undefined;
  return {
    status: () => readStatus(access.home),
    async start() {
      const { startHttpServers } = await import('./http.ts');
      hosted = await startHttpServers(access, {
        servers: SERVER_NAMES,
        readOnly: false,
        needsToken: true,
        folders: [],
      });
      return hosted.status();
    },
    async stop() {
      await stopRunning(access.home);
    },
    close: async () => hosted?.close(),
  };
}
