// What the real Messages API refuses, from its documentation. The stand-in answers these with a 400.

function* strings(value) {
  if (typeof value === 'string') yield value;
  else if (value && typeof value === 'object')
    for (const inner of Object.values(value)) yield* strings(inner);
}

export const blocksOf = (message) =>
  typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;

function findBlockFault(block, role) {
  if (block.type === 'text' && !block.text.trim())
    return 'text content blocks must contain non-whitespace text';
  if (block.type === 'tool_use' && !/^[a-zA-Z0-9_-]+$/.test(block.id))
    return `tool_use.id is malformed: ${block.id}`;
  if (
    block.type === 'tool_use' &&
    (typeof block.input !== 'object' || Array.isArray(block.input) || !block.input)
  ) {
    return 'tool_use.input must be an object';
  }
  if (block.type === 'thinking' && !block.signature) return 'thinking blocks need a signature';
  const belongsTo = { tool_use: 'assistant', thinking: 'assistant', tool_result: 'user', image: 'user' }[
    block.type
  ];
  return belongsTo && belongsTo !== role ? `${block.type} blocks belong to the ${belongsTo}` : undefined;
}

function findMessageFault(messages, index) {
  const { role } = messages[index];
  const blocks = blocksOf(messages[index]);
  if (role !== (index % 2 === 0 ? 'user' : 'assistant'))
    return 'roles must alternate, starting with the user';
  if (blocks.length === 0) return 'content must not be empty';
  const blockFault = blocks.map((block) => findBlockFault(block, role)).find(Boolean);
  if (blockFault || role === 'assistant') return blockFault;

  const asked = index > 0 ? blocksOf(messages[index - 1]).filter((block) => block.type === 'tool_use') : [];
  const results = blocks.filter((block) => block.type === 'tool_result');
  const ids = (list, key) =>
    list
      .map((block) => block[key])
      .sort()
      .join();
  if (ids(asked, 'id') !== ids(results, 'tool_use_id'))
    return 'each tool_use needs exactly one tool_result in the next message';
  return blocks.slice(0, results.length).every((block) => block.type === 'tool_result')
    ? undefined
    : 'tool_result blocks must come first';
}

/** Why the API would refuse this request body, or undefined. */
export function findAnthropicFault(body) {
  const { messages, tools = [], system = [] } = body;
  if (!body.model || !(body.max_tokens > 0) || !messages?.length)
    return 'model, max_tokens and messages are required';
  if (body.thinking && 'temperature' in body) return 'temperature cannot be set with thinking';
  if ([...strings(body)].some((text) => !text.isWellFormed()))
    return 'the body is not valid JSON: lone surrogate';
  const badTool = tools.find(
    (tool) =>
      !/^[a-zA-Z0-9_-]{1,128}$/.test(tool.name) || (!tool.type && tool.input_schema?.type !== 'object'),
  );
  if (badTool) return `tool ${badTool.name} is malformed`;

  const blocks = messages.flatMap(blocksOf);
  const marks = [...blocks, ...tools, ...(Array.isArray(system) ? system : [])].filter(
    (block) => block.cache_control,
  );
  if (marks.length > 4) return 'at most 4 blocks may have cache_control';
  const ids = blocks.filter((block) => block.type === 'tool_use').map((block) => block.id);
  if (new Set(ids).size < ids.length) return 'tool_use ids must be unique';
  for (const index of messages.keys()) {
    const fault = findMessageFault(messages, index);
    if (fault) return `messages.${index}: ${fault}`;
  }
  const last = messages.at(-1);
  const isPaused = blocksOf(last).some((block) => block.type === 'server_tool_use');
  return last.role === 'user' || isPaused ? undefined : 'the conversation must end with a user message';
}
