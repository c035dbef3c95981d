/** Settings in layers: flags, variables, the project's file, the user's file, defaults. */
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { z } from 'zod';
import { LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';
import { PROVIDER_NAMES } from '../../shared/protocol/providers.ts';
import type { SettingOrigin } from '../../shared/protocol/settings.ts';
import { writeFileSafely } from '../files/write.ts';
import { resolveUserFolder } from './home.ts';
import { readJsonFile, type JsonFile } from './json-file.ts';
import { SETTINGS, type SettingDefinition, type Settings } from './setting-keys.ts';
import { isTrusted, keepSettingsTrusted } from './trust.ts';

export type { Settings };

type Values = Record<string, unknown>;

export interface SettingsSources {
  home: string;
  env: NodeJS.ProcessEnv;
  flags: Partial<Settings>;
}

export interface ResolvedSettings {
  values: Settings;
  /** A key that is absent here has its default. */
  origins: Record<string, SettingOrigin>;
  /** The project's keys that wait for trust. */
  ignored: string[];
  warnings: string[];
}

interface Layer {
  origin: SettingOrigin;
  values: Values;
  warnings: string[];
}

export const DEFINITIONS = new Map<string, SettingDefinition>(Object.entries(SETTINGS));

/** In a file, null is the same as leaving the key out. */
const fileSchema = z.object(
  Object.fromEntries([...DEFINITIONS].map(([key, { schema }]) => [key, schema.nullable()])),
);
/** The settings are read several times in each step of a turn. */
const parsedFiles = new Map<string, JsonFile<Values>>();
const DEFAULTS: Values = fileSchema.parse({});

const isTable = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function userFiles({ home, env }: SettingsSources): [string, string] {
  return [path.join(home, 'config.json'), path.join(resolveUserFolder(env), '.codeagentrc')];
}

/** A file of the project's `.lathe/` folder, then its `.codeagent/` twin. */
export function projectFiles(root: string, name: string): [string, string] {
  return [path.join(root, '.lathe', name), path.join(root, '.codeagent', name)];
}

/** The keys in `value`, at any depth, that `schema` has no place for. */
function findUnknownKeys(value: unknown, schema: unknown, prefix = ''): string[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault)
    return findUnknownKeys(value, schema.unwrap(), prefix);
  if (!isTable(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (schema instanceof z.ZodRecord) return findUnknownKeys(inner, schema.valueType, `${prefix}${key}.`);
    if (!(schema instanceof z.ZodObject) || key === '$schema') return [];
    if (Object.hasOwn(schema.shape, key))
      return findUnknownKeys(inner, schema.shape[key], `${prefix}${key}.`);
    return `"${prefix}${key}" is not a setting, and has no effect.${suggestNames(key, Object.keys(schema.shape))}`;
  });
}

function readLayer(layer: 'user' | 'project', candidates: string[]): Layer | undefined {
  const file = readJsonFile(candidates, fileSchema, parsedFiles);
  if (!file) return undefined;
  const { raw } = file;
  const given = Object.entries(file.value).filter(
    ([key, value]) => value !== null && isTable(raw) && key in raw,
  );
  return {
    origin: { layer, source: file.path },
    values: Object.fromEntries(given),
    warnings: findUnknownKeys(raw, fileSchema).map((warning) => `${file.path}: ${warning}`),
  };
}

function readVariables(env: NodeJS.ProcessEnv): Layer[] {
  return [...DEFINITIONS].flatMap(([key, { variable }]): Layer[] => {
    const value = variable && env[variable]?.trim();
    return value
      ? [{ origin: { layer: 'variable', source: variable }, values: { [key]: value }, warnings: [] }]
      : [];
  });
}

/** Tables are merged; everything else, lists included, is replaced. */
function merge(inherited: unknown, value: unknown): unknown {
  if (!isTable(inherited) || !isTable(value)) return value;
  const merged = Object.entries(value).map(([key, inner]) => [key, merge(inherited[key], inner)]);
  return { ...inherited, ...Object.fromEntries(merged) };
}

function stack(layers: readonly (Layer | undefined)[]): Omit<ResolvedSettings, 'ignored'> {
  const values = { ...DEFAULTS };
  const origins: ResolvedSettings['origins'] = {};
  const present = layers.filter((layer) => layer !== undefined);
  for (const layer of present) {
    const { provider } = layer.values;
    const switches = provider !== undefined && provider !== (values.provider ?? 'anthropic');
    // A model that no provider came with may be meant for any. A key never is.
    const isLeftBehind = (key: string): boolean =>
      origins[key]?.layer !== 'variable' && (hadProvider || key === 'apiKeyEnvVar');
    const hadProvider = values.provider !== undefined;
    for (const [key, { followsProvider }] of DEFINITIONS) {
      if (layer.values[key] !== undefined) {
        values[key] = merge(values[key], layer.values[key]);
        origins[key] = layer.origin;
      } else if (switches && followsProvider && isLeftBehind(key)) {
        delete values[key];
        delete origins[key];
      }
    }
  }
  return { values: values as Settings, origins, warnings: present.flatMap((layer) => layer.warnings) };
}

