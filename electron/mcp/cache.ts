/** Keeps the results of analyses that are given their code as text, and so depend on no file. */
import { createHash } from 'node:crypto';
import type { Tool, ToolResult } from '../contracts/tool.ts';

const MAX_ENTRIES = 200;
const MAX_RESULT_LENGTH = 200_000;

interface Entry {
  result: ToolResult;
  warnings: string[];
  storedAt: number;
}

function holdsCode(input: unknown): boolean {
  return Object.entries(input ?? {}).some(
    ([name, value]) => /(^|_)code$/.test(name) && typeof value === 'string',
  );
}

/** The cache sits inside the tool, so that a hit still passes the rules, the hooks and the audit log. */
export function createResultCache(seconds: number): (tool: Tool) => Tool {
  const entries = new Map<string, Entry>();
  return (tool) => {
    if (!('run' in tool)) return tool;
    return {
      ...tool,
      async run(input, context) {
        const { workspace, warn } = context;
        const isPure = holdsCode(input) && !tool.touches(input, workspace).reads?.length;
        if (!isPure) return tool.run(input, context);
        const key = createHash('sha256')
          .update(JSON.stringify([workspace.root, tool.name, input]))
          .digest('hex');
        const known = entries.get(key);
        if (known && Date.now() - known.storedAt < seconds * 1000) {
          known.warnings.forEach((warning) => warn(warning));
          return { ...known.result, cached: true };
        }
        const warnings: string[] = [];
        const result = await tool.run(input, { ...context, warn: (warning) => warnings.push(warning) });
        warnings.forEach((warning) => warn(warning));
        entries.delete(key);
        if (!context.signal.aborted && JSON.stringify(result).length <= MAX_RESULT_LENGTH) {
          entries.set(key, { result, warnings, storedAt: Date.now() });
        }
        for (const oldest of [...entries.keys()].slice(0, -MAX_ENTRIES)) entries.delete(oldest);
        return result;
      },
    };
  };
}
