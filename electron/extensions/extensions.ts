import { readPlugins } from '../config/plugins.ts';
import type { Catalog, Sources } from './definitions.ts';
import { readSkills, type Skill } from './skills.ts';
import { readSubagents, type Subagent } from './subagents.ts';

/** Read from disk each time, so that a new or edited file needs no restart. */
export interface Extensions {
  skills(this: void): Promise<Catalog<Skill>>;
  subagents(this: void): Promise<Catalog<Subagent>>;
  /** Why a plugin was left out. */
  pluginFaults(this: void): string[];
}

export function openExtensions(sources: Sources): Extensions {
  const plugins = (): ReturnType<typeof readPlugins> => readPlugins(sources.home, sources.root);
  return {
    skills: () => readSkills(sources, plugins().plugins),
    subagents: () => readSubagents(sources, plugins().plugins),
    pluginFaults: () => plugins().warnings,
  };
}
