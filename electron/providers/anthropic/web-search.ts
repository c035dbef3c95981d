/** A request of its own with Anthropic's search tool, so that a session's tools and history stay as they are. */
import type Anthropic from '@anthropic-ai/sdk';
import { LatheError } from '../../../shared/errors.ts';
import type { Usage } from '../../../shared/transcript.ts';
import { callEndpoint, parseJson, readBody, RefusalError, type Endpoint } from '../http.ts';

const SECONDS = 90;

interface Search {
  results: { title: string; url: string; snippet: string }[];
  summary: string;
  usage: Usage;
  searches: number;
  /** Why it found nothing, if it failed. Its usage is owed all the same. */
  fault?: string;
}

export async function searchWithAnthropic(
  endpoint: Endpoint,
  model: string,
  query: string,
  signal: AbortSignal,
): Promise<Search> {
  const request: Anthropic.MessageCreateParamsNonStreaming = {
    model,
    max_tokens: 2048,
    system: 'Search the web for what the user writes. Then say briefly what the results show.',
    messages: [{ role: 'user', content: query }],
    tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 2 }],
  };
  const limit = AbortSignal.any([signal, AbortSignal.timeout(SECONDS * 1000)]);
  const response = await callEndpoint(endpoint, '/v1/messages', request, limit).catch((cause: unknown) => {
    if (!(cause instanceof RefusalError)) throw cause;
    const said = (cause.payload as Partial<Anthropic.ErrorResponse> | null)?.error?.message ?? '';
    throw new LatheError(`Anthropic refused the search (HTTP ${cause.status}). ${said}`, { cause });
  });
  const { content, usage } = (parseJson(await readBody(response)) ?? {}) as Partial<Anthropic.Message>;
  if (!Array.isArray(content) || !usage) throw new LatheError('The answer to the search could not be read.');

  const texts = content.filter((block) => block.type === 'text');
  const citations = texts.flatMap((block) => block.citations ?? []);
  const answers = content.flatMap((block) =>
    block.type === 'web_search_tool_result' ? [block.content] : [],
  );
  const pages = new Map(
    answers.flatMap((answer) => (Array.isArray(answer) ? answer : [])).map((page) => [page.url, page]),
  );
  const [fault] = answers.flatMap((answer) => (Array.isArray(answer) ? [] : answer.error_code));
  return {
    results: [...pages.values()].map(({ title, url }) => ({
      title,
      url,
      snippet: citations
        .flatMap((cited) => ('url' in cited && cited.url === url ? cited.cited_text : []))
        .join(' '),
    })),
    summary: texts.map((block) => block.text).join(''),
    usage: {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      cacheReadTokens: usage.cache_read_input_tokens ?? 0,
      cacheWriteTokens: usage.cache_creation_input_tokens ?? 0,
    },
    searches: usage.server_tool_use?.web_search_requests ?? 0,
    fault: pages.size > 0 ? undefined : answers.length === 0 ? 'the model did not search' : fault,
  };
}
