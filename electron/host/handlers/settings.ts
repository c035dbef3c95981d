import { z } from 'zod';
import type { Handlers } from '../../../shared/protocol/define.ts';
import type { settingCalls, SettingEntry, SettingsReport } from '../../../shared/protocol/settings.ts';
import type { SettingDefinition } from '../../config/setting-keys.ts';
import {
  DEFINITIONS,
  projectFiles,
  resolveSettings,
  saveSettings,
  userFiles,
} from '../../config/settings.ts';
import type { HostServices } from '../services.ts';

function describeControl({ schema, multiline }: SettingDefinition): Pick<SettingEntry, 'kind' | 'choices'> {
  const inner = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? schema.unwrap() : schema;
  if (inner instanceof z.ZodBoolean) return { kind: 'switch' };
  if (inner instanceof z.ZodNumber) return { kind: 'number' };
  if (inner instanceof z.ZodEnum) return { kind: 'choice', choices: inner.options.map(String) };
  if (inner instanceof z.core.$ZodString) return { kind: multiline ? 'paragraph' : 'text' };
  return { kind: inner instanceof z.ZodArray && inner.element instanceof z.ZodString ? 'list' : 'json' };
}

export function settingHandlers(host: HostServices): Handlers<typeof settingCalls> {
  function report(): SettingsReport {
    const project = host.currentProject();
    const { origins, ignored, warnings, ...resolved } = project?.resolveSettings() ?? resolveSettings(host);
    const values: Record<string, unknown> = resolved.values;
    const entries = [...DEFINITIONS].map(([key, definition]): SettingEntry => ({
      key,
      group: definition.group,
      description: definition.description,
      ...describeControl(definition),
      value: values[key],
      origin: origins[key] ?? { layer: 'default' },
      ignored: ignored.includes(key),
    }));
    const files = {
      user: userFiles(host)[0],
      project: project && projectFiles(project.workspace.root, 'config.json')[0],
    };
    return { entries, warnings, files };
  }

  return {
    'settings/list': report,
    'settings/set'({ key, value, scope }) {
      saveSettings(
        host,
        () => ({ [key]: value }),
        scope === 'project' ? host.project().workspace.root : undefined,
      );
      // The user's latest word replaces a flag that this run was started with.
      Reflect.deleteProperty(host.flags, key);
      const changed = report();
      host.events.emit('settings/changed', changed);
      return changed;
    },
  };
}
