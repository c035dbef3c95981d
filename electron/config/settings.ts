/** Settings in layers: flags, variables, the project's file, the user's file, defaults. */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { writeFileSafely } from '../files/write.ts';
import { resolveUserFolder } from './home.ts';
import { readJsonFile } from './json-file.ts';

const settingsSchema = z.object({
  provider: z.string().min(1),
  model: z.string().min(1).optional(),
  maxIterationsPerTurn: z.int().min(1),
  yolo: z.boolean(),
  planMode: z.boolean(),
});

export type Settings = z.output<typeof settingsSchema>;

const DEFAULTS: Settings = { provider: 'anthropic', maxIterationsPerTurn: 25, yolo: false, planMode: false };

export interface SettingsSources {
  home: string;
  env: NodeJS.ProcessEnv;
  flags: Partial<Settings>;
}

function userFiles({ home, env }: SettingsSources): [string, string] {
  return [path.join(home, 'config.json'), path.join(resolveUserFolder(env), '.codeagentrc')];
}

/** A file of the project's `.lathe/` folder, then its `.codeagent/` twin. */
export function projectFiles(root: string, name: string): string[] {
  return ['.lathe', '.codeagent'].map((folder) => path.join(root, folder, name));
}

export function loadSettings(sources: SettingsSources, projectRoot?: string): Settings {
  const layer = settingsSchema.partial();
  const user = readJsonFile(userFiles(sources), layer)?.value;
  const project =
    projectRoot && readJsonFile(projectFiles(projectRoot, 'config.json'), layer.omit({ yolo: true }))?.value;
  const variables = { model: sources.env.LLM_MODEL || undefined };
  const entries = [user, project, variables, sources.flags].flatMap((values) => Object.entries(values || {}));
  return { ...DEFAULTS, ...Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}

/** Changes keys of the user's file and keeps its comments. A `.codeagentrc` is carried over, never altered. */
export function saveUserSettings(sources: SettingsSources, changes: Partial<Settings>): void {
  const files = userFiles(sources);
  let text = readJsonFile(files, z.object({}))?.text ?? '';
  for (const [key, value] of Object.entries(changes)) {
    text = applyEdits(
      text,
      modify(text, [key], value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    );
  }
  mkdirSync(sources.home, { recursive: true, mode: 0o700 });
  writeFileSafely(files[0], Buffer.from(text), 0o600);
}
