/** The few tools that go into every request. The rest are reached through search_tools and call_tool. */
import type { ToolCall } from '../../shared/transcript.ts';
import type { ToolSchema } from '../contracts/provider.ts';
import { parseArguments } from '../providers/call-arguments.ts';
import { toSchema, type ToolRegistry } from '../tools/registry.ts';

/** The main agent has these, and a subagent does not. */
export const SESSION_TOOLS = ['todo_write', 'ask_user', 'task', 'use_skill'];

const REQUEST_TOOLS = [
  'read_file',
  'edit_file',
  'write_file',
  'list_directory',
  'find_files',
  'search_files_ag',
  'execute_command',
  ...SESSION_TOOLS,
  'search_tools',
];

const CALL_TOOL = 'call_tool';

export async function listRequestTools(registry: ToolRegistry): Promise<ToolSchema[]> {
  const tools = await Promise.all(REQUEST_TOOLS.map((name) => registry.get(name)));
  const topics = registry.families
    .map((family) => family.summary)
    .filter(Boolean)
    .join('; ');
  return [
    ...tools.map(toSchema),
    {
      name: CALL_TOOL,
      description: `Call a tool found with search_tools. There are tools for: ${topics}.`,
      inputSchema: {
        type: 'object',
        properties: { name: { type: 'string' }, arguments: { type: 'object' } },
        required: ['name', 'arguments'],
      },
    },
  ];
}

/** The call that a call_tool stands for, so that the gate judges the real tool. */
export function unwrapCall(call: ToolCall): ToolCall {
  if (call.name !== CALL_TOOL || call.defect) return call;
  const { name, arguments: given, ...loose } = call.input;
  if (typeof name !== 'string')
    return { ...call, defect: `${CALL_TOOL} needs "name", the tool to call, and "arguments".` };
  const json = typeof given === 'string' ? given : JSON.stringify(given ?? loose);
  return { ...call, name, ...parseArguments(json, false) };
}
