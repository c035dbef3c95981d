/** What skills and subagents share: where their files are, and how their fields are read. */
import { isAscii } from 'node:buffer';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { describeError, LatheError } from '../../shared/errors.ts';
import type { Definition } from '../../shared/protocol/extensions.ts';
import { CLAUDE_TOOL_NAMES } from '../../shared/tool-names.ts';
import type { Plugin } from '../config/plugins.ts';
import { isTrusted, TRUSTED_PATHS } from '../config/trust.ts';
import { requireRegularFile } from '../files/read.ts';
import { decodeText, isBinary } from '../files/text.ts';

const MAX_BYTES = 256 * 1024;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,63}$/u;

export interface Sources {
  home: string;
  env: NodeJS.ProcessEnv;
  root: string;
}

/** A file or a folder of definitions. */
export interface Place {
  path: string;
  source: Definition['source'];
  isActive: boolean;
  plugin?: Plugin;
}

export interface Catalog<Item> {
  /** In order of precedence, without those that an active one of the same name hides. */
  items: Item[];
  warnings: string[];
}

export function readText(file: string): string {
  const stats = statSync(file);
  requireRegularFile(file, stats);
  if (stats.size > MAX_BYTES) throw new LatheError('It is over the limit of 256 KB.');
  const bytes = readFileSync(file);
  // Dozens of these are read before a session's first request, and most need no detection.
  if (isAscii(bytes) && !bytes.includes(0) && !bytes.includes('\r')) return bytes.toString();
  if (isBinary(bytes)) throw new LatheError('It is not text.');
  return decodeText(bytes).text;
}

export const isFolder = (file: string): boolean => existsSync(file) && statSync(file).isDirectory();

export function listChildren(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder).sort() : [];
  return names.filter((name) => !name.startsWith('.')).map((name) => path.join(folder, name));
}

/** `place` itself if it is a Markdown file, or those in it and in its folders. */
export function listMarkdown(place: string, depth = 2): string[] {
  if (!isFolder(place)) return /(?<!readme)\.md$/i.test(place) ? [place] : [];
  return depth === 0 ? [] : listChildren(place).flatMap((child) => listMarkdown(child, depth - 1));
}

/** The project's places, less those that are the user's own, as when the project is their home folder. */
export function listProjectPlaces(
  { home, root }: Sources,
  kind: 'skills' | 'subagents',
  own: Place[],
): Place[] {
  const found = TRUSTED_PATHS[kind]
    .map((name) => path.join(root, name))
    .filter((file) => existsSync(file) && own.every((place) => place.path !== file));
  const isActive = found.length > 0 && isTrusted(home, root, kind);
  return found.map((file) => ({ path: file, source: 'project', isActive }));
}

export function listPluginPlaces(plugin: Plugin, kind: keyof Plugin['places']): Place[] {
  return plugin.places[kind].map((file) => ({
    path: file,
    source: 'plugin',
    isActive: plugin.isActive,
    plugin,
  }));
}

export function readString(fields: Record<string, unknown>, key: string): string | undefined {
  const value = fields[key];
  // In Codeagent's dialect "[beta]" is text, which YAML takes for a list.
  const text = Array.isArray(value) ? `[${value.join(', ')}]` : value;
  if (text !== undefined && text !== null && typeof text !== 'string')
    throw new LatheError(`"${key}" must be text.`);
  return text?.trim() || undefined;
}

/** A list, or text with commas or spaces between names. Claude Code's names become Lathe's. */
function readTools(value: unknown): string[] | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const parts: unknown[] = [value].flat();
  if (!parts.every((part) => typeof part === 'string'))
    throw new LatheError('Its tools must be a list of names.');
  const entries = [...parts.join(',').matchAll(/([^\s,;()[\]"']+)(\([^)]*\))?/g)].filter(
    ([entry]) => entry !== '-',
  );
  const tools = entries.map(([, name = '', scope = '']) =>
    Object.hasOwn(CLAUDE_TOOL_NAMES, name) ? `${CLAUDE_TOOL_NAMES[name]}${scope}` : `${name}${scope}`,
  );
  return tools.includes('*') ? undefined : [...new Set(tools)];
}

export function toDefinition(
  file: string,
  { source, isActive, plugin }: Place,
  given: { name: string; description?: string; tools: unknown; barred?: unknown },
): Definition {
  const name = given.name.trim().replace(/\s+/g, '-');
  if (!/^[a-z][\w-]{0,63}$/.test(name) && !NAME.test(name))
    throw new LatheError(`"${name}" is not a name: use up to 64 letters, digits, hyphens and underscores.`);
  if (!given.description) throw new LatheError('It has no "description".');
  const tools = readTools(given.tools);
  const barred = readTools(given.barred)?.map((tool) => `!${tool.replace(/\(.*/s, '')}`);
  return {
    name: plugin ? `${plugin.name}:${name}` : name,
    description: given.description.replace(/\s+/g, ' '),
    source,
    file,
    tools: barred ? [...(tools ?? ['*']), ...barred] : tools,
    isActive,
  };
}

export function expandPluginRoot(text: string, { plugin }: Place): string {
  return plugin ? text.replaceAll('${CLAUDE_PLUGIN_ROOT}', () => plugin.folder) : text;
}

/** Adds what `read` finds to the catalog. A fault costs that one file or folder, with a warning. */
export async function collect<Item extends Definition>(
  { items, warnings }: Catalog<Item>,
  label: string,
  read: () => Promise<Item | void>,
): Promise<void> {
  try {
    const item = await read();
    const holder = item && items.find(({ name, isActive }) => isActive && name === item.name);
    if (item && !holder) items.push(item);
    else if (
      holder &&
      holder.source === item?.source &&
      path.dirname(path.dirname(holder.file)) === path.dirname(path.dirname(item.file))
    )
      throw new LatheError(`${holder.file} has the same name, "${holder.name}".`);
  } catch (error) {
    warnings.push(`${label} was skipped. ${describeError(error)}`);
  }
}

/** By its whole name, or by a plugin's without the plugin's. */
export function findDefinition<Item extends Definition>(
  items: readonly Item[],
  name: string,
): Item | undefined {
  const wanted = name.toLowerCase();
  const active = items.filter((item) => item.isActive);
  const exact = (item: Item): boolean => item.name.toLowerCase() === wanted;
  return (
    active.find(exact) ??
    active.find((item) => item.name.toLowerCase().endsWith(`:${wanted}`)) ??
    items.find(exact)
  );
}

export function requireActive({ name, isActive }: Definition): void {
  if (!isActive)
    throw new LatheError(
      `"${name}" comes from this project's files, which are not trusted. \`lathe trust\`, or the banner in the window, shows them.`,
    );
}
