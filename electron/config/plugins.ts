/** Reads plugins in Claude Code's layout. Nothing here runs any part of one. */
import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import { HOOK_EVENTS, type ListedHook } from '../../shared/protocol/safety.ts';
import { listNames } from '../files/list-names.ts';
import { isInside, resolveRealPath } from '../files/workspace.ts';
import { readJsonFile } from './json-file.ts';
import { isTrusted } from './trust.ts';

export const MANIFEST = path.join('.claude-plugin', 'plugin.json');
const DEFAULT_HOOK_SECONDS = 60;
const MAX_HOOK_SECONDS = 3600;
const PLUGIN_NAME = /^[a-z\d][\w.-]{0,63}$/i;

type Table = Record<string, unknown>;

const table = z.record(z.string(), z.unknown());
const paths = z.union([z.string(), z.array(z.string())]).default([]);
const pathsOrInline = z.union([z.string(), z.array(z.string()), table]).default([]);

const manifestSchema = z.looseObject({
  name: z.string().trim().regex(PLUGIN_NAME, 'must be up to 64 letters, digits, dots and hyphens'),
  version: z.union([z.string(), z.number()]).transform(String).nullish(),
  description: z.string().nullish(),
  skills: paths,
  commands: paths,
  agents: paths,
  hooks: pathsOrInline,
  mcpServers: pathsOrInline,
});

const hookEvents = z.record(
  z.string(),
  z.array(
    z.object({
      matcher: z.string().trim().refine(isRegularExpression, 'not a valid regular expression').optional(),
      hooks: z.array(
        z.looseObject({
          type: z.string().default('command'),
          command: z.string().optional(),
          timeout: z.coerce.number().positive().nullish(),
        }),
      ),
    }),
  ),
);

export interface PluginServer {
  name: string;
  /** The file that defines it. */
  file: string;
  /** An entry in the format of `.mcp.json`. */
  config: unknown;
}

export interface Plugin {
  name: string;
  version?: string;
  description?: string;
  folder: string;
  isActive: boolean;
  /** The files and folders that hold each kind of definition. */
  places: Record<'skills' | 'commands' | 'agents', string[]>;
  hooks: ListedHook[];
  servers: PluginServer[];
  warnings: string[];
}

function isRegularExpression(text: string): boolean {
  try {
    return text === '*' || new RegExp(text) instanceof RegExp;
  } catch {
    return false;
  }
}

/** The usual place, and those that the manifest adds to it. */
function locate({ folder, warnings }: Plugin, usual: string, given: string | string[]): string[] {
  const named = [given].flat().flatMap((name) => {
    const file = path.resolve(folder, name.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}/, '.').replaceAll('\\', '/'));
    if (!isInside(resolveRealPath(folder), resolveRealPath(file)))
      throw new LatheError(`${path.join(folder, MANIFEST)}: "${name}" is outside the plugin.`);
    if (!existsSync(file)) warnings.push(`The manifest names ${name}, which does not exist.`);
    return file;
  });
  return [...new Set([path.join(folder, usual), ...named])].filter((file) => existsSync(file));
}

/** The tables under `key`, from files and from the manifest. Either may leave the key out and be the table itself. */
function readTables(
  plugin: Plugin,
  key: 'hooks' | 'mcpServers',
  usual: string,
  given: string | string[] | Table,
): { file: string; value: unknown }[] {
  const isInline = typeof given === 'object' && !Array.isArray(given);
  const found = locate(plugin, usual, isInline ? [] : given).map((file) => ({
    file,
    value: readJsonFile([file], table)?.value ?? {},
  }));
  if (isInline) found.push({ file: path.join(plugin.folder, MANIFEST), value: given });
  return found.map(({ file, value: { $schema: _schema, description: _about, ...rest } }) => ({
    file,
    value: rest[key] ?? rest,
  }));
}

function parse<Value>(schema: z.ZodType<Value>, { file, value }: { file: string; value: unknown }): Value {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new LatheError(`${file}: "${issue?.path.join('.')}": ${issue?.message}`);
}

