/** Every setting. One entry here gives a key its type, its validation and its row in the settings screen. */
import { z } from 'zod';
import { SERVER_NAMES } from '../../shared/protocol/serving.ts';

interface SettingOptions<Value> {
  /** A project's own file may set it only once trusted. A function says whether a value loosens `inherited`. */
  sensitive?: true | ((value: Value, inherited: Value) => boolean);
  /** The environment variable that overrides the files. */
  variable?: string;
  /** It describes one provider, so it is left behind when a higher layer chooses another. */
  followsProvider?: true;
  multiline?: true;
}

export interface SettingDefinition<Schema extends z.ZodType = z.ZodType> extends Omit<
  SettingOptions<never>,
  'sensitive'
> {
  group: string;
  description: string;
  schema: Schema;
  isSensitive(value: unknown, inherited: unknown): boolean;
}

function setting<Schema extends z.ZodType>(
  group: string,
  description: string,
  schema: Schema,
  { sensitive, ...options }: SettingOptions<z.output<Schema>> = {},
): SettingDefinition<Schema> {
  const isSensitive = (value: z.output<Schema>, inherited: z.output<Schema>): boolean =>
    typeof sensitive === 'function' ? sensitive(value, inherited) : sensitive === true;
  return { group, description, schema, isSensitive, ...options };
}

const name = z.string().trim().min(1).optional();
const count = z.int().min(1).optional();
const flag = z.boolean().default(false);
const address = z.url({
  protocol: /^https?$/,
  error: 'expected an address that starts with http:// or https://',
});
const variableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable, not a key');
const dollars = z.number().min(0);

const providerSettings = z.object({
  apiKeyEnvVar: variableName.optional(),
  model: name,
  useKeychain: z.boolean().optional(),
  baseUrl: address.optional(),
});
const price = z.object({
  input: dollars,
  output: dollars,
  cacheRead: dollars.optional(),
  cacheWrite: dollars.optional(),
});

const raisesLimit = (value?: number, inherited?: number): boolean =>
  (value ?? Infinity) > (inherited ?? Infinity);

