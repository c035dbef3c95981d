/** A server's tools as Lathe's own, so that they pass the same gate. */
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import { abbreviate, plural, takeStart } from '../../../shared/text.ts';
import { toServerId } from '../../config/server-files.ts';
import {
  defineTool,
  OUTSIDE_PREFIX,
  type Attached,
  type Tool,
  type ToolContext,
  type ToolResult,
} from '../../contracts/tool.ts';
import { prepareMedia } from '../../tools/media/prepare.ts';
import type { Catalogue } from './catalogue.ts';
import type { OutsideServer } from './server.ts';

const MAX_DESCRIPTION_LENGTH = 2000;
const MAX_ATTACHMENTS = 4;

const nameTool = (server: OutsideServer, tool: string): string =>
  `${OUTSIDE_PREFIX}${toServerId(server.name)}__${tool}`;

async function toResult(answer: CallToolResult, { signal }: ToolContext): Promise<ToolResult> {
  const attachments: Attached[] = [];
  async function attach(data: string, label: string): Promise<string> {
    if (attachments.length === MAX_ATTACHMENTS) return `[${label}, left out: there are too many.]`;
    try {
      const media = await prepareMedia(Buffer.from(data, 'base64'), label, signal);
      attachments.push(...media.attachments);
      return `[${media.text}]`;
    } catch (error) {
      return `[Left out. ${describeError(error)}]`;
    }
  }
  async function word(block: ContentBlock): Promise<string> {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `${block.name}: ${block.uri}`;
    if (block.type !== 'resource') return attach(block.data, `The ${block.type}`);
    const { resource } = block;
    return 'text' in resource ? `${resource.uri}:\n${resource.text}` : attach(resource.blob, resource.uri);
  }
  const parts: string[] = [];
  for (const block of answer.content) parts.push(await word(block));
  const { structuredContent: structured, isError } = answer;
  const text = parts.join('\n') || (structured ? JSON.stringify(structured) : '(no output)');
  return { text, data: { content: text, structured }, attachments, failed: isError };
}

function defineOutsideTool(server: OutsideServer, offered: Catalogue['tools'][number]): Tool {
  const title = `Call ${offered.name} of the MCP server ${server.name}`;
  async function call(input: Record<string, unknown>, context: ToolContext): Promise<ToolResult> {
    const onprogress = (step: { message?: string; progress: number; total?: number }): void =>
      context.progress(step.message ?? `${step.progress}${step.total ? ` of ${step.total}` : ''}`);
    const answer = await server.request(
      (client, options) =>
        client.callTool({ name: offered.name, arguments: input }, undefined, { ...options, onprogress }),
      context.signal,
    );
    return toResult(answer as CallToolResult, context);
  }
  const basics = {
    name: nameTool(server, offered.name),
    verb: `${server.name} ${offered.name}`,
    description: takeStart(offered.description, MAX_DESCRIPTION_LENGTH),
    input: z.record(z.string(), z.unknown()),
    inputSchema: offered.inputSchema,
  };
  // That a tool only reads is the server's word, so it opens plan mode to the tool, and still asks.
  if (offered.isReadOnly)
    return defineTool({
      ...basics,
      touches: (input) => ({ consent: title, detail: JSON.stringify(input) }),
      run: call,
    });
  return defineTool({
    ...basics,
    touches: (input) => ({ detail: JSON.stringify(input) }),
    prepare: async (input) => ({
      kind: 'action',
      title,
      detail: JSON.stringify(input, null, 2),
      apply: (context) => call(input, context),
    }),
  });
}

function defineResourceTool(server: OutsideServer): Tool {
  return defineTool({
    name: nameTool(server, 'resources'),
    verb: `${server.name} resources`,
    description: `List the resources (documents and data) of the MCP server ${server.name}, or read one by its uri.`,
    input: z.object({ uri: z.string().min(1).optional(), cursor: z.string().optional() }),
    touches: ({ uri }) => ({ consent: `Read from the MCP server ${server.name}`, detail: uri }),
    async run({ uri, cursor }, context) {
      if (uri) {
        const read = await server.request(
          (client, options) => client.readResource({ uri }, options),
          context.signal,
        );
        return toResult(
          { content: read.contents.map((resource) => ({ type: 'resource', resource })) },
          context,
        );
      }
      const { resources, nextCursor } = await server.request(
        (client, options) => client.listResources({ cursor }, options),
        context.signal,
      );
      const lines = resources.map((one) => `${one.uri}: ${abbreviate(one.description ?? one.name, 160)}`);
      if (nextCursor) lines.push(`[For more, use cursor=${JSON.stringify(nextCursor)}.]`);
      return {
        text: lines.join('\n') || 'It lists no resources.',
        data: { resources, cursor: nextCursor },
        outcome: plural(resources.length, 'resource'),
      };
    },
  });
}

export function defineOutsideTools(server: OutsideServer, { tools, hasResources }: Catalogue): Tool[] {
  const isFree = !tools.some((tool) => tool.name === 'resources');
  return [
    ...tools.map((tool) => defineOutsideTool(server, tool)),
    ...(hasResources && isFree ? [defineResourceTool(server)] : []),
  ];
}