function addHooks(plugin: Plugin, file: string, events: z.output<typeof hookEvents>): void {
  const all = Object.entries(events).flatMap(([name, groups]) =>
    groups.flatMap(({ matcher, hooks }) => hooks.map((hook) => ({ name, matcher, hook }))),
  );
  for (const { name, matcher, hook } of all) {
    const event = HOOK_EVENTS.find((known) => known === name);
    const option = ['if', 'async', 'asyncRewake'].find((key) => hook[key]);
    if (!event) plugin.warnings.push(`Lathe has no ${name} event, so its hooks do not run.`);
    else if (hook.type !== 'command' || !hook.command || option)
      plugin.warnings.push(
        `A ${name} hook does not run: Lathe has no ${option ? `"${option}" option` : `hooks of type "${hook.type}" without a command`}.`,
      );
    else
      plugin.hooks.push({
        event,
        matcher,
        file,
        command: hook.command,
        timeout: Math.min(hook.timeout ?? DEFAULT_HOOK_SECONDS, MAX_HOOK_SECONDS) * 1000,
        isActive: plugin.isActive,
        pluginRoot: plugin.folder,
      });
  }
}

function expandRoot(value: unknown, folder: string): unknown {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    typeof inner === 'string' ? inner.replaceAll('${CLAUDE_PLUGIN_ROOT}', () => folder) : inner,
  );
}

/** Throws, naming the file, when its manifest, hooks or servers are invalid. Without a manifest it has its folder's name. */
export function readPlugin(folder: string, isActive: boolean): Plugin {
  const file = path.join(folder, MANIFEST);
  const manifest =
    readJsonFile([file], manifestSchema)?.value ??
    parse(manifestSchema, { file: folder, value: { name: path.basename(folder) } });
  const { name, version, description } = manifest;
  const places = { skills: [], commands: [], agents: [] };
  const plugin: Plugin = {
    name,
    version: version ?? undefined,
    description: description ?? undefined,
    folder,
    isActive,
    places,
    hooks: [],
    servers: [],
    warnings: [],
  };
  for (const kind of ['skills', 'commands', 'agents'] as const)
    plugin.places[kind] = locate(plugin, kind, manifest[kind]);
  for (const found of readTables(plugin, 'hooks', 'hooks/hooks.json', manifest.hooks))
    addHooks(plugin, found.file, parse(hookEvents, found));
  for (const found of readTables(plugin, 'mcpServers', '.mcp.json', manifest.mcpServers)) {
    for (const [server, config] of Object.entries(parse(z.record(z.string(), table), found)))
      plugin.servers.push({
        name: `plugin_${name}_${server}`,
        file: found.file,
        config: expandRoot(config, folder),
      });
  }
  for (const key of ['lspServers', 'outputStyles'].filter((other) => other in manifest))
    plugin.warnings.push(`Lathe does not use "${key}".`);
  plugin.warnings = [...new Set(plugin.warnings)];
  return plugin;
}

function listFolders(parent: string): string[] {
  const isFolder = (file: string): boolean => existsSync(file) && statSync(file).isDirectory();
  return listNames(parent)
    .sort()
    .filter((name) => !name.startsWith('.'))
    .map((name) => path.join(parent, name))
    .filter(isFolder);
}

export const listProjectPluginFolders = (root: string): string[] =>
  listFolders(path.join(root, '.lathe', 'plugins'));

/** The project's plugins, then the user's. One that cannot be read is left out, with a warning. */
export function readPlugins(home: string, root: string): { plugins: Plugin[]; warnings: string[] } {
  const plugins: Plugin[] = [];
  const warnings: string[] = [];
  function add(folder: string, isActive: boolean): void {
    try {
      const plugin = readPlugin(folder, isActive);
      if (!plugins.some((other) => other.isActive && other.name === plugin.name)) plugins.push(plugin);
    } catch (error) {
      warnings.push(`The plugin ${path.basename(folder)} was skipped. ${describeError(error)}`);
    }
  }
  const own = listProjectPluginFolders(root);
  const isActive = own.length > 0 && isTrusted(home, root, 'plugins');
  for (const folder of own) add(folder, isActive);
  for (const folder of listFolders(path.join(home, 'plugins'))) add(folder, true);
  return { plugins, warnings };
}

export function listPluginServers(home: string, root: string): PluginServer[] {
  return readPlugins(home, root).plugins.flatMap((plugin) => (plugin.isActive ? plugin.servers : []));
}

/** What it runs outside the sandbox, a line each. */
export function describeRuns({ hooks, servers, folder }: Plugin): string[] {
  const spelt = JSON.stringify(folder).slice(1, -1);
  return [
    ...hooks.map(
      ({ event, matcher, command }) => `${event} hook${matcher ? ` (${matcher})` : ''}: ${command}`,
    ),
    ...servers.map(
      ({ name, config }) =>
        `MCP server ${name}: ${JSON.stringify(config).replaceAll(spelt, () => '${CLAUDE_PLUGIN_ROOT}')}`,
    ),
  ];
}
