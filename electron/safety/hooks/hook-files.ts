import path from 'node:path';
import { z } from 'zod';
import { HOOK_EVENTS, type ListedHook } from '../../../shared/protocol/safety.ts';
import { readJsonFile } from '../../config/json-file.ts';
import { readPlugins } from '../../config/plugins.ts';
import { projectFiles } from '../../config/settings.ts';
import { isTrusted } from '../../config/trust.ts';

const NAME = 'hooks.json';
const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_TIMEOUT_MS = 3_600_000;

const hookList = z
  .array(
    z.object({
      command: z.string().trim().min(1),
      matcher: z.string().optional(),
      timeout: z.number().positive().max(MAX_TIMEOUT_MS).default(DEFAULT_TIMEOUT_MS),
    }),
  )
  .default([]);

// A misspelt event must not pass for one without hooks.
const fileSchema = z.strictObject({
  $schema: z.string().optional(),
  hooks: z.strictObject(Object.fromEntries(HOOK_EVENTS.map((event) => [event, hookList]))).default({}),
});

function readHookFile(candidates: string[]): ListedHook[] {
  const file = readJsonFile(candidates, fileSchema);
  return HOOK_EVENTS.flatMap(
    (event) =>
      file?.value.hooks[event]?.map((hook) => ({ ...hook, event, file: file.path, isActive: true })) ?? [],
  );
}

export function readProjectHooks(root: string): ListedHook[] {
  return readHookFile(projectFiles(root, NAME));
}

/** The user's hooks, the project's, then the plugins'. Throws, naming the file and line, if a hooks.json is invalid. */
export function readHooks(home: string, root: string): ListedHook[] {
  const own = readProjectHooks(root);
  const isActive = own.length > 0 && isTrusted(home, root, 'hooks');
  return [
    ...readHookFile([path.join(home, NAME)]),
    ...own.map((hook) => ({ ...hook, isActive })),
    ...readPlugins(home, root).plugins.flatMap((plugin) => plugin.hooks),
  ];
}
