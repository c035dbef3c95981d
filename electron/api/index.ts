import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import { SERVER_NAMES } from '../../shared/protocol/serving.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../contracts/tool.ts';
import { createHost } from '../host/host.ts';
import type { CustomTool, Envelope, Lathe, LatheOptions } from './types.d.ts';

function toTool<Input>(custom: CustomTool<Input>): Tool {
  const { name, description, inputSchema = { type: 'object' } } = custom;
  if (!/^[\w-]{1,64}$/.test(name))
    throw new LatheError(`"${name}" is not a tool's name: use up to 64 letters, digits, _ and -.`);
  async function run(input: Input, { workspace, signal }: ToolContext): Promise<ToolResult> {
    const result = await custom.run(input, { root: workspace.root, signal });
    return typeof result === 'string'
      ? { text: result, data: { text: result } }
      : { text: JSON.stringify(result), data: result };
  }
  const basics = {
    name,
    description,
    verb: name,
    input: z.fromJSONSchema(inputSchema) as z.ZodType<Input>,
    touches: () => ({}),
  };
  if (custom.readOnly) return defineTool({ ...basics, run });
  return defineTool({
    ...basics,
    prepare: async (input) => ({
      kind: 'action',
      title: `Run ${name}`,
      detail: JSON.stringify(input, null, 2),
      apply: (context) => run(input, context),
    }),
  });
}

export async function openLathe({ project = process.cwd(), home, yolo }: LatheOptions = {}): Promise<Lathe> {
  const customTools: Tool[] = [];
  const { client, tools, close } = await createHost({ home, flags: { yolo }, attended: false, customTools });
  await client.call('workspace/open', { path: project }).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  return {
    close,
    listTools: () => client.call('tools/list', {}),
    callTool: <Result>(name: string, input = {}, { signal }: { signal?: AbortSignal } = {}) =>
      client.call('tools/call', { name, input }, signal) as Promise<Envelope<Result>>,
    async registerTool(custom) {
      const taken = (await tools.list()).map(({ tool }) => tool);
      if ([...taken, ...customTools].some(({ name }) => name === custom.name))
        throw new LatheError(`There is already a tool named "${custom.name}".`);
      customTools.push(toTool(custom));
    },
    async serveStdio() {
      const { serveStdio } = await import('../mcp/stdio.ts');
      await serveStdio(tools, { servers: SERVER_NAMES, readOnly: false }, new AbortController().signal);
    },
  };
}
