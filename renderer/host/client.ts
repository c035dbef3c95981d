import { LatheError } from '../../shared/errors.ts';
import { connectClient } from '../../shared/protocol/client.ts';
import { bridge } from './bridge.ts';

export const host = connectClient(bridge.channel);

/** Runs a tool through the gate, and gives its result or throws its errors. */
export async function callTool<Result>(
  name: string,
  input: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<Result> {
  const { success, status, result, metadata } = await host.call('tools/call', { name, input }, signal);
  if (!success) throw new LatheError(metadata.errors.join('\n') || `${name}: ${status}`, { code: status });
  return result as Result;
}
