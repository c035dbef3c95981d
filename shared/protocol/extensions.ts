import { z } from 'zod';
import { call } from './define.ts';

/** What skills and subagents have in common. */
export interface Definition {
  /** One from a plugin is `PLUGIN:NAME`. */
  name: string;
  description: string;
  source: 'project' | 'user' | 'plugin' | 'built-in';
  file: string;
  /** The tools that it is held to. Absent for all of them. */
  tools?: string[];
  /** False for one of the project's that the user has not trusted. */
  isActive: boolean;
}

export interface SkillInfo extends Definition {
  /** The model is not told of it, and only the user can invoke it. */
  isManual: boolean;
}

export interface SubagentInfo extends Definition {
  /** As its file spells it. Absent for the cheaper model. */
  model?: string;
}

/** All that a plugin brings. */
export interface PluginInfo {
  name: string;
  version?: string;
  description?: string;
  /** Where it was installed from. Absent for one in the project's `.lathe/plugins`. */
  source?: string;
  folder: string;
  isActive: boolean;
  skills: string[];
  subagents: string[];
  /** Its hooks and servers, each with the command that it runs outside the sandbox. */
  runs: string[];
  /** The parts that will not work, and why. */
  warnings: string[];
}

/** A plugin that has been fetched, and does nothing until it is installed. */
export interface StagedPlugin {
  id: string;
  plugin: PluginInfo;
  /** The files that differ from the installed plugin of this name. Absent when there is none. */
  changedFiles?: string[];
}

const none = z.object({});
const staged = z.object({ id: z.string().regex(/^\w+$/) });

export const extensionCalls = {
  'skills/list': call(none).returns<{ skills: SkillInfo[]; warnings: string[] }>(),
  'subagents/list': call(none).returns<{ subagents: SubagentInfo[]; warnings: string[] }>(),
  'plugins/list': call(none).returns<{ plugins: PluginInfo[]; warnings: string[] }>(),
  /** `source` is a folder, a tarball, a git URL with an optional `#REF:FOLDER`, or `npm:PACKAGE`. */
  'plugins/stage': call(z.object({ source: z.string().trim().min(1).max(2000) })).returns<StagedPlugin>(),
  'plugins/install': call(staged).returns<PluginInfo>(),
  'plugins/discard': call(staged).returns(),
  'plugins/remove': call(z.object({ name: z.string() })).returns(),
};

export interface ExtensionEvents {
  /** A plugin was installed, updated or removed. */
  'extensions/changed': object;
}
