import { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import { abbreviate } from '../../../shared/text.ts';
import { readRetryAfter, type Failure } from '../retry.ts';

const errorBody = z.object({ error: z.object({ type: z.string(), message: z.string() }) });

export function classifyFailure(error: unknown, endpoint: string): Failure {
  if (error instanceof APIConnectionError) {
    return {
      title: `Cannot reach ${endpoint}`,
      detail: 'Check the network and the address.',
      retryable: true,
    };
  }
  if (!(error instanceof APIError)) {
    const detail = `The text so far is kept; send a message to go on. (${describeError(error)})`;
    return { title: 'The connection dropped before the reply was complete', detail, retryable: true };
  }

  const { status, headers, error: payload } = error as APIError;
  const body = errorBody.safeParse(payload).data?.error;
  const said = `It said: "${abbreviate(body?.message ?? error.message, 400)}".`;
  const passing = { detail: said, retryable: true, retryAfterMs: readRetryAfter(headers) };
  if (status === 401) {
    const detail = `${said} Check ANTHROPIC_API_KEY, or set the key up again.`;
    return { title: 'Anthropic refused the API key', detail, retryable: false };
  }
  if (status === 404)
    return {
      title: 'Anthropic does not know this model',
      detail: `${said} Choose another.`,
      retryable: false,
    };
  if (status === 429 || body?.type === 'rate_limit_error')
    return { title: "Anthropic's rate limit was reached", ...passing };
  if (status === 529 || body?.type === 'overloaded_error')
    return { title: 'Anthropic is overloaded', ...passing };
  if (status === undefined || status >= 500 || status === 408 || status === 409)
    return { title: 'Anthropic had an error', ...passing };
  return { title: `Anthropic refused the request (${status})`, detail: said, retryable: false };
}
