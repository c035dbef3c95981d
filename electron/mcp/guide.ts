/** Offers any client the advice that VS Code gets as a custom agent, as a prompt and as a resource. */
import { readFileSync } from 'node:fs';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { installPath } from '../config/install.ts';

const GUIDE = { name: 'guide', description: "How to work with Lathe's tools" };
const RESOURCE = { uri: 'lathe://guide', mimeType: 'text/markdown' };

function readGuide(asked: string, known: string): string {
  if (asked !== known)
    throw new McpError(ErrorCode.InvalidParams, `There is no "${asked}". There is only "${known}".`);
  return readFileSync(installPath('resources', 'prompts', 'vscode-agent.md'), 'utf8').replace(
    /^---[^]*?---\s*/,
    '',
  );
}

export function offerGuide(server: Server): void {
  server.registerCapabilities({ prompts: {}, resources: {}, completions: {} });
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [GUIDE] }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: readGuide(params.name, GUIDE.name) } }],
  }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [{ ...GUIDE, ...RESOURCE }] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => ({
    contents: [{ ...RESOURCE, text: readGuide(params.uri, RESOURCE.uri) }],
  }));
  // The guide takes no arguments, so there is nothing to complete.
  server.setRequestHandler(CompleteRequestSchema, () => ({ completion: { values: [] } }));
}
