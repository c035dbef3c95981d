/** Installs plugins in two steps, so that what the user was shown is byte for byte what is installed. */
import { existsSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, realpath, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import type { PluginInfo, StagedPlugin } from '../../shared/protocol/extensions.ts';
import { readJsonFile } from '../config/json-file.ts';
import { describeRuns, MANIFEST, readPlugin, readPlugins, type Plugin } from '../config/plugins.ts';
import { isInside } from '../files/workspace.ts';
import { writeFileSafely } from '../files/write.ts';
import { makeId } from '../store/ids.ts';
import { listChildren, type Catalog } from './definitions.ts';
import { fetchPlugin, MAX_BYTES, MAX_FILES, TOO_LARGE, type Fetching } from './fetch-plugin.ts';
import { addPluginSkills, type Skill } from './skills.ts';
import { addPluginSubagents, type Subagent } from './subagents.ts';

const ABANDONED_MS = 24 * 3600 * 1000;
const PARTS = [MANIFEST, 'skills', 'commands', 'agents', 'hooks', '.mcp.json'];

export interface PluginInstaller {
  list(root: string): Promise<{ plugins: PluginInfo[]; warnings: string[] }>;
  stage(source: string, fetching: Omit<Fetching, 'scratch'>): Promise<StagedPlugin>;
  install(id: string): Promise<PluginInfo>;
  discard(id: string): Promise<void>;
  remove(name: string): Promise<void>;
}

const erase = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true });

/** Relative paths. Links are followed inside the plugin, and one that leaves it is refused. */
async function listFiles(folder: string): Promise<string[]> {
  const top = await realpath(folder);
  const files: string[] = [];
  let [entries, bytes] = [0, 0];
  async function visit(name: string, ancestors: readonly string[]): Promise<void> {
    const real = await realpath(path.join(top, name)).catch(() => undefined);
    if (!real || ancestors.includes(real)) return;
    if (!isInside(top, real)) throw new LatheError(`${name} links outside the plugin, to ${real}.`);
    const stats = await stat(real);
    if (++entries > MAX_FILES || (bytes += stats.size) > MAX_BYTES) throw new LatheError(TOO_LARGE);
    if (stats.isFile()) files.push(name);
    for (const child of stats.isDirectory() ? await readdir(real) : []) {
      if (child !== '.git') await visit(path.join(name, child), [...ancestors, real]);
    }
  }
  await visit('', []);
  return files;
}

async function listChangedFiles(before: string, after: string): Promise<string[]> {
  const changed: string[] = [];
  const earlier = await listFiles(before).catch(() => []);
  for (const name of new Set([...earlier, ...(await listFiles(after))])) {
    const [old, now] = await Promise.all(
      [before, after].map((folder) => readFile(path.join(folder, name)).catch(() => undefined)),
    );
    if (!old || !now?.equals(old)) changed.push(name.split(path.sep).join('/'));
  }
  return changed.sort();
}

function requirePlugin(folder: string, source: string): void {
  if (PARTS.some((part) => existsSync(path.join(folder, part)))) return;
  const hint = existsSync(path.join(folder, '.claude-plugin', 'marketplace.json'))
    ? 'It is a marketplace: name the folder of one of its plugins, as in URL#:plugins/NAME.'
    : `It has none of ${PARTS.join(', ')}.`;
  throw new LatheError(`${source} is not a plugin. ${hint}`);
}

async function describe(plugin: Plugin, source?: string): Promise<PluginInfo> {
  const { name, version, description, folder, isActive } = plugin;
  const warnings = [...plugin.warnings];
  const skills: Catalog<Skill> = { items: [], warnings };
  const subagents: Catalog<Subagent> = { items: [], warnings };
  await addPluginSkills(skills, plugin);
  await addPluginSubagents(subagents, plugin);
  return {
    name,
    version,
    description,
    source,
    folder,
    isActive,
    skills: skills.items.map((item) => item.name),
    subagents: subagents.items.map((item) => item.name),
    runs: describeRuns(plugin),
    warnings: warnings.map((warning) => warning.replaceAll(folder + path.sep, '')),
  };
}

export function createPluginInstaller(home: string): PluginInstaller {
  const installed = path.join(home, 'plugins');
  const staging = path.join(installed, '.staged');
  const sourcesFile = path.join(installed, '.sources.json');
  const staged = new Map<string, { folder: string; name: string; source: string }>();
  const readSources = (): Map<string, string> =>
    new Map(Object.entries(readJsonFile([sourcesFile], z.record(z.string(), z.string()))?.value ?? {}));

  function setSource(name: string, source?: string): void {
    const sources = { ...Object.fromEntries(readSources()), [name]: source };
    writeFileSafely(sourcesFile, Buffer.from(JSON.stringify(sources, null, 2)), 0o600);
  }

  async function stage(
    id: string,
    source: string,
    fetching: Omit<Fetching, 'scratch'>,
  ): Promise<StagedPlugin> {
    const scratch = path.join(staging, id, 'scratch');
    mkdirSync(scratch, { recursive: true });
    const fetched = await fetchPlugin(source, { ...fetching, scratch });
    requirePlugin(fetched.folder, source);
    const folder = path.join(staging, id, 'copy', fetched.name);
    for (const name of await listFiles(fetched.folder)) {
      fetching.signal.throwIfAborted();
      await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
      await copyFile(path.join(fetched.folder, name), path.join(folder, name));
    }
    let plugin: PluginInfo;
    try {
      plugin = await describe(readPlugin(folder, false), source);
    } catch (error) {
      throw new LatheError(
        `${source} is not a valid plugin. ${describeError(error).replaceAll(folder + path.sep, '')}`,
      );
    }
    const current = path.join(installed, plugin.name);
    staged.set(id, { folder, name: plugin.name, source });
    return {
      id,
      plugin,
      changedFiles: existsSync(current) ? await listChangedFiles(current, folder) : undefined,
    };
  }

  async function discard(id: string): Promise<void> {
    staged.delete(id);
    await erase(path.join(staging, id));
  }

  return {
    discard,
    async list(root) {
      const { plugins, warnings } = readPlugins(home, root);
      const sources = readSources();
      const sourceOf = ({ folder }: Plugin): string | undefined =>
        path.dirname(folder) === installed ? sources.get(path.basename(folder)) : undefined;
      return {
        plugins: await Promise.all(plugins.map((plugin) => describe(plugin, sourceOf(plugin)))),
        warnings,
      };
    },
    async stage(source, fetching) {
      for (const old of listChildren(staging))
        if (Date.now() - statSync(old).mtimeMs > ABANDONED_MS) await erase(old);
      const id = makeId();
      return stage(id, source, fetching).catch(async (error: unknown) => {
        await discard(id);
        throw error;
      });
    },
    async install(id) {
      const { folder, name = '', source } = staged.get(id) ?? {};
      if (!folder) throw new LatheError('That plugin is no longer waiting to be installed. Add it again.');
      const target = path.join(installed, name);
      setSource(name, source);
      if (existsSync(target)) renameSync(target, path.join(staging, id, 'replaced'));
      renameSync(folder, target);
      await discard(id);
      return describe(readPlugin(target, true), source);
    },
    async remove(name) {
      const names = listChildren(installed).map((folder) => path.basename(folder));
      if (!names.includes(name))
        throw new LatheError(`No plugin "${name}" is installed.${suggestNames(name, names)}`);
      await erase(path.join(installed, name));
      setSource(name);
    },
  };
}
