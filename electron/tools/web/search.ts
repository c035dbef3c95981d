import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { abbreviate, plural } from '../../../shared/text.ts';
import { defineTool, type Tool, type ToolContext } from '../../contracts/tool.ts';
import { download } from './download.ts';
import type { ChooseAgent } from './fetch.ts';

const SECONDS = 30;
const SNIPPET_LENGTH = 400;

export interface Found {
  results: { title: string; url: string; snippet: string }[];
  /** What a model made of them. */
  summary?: string;
}

const searxngAnswer = z.object({
  results: z.array(
    z.object({ url: z.string().nullish(), title: z.string().nullish(), content: z.string().nullish() }),
  ),
  unresponsive_engines: z.array(z.array(z.string())).catch([]),
});

/** The user named the instance, so it may be on a private network. */
export async function searchSearxng(
  instance: string,
  query: string,
  chooseAgent: ChooseAgent,
  { signal, warn }: ToolContext,
): Promise<Found> {
  const url = new URL(instance);
  url.pathname = url.pathname.replace(/(\/search)?\/*$/, '/search');
  url.searchParams.set('q', query);
  url.searchParams.set('format', 'json');
  const { status, body, location } = await download(url, { agent: await chooseAgent(url) }, SECONDS, signal);
  if (status === 403)
    throw new LatheError('SearXNG refused. Add "json" to search.formats in its settings.yml.');
  if (location) throw new LatheError(`SearXNG redirects to ${location}. Correct the setting searxngUrl.`);
  let answer: z.output<typeof searxngAnswer>;
  try {
    answer = searxngAnswer.parse(JSON.parse(body.toString()));
  } catch (cause) {
    throw new LatheError(`${url.origin} did not answer as SearXNG does (HTTP ${status}).`, { cause });
  }
  if (answer.results.length === 0)
    for (const engine of answer.unresponsive_engines) warn(`A search engine failed: ${engine.join(', ')}.`);
  return {
    results: answer.results.flatMap(({ url: found, title, content }) =>
      found ? { title: title ?? '', url: found, snippet: content ?? '' } : [],
    ),
  };
}

export function defineWebSearch(search: (query: string, context: ToolContext) => Promise<Found>): Tool {
  return defineTool({
    name: 'web_search',
    verb: 'Search the web',
    description:
      'Search the web (the internet), for titles, addresses and snippets. Read a result with fetch.',
    input: z.object({
      query: z.string().trim().min(1).max(1000),
      max_results: z.int().min(1).max(20).default(8),
    }),
    touches: ({ query }) => ({ consent: 'Search the web', detail: query }),
    async run({ query, max_results }, context) {
      const { summary, ...found } = await search(query, context);
      const results = found.results.slice(0, max_results);
      const entries = results.map(({ title, url, snippet }) =>
        `${abbreviate(title, 200)}\n${url}\n${abbreviate(snippet, SNIPPET_LENGTH)}`.trim(),
      );
      return {
        text: [summary, ...entries].filter(Boolean).join('\n\n') || 'Nothing was found.',
        data: { query, results, summary },
        outcome: plural(results.length, 'result'),
      };
    },
  });
}
