import { errorCode } from '../../shared/errors.ts';
import { callTool, host } from '../host/client.ts';
import { showProgress } from '../ui/toasts.tsx';

/**
 * Runs a tool that asks first, and shows `label` while it prepares its proposal.
 * Undefined if the user cancels it or turns it down, which is no error.
 */
export async function offerTool<Result>(
  name: string,
  input: Record<string, unknown>,
  label: string,
): Promise<{ result: Result } | undefined> {
  const controller = new AbortController();
  const endProgress = showProgress(label, () => controller.abort());
  const stopListening = host.on('approvals/requested', ({ sessionId }) => sessionId ?? endProgress());
  try {
    return { result: await callTool<Result>(name, input, controller.signal) };
  } catch (error) {
    if (controller.signal.aborted || errorCode(error) === 'rejected') return undefined;
    throw error;
  } finally {
    stopListening();
    endProgress();
  }
}
