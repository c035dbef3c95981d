import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { ToolContext } from '../../../electron/contracts/tool.ts';
import { readBytes } from '../../../electron/files/read.ts';
import { createWorkspace } from '../../../electron/files/workspace.ts';
import { fileTools } from '../../../electron/tools/files/index.ts';
import { type FileTree, makeFolder } from '../../support/folders.ts';

/** Calls the file tools as within one model reply: their edits stack up, and never reach the disk. */
export function openProject(tree: FileTree, hidden: string[] = []) {
  const root = makeFolder(tree);
  const pending = new Map<string, Buffer | null>();
  const warnings: string[] = [];
  const seen: string[] = [];
  const workspace = createWorkspace(root);
  const context: ToolContext = {
    workspace,
    files: {
      pending,
      read: async (file) => (pending.has(file) ? (pending.get(file) ?? null) : readBytes(file)),
      markSeen: (file) => seen.push(workspace.label(file)),
      mayRead: (file) => !hidden.includes(workspace.label(file)),
    },
    signal: new AbortController().signal,
    progress() {},
    warn: (message) => warnings.push(message),
  };

  async function call(name: string, input: object = {}) {
    const tool = fileTools().find((candidate) => candidate.name === name)!;
    if ('run' in tool) return tool.run(tool.input.parse(input), context);
    const proposal = await tool.prepare(tool.input.parse(input), context);
    if (proposal.kind === 'action') throw new Error('File tools propose edits, not actions.');
    if (proposal.kind === 'edits') for (const file of proposal.files) pending.set(file.path, file.after);
    return proposal.result;
  }

  const bytesOf = (name: string) => {
    const file = path.join(root, name);
    return pending.has(file) ? pending.get(file) : readFileSync(file);
  };
  return { root, call, bytesOf, warnings, seen };
}
