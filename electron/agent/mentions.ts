import { statSync } from 'node:fs';
import type { Attached } from '../contracts/tool.ts';
import type { Workspace } from '../contracts/workspace.ts';
import type { CallOutcome, GateCall } from '../safety/gate/types.ts';

const MAX_MENTIONS = 20;
const MENTION = /(?<=^|[\s(])@(?:"([^"\n]+)"|(\S+))/g;

/** The call that reads what a mention names, if it names anything. Punctuation after it is the sentence's. */
function toCall(spelling: string, workspace: Workspace): GateCall | undefined {
  for (const name of [spelling, spelling.replace(/[.,;:!?)'"`]+$/, '')].filter(Boolean)) {
    try {
      return statSync(workspace.resolve(name)).isDirectory()
        ? { id: name, name: 'list_directory', input: { directory_path: name } }
        : { id: name, name: 'read_file', input: { file_path: name } };
    } catch {
      // Not a path: a decorator or a handle, say.
    }
  }
  return undefined;
}

/** The contents of the files and folders that `text` mentions as `@path`. They are read through the gate. */
export async function readMentions(
  text: string,
  workspace: Workspace,
  run: (calls: GateCall[]) => Promise<CallOutcome[]>,
): Promise<{ context?: string; attached: Attached[] }> {
  const spellings = new Set([...text.matchAll(MENTION)].map((match) => match[1] ?? match[2] ?? ''));
  const calls = [...spellings]
    .flatMap((spelling) => toCall(spelling, workspace) ?? [])
    .slice(0, MAX_MENTIONS);
  if (calls.length === 0) return { attached: [] };
  const outcomes = await run(calls);
  const context = outcomes
    .map((outcome) => `<mentioned path=${JSON.stringify(outcome.call.id)}>\n${outcome.text}\n</mentioned>`)
    .join('\n');
  return { context, attached: outcomes.flatMap((outcome) => outcome.attachments ?? []) };
}
