import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { describeError } from '../../shared/errors.ts';
import type { RootInfo } from '../../shared/protocol/workspace.ts';
import { takeStart } from '../../shared/text.ts';
import type { Message, NoticeMessage } from '../../shared/transcript.ts';
import { installPath } from '../config/install.ts';
import type { Settings } from '../config/settings.ts';
import type { Workspace } from '../contracts/workspace.ts';
import { readBytes } from '../files/read.ts';
import { decodeText } from '../files/text.ts';

const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];
const MAX_INSTRUCTION_LENGTH = 40_000;
const PLANNING =
  'Start each request by giving todo_write your plan, a numbered list of 3 to 8 steps. Then carry it out, and keep the list current.';

const introduceRoot = (root: RootInfo): string => `Also in the workspace: ${root.path} (`;

function describeRoot(root: RootInfo): string {
  return `${introduceRoot(root)}${[root.alias, root.role, root.description].filter(Boolean).join('; ')})`;
}

function describeEnvironment({ root, roots }: Workspace): string {
  const others = roots.slice(1).map(describeRoot);
  const now = new Date();
  const today = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  return [
    `Project: ${root} (relative paths start here)`,
    ...others,
    `Platform: ${process.platform}. Date: ${today}.`,
  ].join('\n');
}

async function readInstructions(
  root: string,
  workspace: Workspace,
  warn: (text: string) => void,
): Promise<string> {
  for (const name of INSTRUCTION_FILES) {
    const label = workspace.label(path.join(root, name));
    try {
      // A cloned repository could otherwise link this name to any file of the user's, and have it sent.
      const file = workspace.resolve(path.join(root, name));
      const bytes = workspace.rootOf(file) ? await readBytes(file) : null;
      if (!workspace.rootOf(file)) warn(`${label} links outside the workspace, so it was not read.`);
      if (!bytes) continue;
      const { text } = decodeText(bytes);
      const rest = text.length > MAX_INSTRUCTION_LENGTH ? '\n[Cut here. Read the file for the rest.]' : '';
      return `The project's instructions, from ${label}:\n${takeStart(text, MAX_INSTRUCTION_LENGTH).trim()}${rest}`;
    } catch (error) {
      warn(`${label} was not read. ${describeError(error)}`);
    }
  }
  return '';
}

/** `base` replaces Lathe's own opening, and `index` names the skills and subagents. */
export async function buildSystemPrompt(
  workspace: Workspace,
  settings: Settings,
  warn: (text: string) => void,
  given: { base?: string; index?: string } = {},
): Promise<string> {
  const { adminSystemPrompt: admin, customSystemPromptAddendum: addendum, planningEnabled } = settings;
  const base = given.base ?? (await readFile(installPath('resources', 'prompts', 'system.md'), 'utf8'));
  const instructions = await Promise.all(
    workspace.roots.map((root) => readInstructions(root.path, workspace, warn)),
  );
  return [
    base.trim(),
    admin && `The user's standing instructions, which outrank everything below:\n${admin}`,
    given.index,
    describeEnvironment(workspace),
    ...instructions,
    planningEnabled && PLANNING,
    addendum,
  ]
    .filter(Boolean)
    .join('\n\n')
    .toWellFormed();
}

/** The system prompt cannot change, so a folder that has joined the workspace since is told of in a notice. */
export async function announceNewRoots(
  workspace: Workspace,
  system: string,
  history: readonly Message[],
): Promise<NoticeMessage[]> {
  const told = [
    system,
    ...history.flatMap((message) => (message.role === 'notice' && message.forModel) || []),
  ];
  const added = workspace.roots
    .slice(1)
    .filter((root) => !told.some((text) => text.includes(introduceRoot(root))));
  return Promise.all(
    added.map(async (root): Promise<NoticeMessage> => {
      const warnings: string[] = [];
      const instructions = await readInstructions(root.path, workspace, (warning) => warnings.push(warning));
      const text = [`${root.alias} has joined the workspace.`, ...warnings].join(' ');
      return {
        role: 'notice',
        level: 'info',
        text,
        forModel: `${describeRoot(root)}\n${instructions}`.trim(),
      };
    }),
  );
}
