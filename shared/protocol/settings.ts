import { z } from 'zod';
import { call } from './define.ts';

export interface SettingOrigin {
  layer: 'default' | 'user' | 'project' | 'variable' | 'flag';
  /** The file or the variable. */
  source?: string;
}

export interface SettingEntry {
  key: string;
  group: string;
  description: string;
  /** How it is edited. */
  kind: 'switch' | 'number' | 'choice' | 'text' | 'paragraph' | 'list' | 'json';
  choices?: string[];
  value: unknown;
  origin: SettingOrigin;
  /** The project's file sets it, to no effect until the project is trusted. */
  ignored: boolean;
}

export interface SettingsReport {
  entries: SettingEntry[];
  warnings: string[];
  /** Where changes are written. */
  files: { user: string; project?: string };
}

export const settingCalls = {
  'settings/list': call(z.object({})).returns<SettingsReport>(),
  /** Without `value`, the key is removed from the file. */
  'settings/set': call(
    z.object({
      key: z.string(),
      value: z.json().optional(),
      scope: z.enum(['user', 'project']).default('user'),
    }),
  ).returns<SettingsReport>(),
};

export interface SettingEvents {
  'settings/changed': SettingsReport;
}
