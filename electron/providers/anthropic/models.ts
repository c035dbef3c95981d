import Anthropic, { APIError } from '@anthropic-ai/sdk';
import type { ModelInfo } from '../../../shared/protocol/providers.ts';
import { callEndpoint, readBody, type Endpoint } from '../http.ts';

export async function listModels(endpoint: Endpoint, signal: AbortSignal): Promise<ModelInfo[]> {
  // The client gets Lathe's own HTTP, so that proxies and refusals are handled as for every provider.
  const fetchPage: typeof fetch = async (address) => {
    const { search } = new URL(address instanceof Request ? address.url : address);
    const body = await readBody(await callEndpoint(endpoint, `/v1/models${search}`, undefined, signal));
    return new Response(body, { headers: { 'content-type': 'application/json' } });
  };
  const client = new Anthropic({
    apiKey: endpoint.key,
    authToken: null,
    baseURL: endpoint.baseUrl,
    maxRetries: 0,
    logLevel: 'off',
    fetch: fetchPage,
  });
  const models: ModelInfo[] = [];
  try {
    for await (const model of client.models.list({ limit: 1000 })) {
      const limits = {
        contextTokens: model.max_input_tokens ?? undefined,
        outputTokens: model.max_tokens ?? undefined,
      };
      models.push({ id: model.id, title: model.display_name, tools: true, ...limits });
    }
  } catch (error) {
    throw (error instanceof APIError && error.cause) || error;
  }
  return models;
}
