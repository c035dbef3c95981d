/** Every provider, and every way in which one differs from the others. */
import { LatheError } from '../../shared/errors.ts';
import { suggestNames } from '../../shared/near-matches.ts';

export interface Quirks {
  /** The window assumed for a model of which nothing is known. */
  contextTokens: number;
  /** The most that is used of a larger window, unless the settings ask for more. */
  contextCap: number;
  /** The cap on a reply. Absent: none is sent. */
  outputTokens?: number;
  outputField: 'max_tokens' | 'max_completion_tokens';
  /** Call ids outside this pattern are replaced on the wire. */
  callId: RegExp;
  /** A user message may not follow a tool result. */
  bridgesResults?: boolean;
  maxTools?: number;
  /** The JSON Schema keywords that it accepts. Absent: all. */
  schemaKeywords?: readonly string[];
  /** The field of a reply that goes back with it, to the same model, as its reasoning. */
  reasoningField?: 'reasoning_details' | 'reasoning_content';
  /** A model of which nothing is known is assumed to take no images. */
  textOnly?: boolean;
  takesPdf?: boolean;
  reportsCost?: boolean;
  /** Added to every request, or to those that have tools. */
  body?: Record<string, unknown>;
  bodyWithTools?: Record<string, unknown>;
}

export interface ProviderEntry {
  name: string;
  title: string;
  wire: 'anthropic' | 'openai' | 'ollama';
  baseUrl: string;
  keyVariable: string;
  /** It can be used without a key, at least at an address of the user's. */
  keyIsOptional?: boolean;
  defaultModel: string;
  /** For subagents. Absent: they use the session's model. */
  cheapModel?: string;
  quirks: Quirks;
}

const USUAL: Quirks = {
  contextTokens: 128_000,
  // Each request pays for the whole history, and answers get worse long before a million tokens.
  contextCap: 200_000,
  outputField: 'max_tokens',
  callId: /^[\w-]{1,40}$/,
};

const OPENAI: ProviderEntry = {
  name: 'openai',
  title: 'OpenAI-compatible',
  wire: 'openai',
  baseUrl: 'https://api.openai.com/v1',
  keyVariable: 'OPENAI_API_KEY',
  keyIsOptional: true,
  defaultModel: 'gpt-5',
  quirks: {
    ...USUAL,
    outputField: 'max_completion_tokens',
    reasoningField: 'reasoning_content',
    body: { stream_options: { include_usage: true } },
  },
};

/** When the settings name no provider, the first of these that has a key is used. */
export const PROVIDERS: readonly ProviderEntry[] = [
  {
    name: 'anthropic',
    title: 'Anthropic',
    wire: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    defaultModel: 'claude-sonnet-5-6',
    cheapModel: 'claude-haiku-5-5',
    quirks: { ...USUAL, contextTokens: 200_000, outputTokens: 32_000, callId: /^[\w-]+$/, takesPdf: true },
  },
  {
    name: 'openrouter',
    title: 'OpenRouter',
    wire: 'openai',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    defaultModel: 'openrouter/auto',
    // Without a cap it wants credit in hand for the longest reply that the model could give.
    quirks: {
      ...USUAL,
      outputTokens: 16_384,
      callId: /^[\w-]{1,64}$/,
      reasoningField: 'reasoning_details',
      takesPdf: true,
      reportsCost: true,
    },
  },
  OPENAI,
  {
    name: 'mistral',
    title: 'Mistral',
    wire: 'openai',
    baseUrl: 'https://api.mistral.ai/v1',
    keyVariable: 'MISTRAL_API_KEY',
    defaultModel: 'codestral-latest',
    quirks: { ...USUAL, callId: /^[a-zA-Z0-9]{9}$/, bridgesResults: true, maxTools: 128 },
  },
  {
    name: 'groq',
    title: 'Groq',
    wire: 'openai',
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    defaultModel: 'openai/gpt-oss-120b',
    quirks: {
      ...USUAL,
      // The cap counts against the tokens allowed a minute, which are 8,000 on the free tier.
      outputTokens: 4096,
      outputField: 'max_completion_tokens',
      maxTools: 128,
      textOnly: true,
      // A model may call by name a tool that it found with search_tools.
      bodyWithTools: { disable_tool_validation: true },
    },
  },
  {
    name: 'cerebras',
    title: 'Cerebras',
    wire: 'openai',
    baseUrl: 'https://api.cerebras.ai/v1',
    keyVariable: 'CEREBRAS_API_KEY',
    defaultModel: 'gpt-oss-120b',
    quirks: {
      ...USUAL,
      contextTokens: 65_536,
      outputTokens: 8192,
      outputField: 'max_completion_tokens',
      textOnly: true,
      schemaKeywords: ['type', 'description', 'properties', 'required', 'items', 'enum', 'anyOf'],
    },
  },
  {
    name: 'ollama',
    title: 'Ollama',
    wire: 'ollama',
    baseUrl: 'http://127.0.0.1:11434',
    keyVariable: 'OLLAMA_API_KEY',
    keyIsOptional: true,
    defaultModel: 'llama3.1',
    // The window is allocated in the user's memory. Without `truncate`, a long prompt silently loses its start.
    quirks: {
      ...USUAL,
      contextTokens: 32_768,
      contextCap: 32_768,
      outputTokens: 8192,
      body: { truncate: false },
    },
  },
];

type Endpoints = Record<string, { baseUrl?: string }>;

/** The built-in providers, and the OpenAI-compatible endpoints that the `providers` setting adds. */
export function listProviders(endpoints: Endpoints): ProviderEntry[] {
  const added = Object.entries(endpoints).flatMap(([name, { baseUrl }]): ProviderEntry[] => {
    if (!baseUrl || PROVIDERS.some((entry) => entry.name === name)) return [];
    const keyVariable = `${name.toUpperCase().replace(/\W/g, '_')}_API_KEY`;
    return [{ ...OPENAI, name, title: name, baseUrl, keyVariable }];
  });
  return [...PROVIDERS, ...added];
}

export function findProvider(name: string, endpoints: Endpoints): ProviderEntry {
  const entries = listProviders(endpoints);
  const entry = entries.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (entry) return entry;
  const names = entries.map((candidate) => candidate.name);
  throw new LatheError(
    `There is no provider "${name}".${suggestNames(name, names)} Lathe knows: ${names.join(', ')}.`,
  );
}

/** Some quirks are the model's, and follow it to any server. */
export function quirksFor({ name, wire, quirks }: ProviderEntry, model: string): Quirks {
  if (wire === 'openai' && /(mi[sx]|minis|devs|codes|magis|pix)tral/i.test(model))
    return { ...quirks, callId: /^[a-zA-Z0-9]{9}$/, bridgesResults: true };
  if (name === 'openrouter' && model.startsWith('anthropic/'))
    return { ...quirks, body: { cache_control: { type: 'ephemeral' } } };
  return quirks;
}
