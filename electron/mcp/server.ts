/** One client's MCP server. */
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  type ImageContent,
  ListToolsRequestSchema,
  McpError,
  type Tool as McpTool,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import manifest from '../../package.json' with { type: 'json' };
import type { Envelope } from '../../shared/envelope.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import type { Attached, Tool } from '../contracts/tool.ts';
import { toSchema } from '../tools/registry.ts';
import { runsCommands, type Dispatcher } from './dispatcher.ts';
import { offerGuide } from './guide.ts';
import { changesNothing, selectTools, type View } from './views.ts';

/** Keeps a client that extends its time limit on progress waiting through a silent command. */
const HEARTBEAT_MILLISECONDS = 10_000;

const ENVELOPE_SCHEMA: McpTool['outputSchema'] = {
  type: 'object',
  properties: {
    success: { type: 'boolean' },
    status: { type: 'string' },
    result: { type: ['object', 'null'] },
    metadata: { type: 'object' },
  },
  required: ['success', 'status', 'result', 'metadata'],
};

/** The SDK would otherwise build one for each client. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

function describeTool(tool: Tool): McpTool {
  const { name, description, inputSchema } = toSchema(tool);
  const isReader = changesNothing(tool);
  const reachesNetwork = runsCommands(tool) || name === 'scan_dependencies';
  return {
    name,
    description,
    inputSchema: { ...inputSchema, type: 'object' },
    outputSchema: ENVELOPE_SCHEMA,
    annotations: {
      readOnlyHint: isReader,
      destructiveHint: !isReader,
      idempotentHint: isReader,
      openWorldHint: reachesNetwork,
    },
  };
}

/** MCP has no block for a PDF, whose text is in the result already. */
function toImage({ mediaType, bytes }: Attached): ImageContent | [] {
  return mediaType.startsWith('image/')
    ? { type: 'image', mimeType: mediaType, data: bytes.toString('base64') }
    : [];
}

function refuseName(name: string, offered: Tool[], { readOnly }: View): McpError {
  const hint = suggestNames(
    name,
    offered.map((tool) => tool.name),
  );
  const why = readOnly ? ' It was started with --read-only, so it offers no tool that changes anything.' : '';
  return new McpError(ErrorCode.InvalidParams, `This server has no tool "${name}".${why}${hint}`);
}

export function createServer(
  view: View,
  dispatcher: Dispatcher,
  onAnswer?: (envelope: Envelope) => void,
): Server {
  const name = view.servers.length === 1 ? `lathe-${view.servers[0]}` : 'lathe';
  const server = new Server(
    { name, version: manifest.version },
    { capabilities: { tools: {}, logging: {} }, jsonSchemaValidator },
  );
  const listTools = async (): Promise<Tool[]> => selectTools(await dispatcher.list(), view);

  server.setRequestHandler(ListToolsRequestSchema, async () => ({
    tools: (await listTools()).map(describeTool),
  }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification }): Promise<CallToolResult> => {
      const offered = await listTools();
      const tool = offered.find((candidate) => candidate.name === params.name);
      if (!tool) throw refuseName(params.name, offered, view);

      const progressToken = params._meta?.progressToken;
      let progress = 0;
      function onProgress(message: string): void {
        if (progressToken === undefined) return;
        const notification = { progressToken, progress: ++progress, message };
        // A client that has gone cannot be told, and its call is being cancelled.
        sendNotification({ method: 'notifications/progress', params: notification }).catch(() => {});
      }
      const heartbeat = setInterval(onProgress, HEARTBEAT_MILLISECONDS, 'Still working');
      try {
        const {
          envelope,
          text,
          attachments = [],
        } = await dispatcher.call(tool, {
          input: params.arguments ?? {},
          signal,
          onProgress,
        });
        onAnswer?.(envelope);
        return {
          content: [{ type: 'text', text }, ...attachments.flatMap(toImage)],
          structuredContent: { ...envelope },
          isError: !envelope.success,
        };
      } finally {
        clearInterval(heartbeat);
      }
    },
  );
  offerGuide(server);
  return server;
}