function listSensitiveKeys(project: Layer, user?: Layer): string[] {
  const inherited: Values = stack([user]).values;
  return Object.keys(project.values).filter((key) =>
    DEFINITIONS.get(key)?.isSensitive(project.values[key], inherited[key]),
  );
}

/** What the project's own file asks for that takes effect only once the project is trusted. */
export function readSensitiveSettings(
  sources: SettingsSources,
  root: string,
): { file: string; values: Values } | undefined {
  const project = readLayer('project', projectFiles(root, 'config.json'));
  const keys = project ? listSensitiveKeys(project, readLayer('user', userFiles(sources))) : [];
  if (!project?.origin.source || keys.length === 0) return undefined;
  return {
    file: project.origin.source,
    values: Object.fromEntries(keys.map((key) => [key, project.values[key]])),
  };
}

function checkProvider({ provider, providers = {} }: Partial<Settings>, file?: string): void {
  const names = [
    ...new Set([...PROVIDER_NAMES, ...Object.keys(providers).filter((name) => providers[name]?.baseUrl)]),
  ];
  if (!provider || names.some((name) => name.toLowerCase() === provider.toLowerCase())) return;
  const problem = `There is no provider "${provider}".${suggestNames(provider, names)} Lathe knows: ${names.join(', ')}.`;
  throw new LatheError(file ? `${file}: "provider": ${problem}` : problem, { code: 'bad-settings' });
}

export function resolveSettings(sources: SettingsSources, root?: string): ResolvedSettings {
  const user = readLayer('user', userFiles(sources));
  const project = root ? readLayer('project', projectFiles(root, 'config.json')) : undefined;
  const sensitive = project ? listSensitiveKeys(project, user) : [];
  const ignored = root && sensitive.length > 0 && !isTrusted(sources.home, root, 'settings') ? sensitive : [];
  const { provider, providers } = project?.values ?? {};
  // A provider that only the project defines waits with its definition.
  const isOwnProvider =
    typeof provider === 'string' &&
    isTable(providers) &&
    provider in providers &&
    !PROVIDER_NAMES.includes(provider);
  if (ignored.includes('providers') && isOwnProvider) ignored.push('provider', 'model');
  for (const key of ignored) delete project?.values[key];
  const flags: Layer = { origin: { layer: 'flag' }, values: sources.flags, warnings: [] };
  const resolved = { ...stack([user, project, ...readVariables(sources.env), flags]), ignored };
  checkProvider(resolved.values, resolved.origins.provider?.source);
  return resolved;
}

export function loadSettings(sources: SettingsSources, root?: string): Settings {
  return resolveSettings(sources, root).values;
}

function checkChange(key: string, value: unknown): void {
  const definition = DEFINITIONS.get(key);
  if (!definition) throw new LatheError(`"${key}" is not a setting.${suggestNames(key, DEFINITIONS.keys())}`);
  const [issue] = definition.schema.safeParse(value).error?.issues ?? [];
  if (issue)
    throw new LatheError(
      `"${[key, ...issue.path].join('.')}": ${issue.message.replace(/^Invalid (input|option): /, '')}`,
    );
}

/** Edits inside a table go key by key, so that the comments in it survive too. */
function editText(text: string, keys: string[], before: unknown, value: unknown): string {
  if (JSON.stringify(before) === JSON.stringify(value)) return text;
  if (isTable(before) && isTable(value)) {
    return Object.keys({ ...before, ...value }).reduce(
      (edited, key) => editText(edited, [...keys, key], before[key], value[key]),
      text,
    );
  }
  return applyEdits(
    text,
    modify(text, keys, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
  );
}

/**
 * Changes keys of the user's file, or with `root` of the project's, and keeps its comments. Undefined removes a
 * key. A Codeagent twin is carried over, never altered.
 */
export function saveSettings(
  sources: SettingsSources,
  update: (saved: Partial<Settings>) => Values,
  root?: string,
): void {
  const files = root ? projectFiles(root, 'config.json') : userFiles(sources);
  const file = readJsonFile(files, z.looseObject({}));
  let text = file?.text.trim() ? file.text : '{}\n';
  const changes = update(file?.value ?? {});
  for (const [key, value] of Object.entries(changes)) {
    const before = file?.value[key];
    if (value !== undefined || before === undefined) checkChange(key, value);
    text = editText(text, [key], before, value);
  }
  // Otherwise the file that is written could not be read again.
  const saved: Partial<Settings> = { ...file?.value, ...changes };
  const inherited = root ? stack([readLayer('user', userFiles(sources))]).values.providers : {};
  checkProvider({ ...saved, providers: { ...inherited, ...saved.providers } });
  if (root)
    return keepSettingsTrusted(sources.home, root, () => writeFileSafely(files[0], Buffer.from(text)));
  mkdirSync(sources.home, { recursive: true, mode: 0o700 });
  writeFileSafely(files[0], Buffer.from(text), 0o600);
}
