import { z } from 'zod';
import { defineTool, type Tool, type ToolContext } from '../contracts/tool.ts';
import { toSchema, type RegisteredTool } from './registry.ts';

const MAX_RESULTS = 6;

/** Enough stemming that "references" finds "reference", and "renaming" finds "rename". */
function splitWords(text: string): string[] {
  return (
    text
      .replace(/(?<=[a-z])(?=[A-Z][a-z])/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).map((word) => word.replace(/(?<=.{3})(ing|ies|es|ed|s|e|y)$/, ''));
}

/** A word counts for more in a name than in a description, and for more the fewer tools use it. */
function rankTools(query: string, tools: readonly RegisteredTool[]): Tool[] {
  const entries = tools.map(({ tool, family }) => ({
    tool,
    name: new Set(splitWords(tool.name)),
    all: new Set(splitWords(`${tool.name} ${family} ${tool.description}`)),
    score: query.split(/[\s,]+/).includes(tool.name) ? 100 : 0,
  }));
  for (const word of new Set(splitWords(query))) {
    const users = entries.filter((entry) => entry.all.has(word));
    for (const entry of users)
      entry.score += Math.log(1 + entries.length / users.length) * (entry.name.has(word) ? 3 : 1);
  }
  return entries
    .filter((entry) => entry.score > 0)
    .sort((a, b) => b.score - a.score)
    .map((entry) => entry.tool);
}

export function defineSearchTools(listTools: (context: ToolContext) => Promise<RegisteredTool[]>): Tool {
  return defineTool({
    name: 'search_tools',
    verb: 'Find tools',
    description: 'Find more tools by keywords or name, and get their arguments.',
    input: z.object({ query: z.string().min(1).max(1000) }),
    touches: ({ query }) => ({ subject: query }),
    async run({ query }, context) {
      const all = await listTools(context);
      const ranked = rankTools(query, all);
      const tools = ranked.slice(0, MAX_RESULTS).map(toSchema);
      const lines = tools.map(
        (tool) => `${tool.name}: ${tool.description}\n${JSON.stringify(tool.inputSchema)}`,
      );
      const others = (tools.length > 0 ? ranked.slice(MAX_RESULTS) : all.map(({ tool }) => tool)).map(
        (tool) => tool.name,
      );
      if (others.length > 0)
        lines.push(
          `${tools.length > 0 ? 'Also' : 'Nothing matched. The tools are'}: ${others.slice(0, 150).join(', ')}`,
        );
      return {
        text: lines.join('\n\n'),
        data: { tools },
        outcome: tools
          .map((tool) => tool.name)
          .slice(0, 3)
          .join(', '),
      };
    },
  });
}
