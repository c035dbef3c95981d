/** A plugin's hooks speak Claude Code's dialect: its names for tools, its payload and its answers. */
import path from 'node:path';
import { z } from 'zod';
import { findClaudeName } from '../../../shared/tool-names.ts';

const QUOTED_OR_FOLDER = /\\.|"(?:\\.|[^"\\])*"|'[^']*'|\$\{?(CLAUDE_(?:PLUGIN_ROOT|PROJECT_DIR))\b\}?/gs;

const answerSchema = z.object({
  continue: z.boolean().optional(),
  decision: z.string().optional(),
  reason: z.string().optional(),
  stopReason: z.string().optional(),
  systemMessage: z.string().optional(),
  hookSpecificOutput: z
    .object({
      permissionDecision: z.string().optional(),
      permissionDecisionReason: z.string().optional(),
      additionalContext: z.string().optional(),
    })
    .default({}),
});

/** The name that the hook is told, if its matcher takes the tool by any of `names` or by Claude Code's. */
export function matchPluginHook(matcher: string | undefined, names: [string, string]): string | undefined {
  const [own, main] = names;
  const told = findClaudeName(main) ?? own;
  const pattern = !matcher?.trim() || matcher === '*' ? /^/ : new RegExp(`^(?:${matcher})$`);
  return [told, own, main].some((name) => pattern.test(name)) ? told : undefined;
}

/** Plugins often leave their folder unquoted, and Lathe's home may have a space in its path. */
export function quoteFolders(command: string): string {
  return command.replace(QUOTED_OR_FOLDER, (match, name?: string) => (name ? `"\${${name}}"` : match));
}

export function toPluginPayload(event: string, root: string, fields: Record<string, unknown>): object {
  const { tool, input, result, sessionId } = fields;
  const given = input as Record<string, unknown> | undefined;
  const file = typeof given?.file_path === 'string' && { file_path: path.resolve(root, given.file_path) };
  return {
    hook_event_name: event,
    session_id: sessionId,
    cwd: root,
    tool_name: tool,
    tool_input: given && { ...given, ...file },
    tool_response: result,
    ...(event === 'SessionStart' && { source: 'startup' }),
  };
}

function parseAnswer(stdout: string): z.output<typeof answerSchema> | undefined {
  try {
    return answerSchema.safeParse(JSON.parse(stdout)).data;
  } catch {
    return undefined;
  }
}

/** "allow" is not obeyed, since only the user's rules allow; "ask" blocks, since a hook cannot ask. */
export function readPluginAnswer(
  event: string,
  stdout: string,
): { block?: string; warning?: string; context?: string } {
  const answer = parseAnswer(stdout);
  if (!answer) return event === 'SessionStart' && stdout.trim() ? { context: stdout.trim() } : {};
  const { permissionDecision = '', permissionDecisionReason, additionalContext } = answer.hookSpecificOutput;
  const objects =
    ['deny', 'ask'].includes(permissionDecision) || answer.decision === 'block' || answer.continue === false;
  const reason = permissionDecisionReason ?? answer.reason ?? answer.stopReason ?? answer.systemMessage;
  if (objects && event === 'PreToolUse') return { block: reason ?? "A plugin's hook gave no reason" };
  return { warning: answer.systemMessage, context: additionalContext ?? (objects ? reason : undefined) };
}
