import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import type { SubagentInfo } from '../../shared/protocol/extensions.ts';
import { resolveUserFolder } from '../config/home.ts';
import { installPath } from '../config/install.ts';
import type { Plugin } from '../config/plugins.ts';
import {
  collect,
  expandPluginRoot,
  listMarkdown,
  listPluginPlaces,
  listProjectPlaces,
  readString,
  readText,
  toDefinition,
  type Catalog,
  type Place,
  type Sources,
} from './definitions.ts';
import { isTable, normaliseKeys, parseDocument, parseYaml } from './front-matter.ts';

export interface Subagent extends SubagentInfo {
  prompt: string;
}

function toSubagent(
  file: string,
  place: Place,
  name: string,
  fields: Record<string, unknown>,
  prompt?: string,
): Subagent {
  const description = readString(fields, 'description');
  const definition = toDefinition(file, place, {
    name,
    description,
    tools: fields.tools ?? fields['allowed-tools'],
    barred: fields['disallowed-tools'],
  });
  if (!prompt) throw new LatheError('It has no instructions.');
  return { ...definition, model: readString(fields, 'model'), prompt: expandPluginRoot(prompt, place) };
}

async function readMarkdown(file: string, place: Place): Promise<Subagent> {
  const { fields, body } = await parseDocument(readText(file));
  if (!fields) throw new LatheError('It does not start with front matter between --- lines.');
  return toSubagent(file, place, readString(fields, 'name') ?? path.basename(file, '.md'), fields, body);
}

/** Code Hacker's format: each name leads to a `description`, a `system_prompt` and `tools`. */
async function addFromYaml(catalog: Catalog<Subagent>, place: Place): Promise<void> {
  const table = (await parseYaml(readText(place.path))) || {};
  if (!isTable(table))
    throw new LatheError('It must map each name to a description, a system_prompt and tools.');
  for (const [name, entry] of Object.entries(table)) {
    await collect(catalog, `"${name}" in ${place.path}`, async () => {
      const fields = normaliseKeys(isTable(entry) ? entry : {});
      return toSubagent(place.path, place, name, fields, readString(fields, 'system-prompt'));
    });
  }
}

function addSubagents(catalog: Catalog<Subagent>, place: Place): Promise<void> {
  return collect(catalog, place.path, async () => {
    if (place.path.endsWith('.yaml') && existsSync(place.path)) await addFromYaml(catalog, place);
    for (const file of listMarkdown(place.path))
      await collect(catalog, file, () => readMarkdown(file, place));
  });
}

export async function addPluginSubagents(catalog: Catalog<Subagent>, plugin: Plugin): Promise<void> {
  for (const place of listPluginPlaces(plugin, 'agents')) await addSubagents(catalog, place);
}

/** The project's, the user's, the plugins' and Lathe's own, in that order of precedence. */
export async function readSubagents(
  sources: Sources,
  plugins: readonly Plugin[],
): Promise<Catalog<Subagent>> {
  const catalog: Catalog<Subagent> = { items: [], warnings: [] };
  const own = [
    path.join(sources.home, 'agents'),
    path.join(sources.home, 'subagents.yaml'),
    path.join(resolveUserFolder(sources.env), '.claude', 'agents'),
  ].map((file): Place => ({ path: file, source: 'user', isActive: true }));
  for (const place of [...listProjectPlaces(sources, 'subagents', own), ...own])
    await addSubagents(catalog, place);
  for (const plugin of plugins) await addPluginSubagents(catalog, plugin);
  await addSubagents(catalog, {
    path: installPath('resources', 'subagents'),
    source: 'built-in',
    isActive: true,
  });
  return catalog;
}
