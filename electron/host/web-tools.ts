import { LatheError } from '../../shared/errors.ts';
import type { Tool, ToolContext } from '../contracts/tool.ts';
import { searchWithAnthropic } from '../providers/anthropic/web-search.ts';
import { computeCost } from '../providers/known-models.ts';
import { chooseAgent } from '../providers/proxy.ts';
import { defineFetch, type ChooseAgent } from '../tools/web/fetch.ts';
import { defineWebSearch, searchSearxng, type Found } from '../tools/web/search.ts';
import { findEndpoint } from './models/endpoints.ts';
import { chooseModel, connectModel } from './models/connect.ts';
import type { AppServices, Project } from './services.ts';

const DOLLARS_PER_SEARCH = 0.01;

export function webTools(app: AppServices, { settings }: Project): Tool[] {
  const chooseProxy: ChooseAgent = (url) => chooseAgent(url, app.env);

  async function search(query: string, context: ToolContext): Promise<Found> {
    const { searxngUrl } = settings();
    if (searxngUrl) return searchSearxng(searxngUrl, query, chooseProxy, context);
    // Only where Anthropic already sees the session: another provider's user has not agreed to send it queries.
    const { entry } = await chooseModel(settings(), app);
    if (entry.wire !== 'anthropic')
      throw new LatheError(
        'Web search needs Anthropic as the provider, or a SearXNG in the setting searxngUrl.',
      );
    const [endpoint, { model, price }] = await Promise.all([
      findEndpoint(entry, settings(), app),
      connectModel(settings(), app, 'subagent'),
    ]);
    const { usage, searches, fault, ...found } = await searchWithAnthropic(
      endpoint,
      model,
      query,
      context.signal,
    );
    const cost = price && computeCost(usage, price) + searches * DOLLARS_PER_SEARCH;
    if (context.sessionId) app.store.spending.add(context.sessionId, { ...usage, cost });
    if (fault) throw new LatheError(`Anthropic's web search failed: ${fault}.`);
    return found;
  }

  return [defineFetch(chooseProxy), defineWebSearch(search)];
}
