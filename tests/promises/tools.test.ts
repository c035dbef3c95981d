import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { openProject } from '../support/host.ts';

const FIXTURES = path.join(import.meta.dirname, 'fixtures');

const listTools = async () => (await openProject()).client.call('tools/list', {});

/** An argument as callers depend on it. Its description may change freely. */
const toContract = (schema) =>
  JSON.parse(
    JSON.stringify(schema, (key, value) =>
      key === 'description' && typeof value === 'string' ? undefined : value,
    ),
  );

it.each(readdirSync(FIXTURES).filter((name) => name.startsWith('tools-')))(
  'keeps every tool and argument of %s',
  async (name) => {
    const tools = new Map((await listTools()).map((tool) => [tool.name, toContract(tool.inputSchema)]));
    for (const { name: tool, inputSchema } of JSON.parse(readFileSync(path.join(FIXTURES, name), 'utf8'))) {
      const [released, current] = [toContract(inputSchema), tools.get(tool)];
      expect(current?.properties, tool).toMatchObject(released.properties);
      expect(released.required ?? [], tool).toEqual(expect.arrayContaining(current.required ?? []));
    }
  },
);

function describeArgument([name, schema], required: string[] = []) {
  const fallback =
    schema.default === undefined || schema.default === '' ? '' : `=${JSON.stringify(schema.default)}`;
  const choices = schema.enum ? ` (${schema.enum.join(', ')})` : '';
  return `${required.includes(name) ? `**\`${name}\`**` : `\`${name}${fallback}\``}${choices}`;
}

it('has every tool in the manual', async () => {
  const tools = await listTools();
  const cell = (text: string) => text.replaceAll('|', '\\|').replaceAll('\n', ' ').replace(/[*<]/g, '\\$&');
  const sections = [...new Set(tools.map((tool) => tool.family))].map((family) => {
    const rows = tools
      .filter((tool) => tool.family === family)
      .map(({ name, description, readOnly, inputSchema: { properties, required } }) => {
        const list = Object.entries(properties ?? {}).map((entry) => describeArgument(entry, required));
        return `| \`${name}\`${readOnly ? '' : ' ✎'} | ${cell(description)} | ${list.join(', ')} |`;
      });
    return [
      `## ${family[0].toUpperCase()}${family.slice(1)}\n`,
      '| Tool | Does | Arguments |',
      '|---|---|---|',
      ...rows,
    ].join('\n');
  });
  const opening = [
    '# Tools',
    '<!-- Generated from the registry by `npm test -- tests/promises --update`. -->',
    'Run one with [`lathe call`](cli.md#the-envelope); `lathe tools --json` prints the full schemas. Arguments in bold are required, and ✎ marks a tool that can change something.',
  ];
  await expect(`${[...opening, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});