export const SETTINGS = {
  provider: setting(
    'Model',
    'Who runs the model. Unset: the first that has a key, else a running Ollama.',
    name,
  ),
  model: setting('Model', "The model. Unset: the provider's default.", name, {
    variable: 'LLM_MODEL',
    followsProvider: true,
  }),
  subagentModel: setting('Model', 'A cheaper model of the same provider, for subagents.', name, {
    variable: 'LLM_SUBAGENT_MODEL',
    followsProvider: true,
  }),
  effort: setting(
    'Model',
    "How hard an Anthropic model thinks. Unset: the model's default.",
    z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
  ),
  contextTokens: setting(
    'Model',
    "The context window in tokens. Unset: the model's own, up to 200,000, or 32,768 for Ollama.",
    z.int().min(2048).optional(),
    { followsProvider: true },
  ),
  maxOutputTokens: setting('Model', 'The longest reply, in tokens. Unset: what suits the provider.', count, {
    followsProvider: true,
  }),
  apiKeyEnvVar: setting(
    'Model',
    "The environment variable that holds the provider's key.",
    variableName.optional(),
    { sensitive: true, followsProvider: true },
  ),
  ollamaBaseUrl: setting('Model', "Ollama's address. OLLAMA_HOST overrides it.", address.optional(), {
    sensitive: true,
  }),
  providers: setting(
    'Model',
    'For each provider: apiKeyEnvVar, model, useKeychain and baseUrl. A new name with a baseUrl adds an OpenAI-compatible endpoint.',
    z.record(z.string(), providerSettings).default({}),
    { sensitive: true },
  ),

  maxIterationsPerTurn: setting(
    'Limits',
    'The model replies that one turn may take before it pauses.',
    z.int().min(1).default(25),
  ),
  maxTokenBudgetPerSession: setting(
    'Limits',
    'A session stops once it has used this many tokens, in and out.',
    count,
    { sensitive: raisesLimit },
  ),
  maxCostPerSession: setting(
    'Limits',
    'A session stops once it has cost this many US dollars.',
    z.number().positive().optional(),
    { sensitive: raisesLimit },
  ),
  prices: setting(
    'Limits',
    'For each model, US dollars a million tokens: input, output, cacheRead and cacheWrite.',
    z.record(z.string(), price).default({}),
    { sensitive: true },
  ),

  yolo: setting('Safety', 'Do not ask before edits and commands in the workspace.', flag, {
    sensitive: (value, inherited) => value && !inherited,
  }),
  reviewAfter: setting(
    'Safety',
    'Let edits and sandboxed commands go ahead, to be reviewed afterwards.',
    flag,
    {
      sensitive: (value, inherited) => value && !inherited,
    },
  ),
  sandbox: setting(
    'Safety',
    "Confine the agent's commands. Without it, more of them ask.",
    z.boolean().default(true),
    {
      sensitive: (value, inherited) => inherited && !value,
    },
  ),
  planMode: setting('Safety', 'Describe changes instead of making them.', flag, {
    sensitive: (value, inherited) => inherited && !value,
  }),
  allowedWritePaths: setting(
    'Safety',
    'The folders that may be written, relative to the project.',
    z.array(z.string().min(1)).default(['.']),
    { sensitive: (value, inherited) => !value.every((folder) => isCovered(folder, inherited)) },
  ),

  undoMegabytes: setting(
    'Safety',
    'The room for saved copies of files. Past it, the oldest changes can no longer be undone.',
    z.number().positive().default(1024),
    { sensitive: true },
  ),

  adminSystemPrompt: setting(
    'Instructions',
    'Your standing instructions, which outrank any project’s. For new sessions.',
    z.string().optional(),
    { sensitive: true, multiline: true },
  ),
  customSystemPromptAddendum: setting(
    'Instructions',
    'Added to the end of the system prompt. For new sessions.',
    z.string().optional(),
    { sensitive: true, multiline: true },
  ),
  planningEnabled: setting(
    'Instructions',
    'The model shows a checklist of its steps before it starts on any request.',
    flag,
  ),

  notifications: setting(
    'Notifications',
    'The desktop says when a session needs you and Lathe is not in front.',
    z.boolean().default(true),
  ),

  mcpServers: setting(
    'MCP servers',
    'Outside servers whose tools the agent may use, by name, each as in .mcp.json.',
    z.record(z.string(), z.unknown()).default({}),
    { sensitive: true },
  ),
  mcpServe: setting('MCP servers', 'The desktop app hosts the HTTP servers while it is open.', flag, {
    sensitive: true,
  }),
  mcpHost: setting(
    'MCP servers',
    'The address that the HTTP servers listen on.',
    z.string().trim().min(1).default('127.0.0.1'),
    { sensitive: true },
  ),
  mcpPorts: setting(
    'MCP servers',
    'For each server, a port in place of its usual one. 0 is any free port.',
    z.partialRecord(z.enum(SERVER_NAMES), z.int().min(0).max(65_535)).default({}),
    { sensitive: true },
  ),
  mcpWorkers: setting(
    'MCP servers',
    'How many reads, and how many commands, run at once.',
    z.int().min(1).default(8),
  ),
  mcpTimeoutSeconds: setting(
    'MCP servers',
    'A call is stopped after this long.',
    z.number().positive().max(86_400).default(600),
  ),
  mcpCacheSeconds: setting(
    'MCP servers',
    'How long an analysis of code given as text is kept. 0 turns the cache off.',
    z.number().min(0).default(300),
  ),

  osvUrl: setting(
    'Security',
    'The OSV service that is asked about dependencies. It is sent their names and versions.',
    address.default('https://api.osv.dev'),
    { sensitive: true, variable: 'LATHE_OSV_URL' },
  ),

  searxngUrl: setting(
    'Tools',
    "A SearXNG for web search. Unset: Anthropic's search, with that provider.",
    address.optional(),
    { sensitive: true },
  ),
  languageServers: setting(
    'Tools',
    'Check edits with the language servers that are installed, in trusted projects.',
    z.boolean().default(true),
    { sensitive: (value, inherited) => value && !inherited },
  ),

  logLevel: setting(
    'Terminal',
    'The least serious message that the command line prints.',
    z.enum(['debug', 'info', 'warn', 'error']).default('info'),
  ),
};

/** Whether `folder` is, as written, one of `allowed` or inside the project when all of that is allowed. */
function isCovered(folder: string, allowed: readonly string[]): boolean {
  const staysInside = !/^([/\\~]|\w:)/.test(folder) && !folder.split(/[/\\]/).includes('..');
  return allowed.includes(folder) || (staysInside && allowed.includes('.'));
}

type SettingKey = keyof typeof SETTINGS;
export type Settings = { [Key in SettingKey]: z.output<(typeof SETTINGS)[Key]['schema']> };
