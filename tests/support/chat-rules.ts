// What the services that speak a chat format refuse, from their API references and their own SDKs' types.

const COMMON = ['model', 'messages', 'stream', 'tools', 'tool_choice', 'temperature', 'top_p', 'stop'];
const FIELDS = {
  mistral: [...COMMON, 'max_tokens', 'parallel_tool_calls', 'prompt_cache_key'],
  groq: [...COMMON, 'max_completion_tokens', 'disable_tool_validation', 'reasoning_effort'],
  cerebras: [...COMMON, 'max_completion_tokens', 'stream_options', 'reasoning_effort'],
  openai: [...COMMON, 'max_completion_tokens', 'stream_options'],
  openrouter: [...COMMON, 'max_tokens', 'cache_control', 'reasoning'],
  ollama: ['model', 'messages', 'stream', 'tools', 'options', 'truncate', 'think', 'keep_alive'],
};
const MESSAGE_FIELDS = ['role', 'content', 'tool_calls', 'tool_call_id'];
const EXTRA_MESSAGE_FIELDS = {
  openrouter: ['reasoning_details'],
  openai: ['reasoning_content'],
  ollama: ['images', 'tool_name'],
};
const CALL_IDS = { mistral: /^[a-zA-Z0-9]{9}$/, openai: /^.{1,40}$/ };

export const CHAT_PROVIDERS = Object.keys(FIELDS);

function findCallFault({ id, function: { name, arguments: given } }, provider) {
  if (!(CALL_IDS[provider] ?? /./).test(id)) return `tool call id ${id} is malformed`;
  if (!/^[\w-]{1,64}$/.test(name)) return `function name ${name} is malformed`;
  if (typeof given !== (provider === 'ollama' ? 'object' : 'string')) return 'arguments have the wrong type';
  return provider === 'ollama' || !hasLoneSurrogate(JSON.parse(given))
    ? undefined
    : 'lone surrogate in arguments';
}

function hasLoneSurrogate(value) {
  if (typeof value === 'string') return !value.isWellFormed();
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(hasLoneSurrogate);
}

function findMessageFault(message, previous, provider) {
  const unknown = Object.keys(message).find(
    (key) => ![...MESSAGE_FIELDS, ...(EXTRA_MESSAGE_FIELDS[provider] ?? [])].includes(key),
  );
  if (unknown) return `property ${unknown} is unsupported`;
  if (!message.content && !message.tool_calls?.length) return 'a message needs content or tool_calls';
  if (Array.isArray(message.content) && (message.role !== 'user' || provider === 'ollama'))
    return 'content must be a string';
  if (message.role === previous.role && message.role !== 'tool') return 'roles must alternate';
  if (message.role === 'assistant' && previous.role === 'system')
    return 'the first message must be from the user';
  if (provider === 'mistral' && message.role === 'user' && previous.role === 'tool')
    return "Unexpected role 'user' after role 'tool'";
  return message.tool_calls?.map((call) => findCallFault(call, provider)).find(Boolean);
}

function findPairingFault(messages) {
  const seen = new Set();
  let awaited = [];
  for (const message of messages) {
    if (message.role === 'tool') {
      if (awaited.shift() !== message.tool_call_id) return 'a tool message answers no call';
      continue;
    }
    if (awaited.length > 0) return 'not the same number of function calls and responses';
    awaited = message.tool_calls?.map((call) => call.id) ?? [];
    for (const id of awaited) if (seen.size === seen.add(id).size) return `duplicate tool call id ${id}`;
  }
  return messages.at(-1).role === 'assistant' || awaited.length > 0
    ? 'expected last role user or tool'
    : undefined;
}

/** Why `provider` would refuse this request body, or undefined. */
export function findChatFault(body, provider) {
  const { messages, tools } = body;
  const unknown = Object.keys(body).find((key) => !FIELDS[provider].includes(key));
  if (unknown) return `property ${unknown} is unsupported`;
  if (!body.model || messages[0].role !== 'system') return 'model and a system message are required';
  if (hasLoneSurrogate(body)) return 'the body has a lone surrogate';
  if (tools?.length === 0 || (provider === 'groq' && tools?.length > 128))
    return 'tools must hold 1 to 128 items';
  if (
    provider === 'cerebras' &&
    /"(minItems|maxItems|minLength|format|pattern)":[^{]/.test(JSON.stringify(tools))
  )
    return 'unsupported JSON schema fields';
  for (const [index, message] of messages.entries()) {
    const fault = index > 0 && findMessageFault(message, messages[index - 1], provider);
    if (fault) return `messages.${index}: ${fault}`;
  }
  return findPairingFault(messages);
}
