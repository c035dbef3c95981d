import { LatheError } from '../../../shared/errors.ts';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { servingCalls } from '../../../shared/protocol/serving.ts';
import type { Serving } from '../outside-callers.ts';
import type { HostServices } from '../services.ts';
import { createToolAccess } from '../tool-access.ts';

export function servingHandlers(host: HostServices): Handlers<typeof servingCalls> {
  let loading: Promise<Serving> | undefined;
  host.onClose(async () => (await loading)?.close());

  function load(): Promise<Serving> {
    if (!host.loadServing) throw new LatheError('Start the MCP servers with `lathe mcp start`.');
    return (loading ??= host.loadServing(createToolAccess(host)));
  }

  return {
    'serving/status': async () => (await load()).status(),
    'serving/start': async () => (await load()).start(),
    'serving/stop': async () => (await load()).stop(),
  };
}
