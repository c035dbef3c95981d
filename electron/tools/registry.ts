import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import type { ToolInfo } from '../../shared/protocol/tools.ts';
import type { ToolSchema } from '../contracts/provider.ts';
import { OUTSIDE_PREFIX, type Tool, type ToolFamily } from '../contracts/tool.ts';

export interface RegisteredTool {
  tool: Tool;
  family: string;
}

export interface ToolRegistry {
  families: readonly ToolFamily[];
  /** Loads families in order, only as far as it must. Throws, with near matches, when there is no such tool. */
  get(this: void, name: string, signal?: AbortSignal): Promise<Tool>;
  /** Lathe's own tools, without those of outside servers. */
  list(this: void): Promise<RegisteredTool[]>;
}

export function createRegistry(
  families: readonly ToolFamily[],
  getOutside?: ToolRegistry['get'],
): ToolRegistry {
  const loaded = new Map<ToolFamily, Promise<Tool[]>>();
  function load(family: ToolFamily): Promise<Tool[]> {
    const tools = loaded.get(family) ?? family.load();
    loaded.set(family, tools);
    return tools;
  }

  async function list(): Promise<RegisteredTool[]> {
    const listed = families.map(async (family) =>
      (await load(family)).map((tool) => ({ tool, family: family.name })),
    );
    return (await Promise.all(listed)).flat();
  }

  return {
    families,
    list,
    async get(name, signal) {
      if (getOutside && name.startsWith(OUTSIDE_PREFIX)) return getOutside(name, signal);
      for (const family of families) {
        const tool = (await load(family)).find((candidate) => candidate.name === name);
        if (tool) return tool;
      }
      const names = (await list()).map(({ tool }) => tool.name);
      throw new LatheError(`There is no tool named "${name}".${suggestNames(name, names)}`, {
        code: 'no-tool',
      });
    },
  };
}

export function toSchema({ name, description, input, inputSchema: given }: Tool): ToolSchema {
  const inputSchema: Record<string, unknown> =
    given ??
    z.toJSONSchema(input, {
      io: 'input',
      // zod spells out the range of a safe integer, which costs tokens and tells a model nothing.
      override({ jsonSchema }) {
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
  return {
    name,
    description,
    inputSchema: Object.fromEntries(Object.entries(inputSchema).filter(([key]) => key !== '$schema')),
  };
}

export function toInfo({ tool, family }: RegisteredTool): ToolInfo {
  return { ...toSchema(tool), family, readOnly: 'run' in tool };
}
