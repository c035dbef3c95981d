/** The hooks around one call. */
import { matchPluginHook } from '../hooks/plugin-hooks.ts';
import type { HookResult, HookRun } from '../hooks/run-hooks.ts';
import { matchesPattern } from '../rules/patterns.ts';
import type { Passage } from './approval.ts';
import type { AdmittedCall } from './types.ts';

/** The name under which a matcher knows the tool, which is the one that its script expects to be told. */
async function findMatch(
  matcher: string | undefined,
  { tool }: AdmittedCall,
  { dependencies }: Passage,
): Promise<string | undefined> {
  const names = (matcher?.trim() || '*').split('|').map((name) => name.trim());
  if (names.some((name) => matchesPattern(name, tool.name))) return tool.name;
  const mains = await Promise.all(names.map(dependencies.guard.findMainName));
  return names[mains.indexOf(tool.twinOf ?? tool.name)];
}

/** Every spelling of each argument, so that a script finds `path` or `file_path` whichever the caller sent. */
function spellInput({ tool, input }: AdmittedCall): Record<string, unknown> {
  const given = input as Record<string, unknown>;
  const others = Object.entries(tool.aliases ?? {}).map(([alias, name]): [string, unknown] => [
    alias,
    given[name],
  ]);
  return { ...Object.fromEntries(others), ...given };
}

/** A hook's warnings join the call's. */
export async function runToolHooks(
  event: 'PreToolUse' | 'PostToolUse',
  admitted: AdmittedCall,
  passage: Passage,
  result?: object,
): Promise<HookResult[]> {
  const runs: HookRun[] = [];
  for (const hook of admitted.policy.hooks.filter((candidate) => candidate.event === event)) {
    const { name, twinOf = name } = admitted.tool;
    const tool = hook.pluginRoot
      ? matchPluginHook(hook.matcher, [name, twinOf])
      : await findMatch(hook.matcher, admitted, passage);
    const session = hook.pluginRoot && { sessionId: passage.caller.sessionId };
    if (tool) runs.push({ hook, fields: { tool, input: spellInput(admitted), result, ...session } });
  }
  const results = await passage.dependencies.guard.runHooks(runs, passage.caller.signal);
  admitted.warnings.push(...results.flatMap(({ warning }) => warning ?? []));
  return results;
}
