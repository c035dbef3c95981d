import type { Envelope } from '../../../shared/envelope.ts';
import { addAttachedText } from '../../../shared/transcript.ts';
import type { Attached } from '../../contracts/tool.ts';
import type { Caller, GateDependencies } from './types.ts';
import { runCalls } from './gate.ts';

export interface AnsweredCall {
  envelope: Envelope;
  /** What a model should read, and see. */
  text: string;
  attachments?: Attached[];
}

/** One call from outside a session, answered in the envelope that scripts and MCP clients read. */
export async function answerCall(
  name: string,
  input: Record<string, unknown>,
  caller: Caller,
  dependencies: GateDependencies,
): Promise<AnsweredCall> {
  const startedAt = performance.now();
  const [outcome] = await runCalls([{ id: name, name, input }], caller, dependencies);
  if (!outcome) throw new Error('The gate answers every call.');
  const success = outcome.status === 'ok' || outcome.status === 'planned';
  const envelope: Envelope = {
    success,
    status: outcome.status === 'ok' ? 'success' : outcome.status,
    result: outcome.data ? { ...outcome.data } : null,
    metadata: {
      execution_time_ms: Math.round(performance.now() - startedAt),
      cached: outcome.cached ?? false,
      warnings: outcome.warnings,
      errors: success ? [] : [outcome.text],
      ...(outcome.changeId && { change_id: outcome.changeId }),
    },
  };
  return {
    envelope,
    text: addAttachedText(outcome.text, outcome.attachments),
    attachments: outcome.attachments,
  };
}

export async function callTool(...call: Parameters<typeof answerCall>): Promise<Envelope> {
  return (await answerCall(...call)).envelope;
}
