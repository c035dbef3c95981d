import { realpathSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../shared/errors.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../contracts/tool.ts';
import { isInside } from '../files/workspace.ts';
import { findDefinition, isFolder, listChildren, readText, requireActive } from './definitions.ts';
import type { Extensions } from './extensions.ts';
import { suggestDefinitions } from './prompt-index.ts';
import type { Skill } from './skills.ts';

const MAX_LISTED_FILES = 30;

function listFiles(folder: string, depth = 3): string[] {
  return listChildren(folder).flatMap((child) =>
    isFolder(child) ? (depth > 1 ? listFiles(child, depth - 1) : []) : child,
  );
}

/** A skill's folder may be among Lathe's private files, which read_file would ask about. */
function readSupportingFile(
  { name, folder }: Skill,
  file: string,
  { workspace, files }: ToolContext,
): ToolResult {
  try {
    const real = folder && realpathSync.native(path.resolve(folder, file));
    if (!real || !isInside(realpathSync.native(folder), real))
      throw new LatheError('It is outside the skill.');
    if (workspace.rootOf(real) && !files.mayRead(real)) throw new LatheError('A rule denies reading it.');
    const content = readText(real);
    return { text: content, data: { name, file, content }, outcome: file };
  } catch (error) {
    throw new LatheError(`Cannot read ${file} of the skill ${name}. ${describeError(error)}`);
  }
}

function present({ name, description, body, tools, folder, file }: Skill, given: string): ToolResult {
  const content = body.replaceAll('$ARGUMENTS', () => given);
  const others = (folder ? listFiles(folder) : [])
    .filter((other) => other !== file)
    .slice(0, MAX_LISTED_FILES)
    .map((other) => path.relative(folder ?? '', other));
  const notes = [
    tools && `Until this turn ends, only these tools work: ${tools.join(', ') || 'none'}.`,
    others.length > 0 && `Its files, in ${folder}, are read with use_skill's "file": ${others.join(', ')}.`,
    /!`[^`]+`/.test(content) &&
      'A command written as !`command` has not been run. Run it if you need its output.',
  ];
  return {
    text: [`<skill name=${JSON.stringify(name)}>`, content, '</skill>', ...notes].filter(Boolean).join('\n'),
    data: { name, description, content, allowed_tools: tools ?? null, files: others },
    outcome: tools && 'narrows the tools',
  };
}

export function defineSkillTool(extensions: Extensions): Tool {
  return defineTool({
    name: 'use_skill',
    verb: 'Skill',
    description: "Load a skill's instructions, or one of its files.",
    input: z.object({
      name: z.string().trim().min(1).max(200),
      arguments: z.string().optional(),
      file: z.string().optional(),
    }),
    aliases: { skill: 'name', args: 'arguments' },
    touches: ({ name }) => ({ subject: name }),
    async run({ name, arguments: given = '', file }, context) {
      const { items } = await extensions.skills();
      const skill = findDefinition(items, name.replace(/^\//, ''));
      if (!skill) {
        const offered = items.filter(({ isManual }) => !isManual);
        throw new LatheError(`There is no skill "${name}".${suggestDefinitions(name, offered)}`);
      }
      requireActive(skill);
      if (file) return readSupportingFile(skill, file, context);
      if (skill.isManual && context.turn && !context.turn.isUser)
        throw new LatheError(`Only the user can invoke this skill, with /${skill.name}.`);
      if (skill.tools) context.turn?.narrowTools(skill.tools);
      return present(skill, given);
    },
  });
}
