import { existsSync } from 'node:fs';
import path from 'node:path';
import { LatheError } from '../../shared/errors.ts';
import type { SkillInfo } from '../../shared/protocol/extensions.ts';
import { resolveUserFolder } from '../config/home.ts';
import { installPath } from '../config/install.ts';
import type { Plugin } from '../config/plugins.ts';
import {
  collect,
  expandPluginRoot,
  listChildren,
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
import { parseDocument } from './front-matter.ts';

const USER_FOLDERS = ['.codeagent', '.claude', '.agents'];

export interface Skill extends SkillInfo {
  body: string;
  /** Holds the files that its text refers to. A plugin's command has none. */
  folder?: string;
}

function findSkillFile(folder: string): string | undefined {
  return ['SKILL.md', 'skill.md'].map((name) => path.join(folder, name)).find((file) => existsSync(file));
}

/** A command is one file that is named by its file, and needs no front matter. */
async function readSkill(file: string, place: Place, isCommand: boolean): Promise<Skill> {
  const { fields = isCommand ? {} : undefined, body } = await parseDocument(readText(file));
  if (!fields) throw new LatheError('It does not start with front matter between --- lines.');
  const folder = isCommand ? undefined : path.dirname(file);
  const name = folder ? (readString(fields, 'name') ?? path.basename(folder)) : path.basename(file, '.md');
  const description = readString(fields, 'description') ?? (isCommand ? /\w.*/.exec(body)?.[0] : undefined);
  return {
    ...toDefinition(file, place, { name, description, tools: fields['allowed-tools'] }),
    isManual: /^(true|yes|on)$/i.test(readString(fields, 'disable-model-invocation') ?? ''),
    body: expandPluginRoot(body, place),
    folder,
  };
}

function addSkills(catalog: Catalog<Skill>, place: Place): Promise<void> {
  return collect(catalog, place.path, async () => {
    for (const folder of [place.path, ...listChildren(place.path)]) {
      const file = findSkillFile(folder);
      if (file) await collect(catalog, file, () => readSkill(file, place, false));
    }
  });
}

export async function addPluginSkills(catalog: Catalog<Skill>, plugin: Plugin): Promise<void> {
  for (const place of listPluginPlaces(plugin, 'skills')) await addSkills(catalog, place);
  for (const place of listPluginPlaces(plugin, 'commands')) {
    for (const file of listMarkdown(place.path))
      await collect(catalog, file, () => readSkill(file, place, true));
  }
}

/** The project's, the user's, the plugins' and Lathe's own, in that order of precedence. */
export async function readSkills(sources: Sources, plugins: readonly Plugin[]): Promise<Catalog<Skill>> {
  const catalog: Catalog<Skill> = { items: [], warnings: [] };
  const own = [
    sources.home,
    ...USER_FOLDERS.map((name) => path.join(resolveUserFolder(sources.env), name)),
  ].map((folder): Place => ({ path: path.join(folder, 'skills'), source: 'user', isActive: true }));
  for (const place of [...listProjectPlaces(sources, 'skills', own), ...own]) await addSkills(catalog, place);
  for (const plugin of plugins) await addPluginSkills(catalog, plugin);
  await addSkills(catalog, { path: installPath('resources', 'skills'), source: 'built-in', isActive: true });
  return catalog;
}
