/** Choosing the workspace's projects by alias, and running one piece of work in each. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError, LatheError } from '../../../shared/errors.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { RootInfo } from '../../../shared/protocol/workspace.ts';
import type { ToolContext, ToolResult } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';

export const projectName = z.string().trim().min(1).describe('An alias from workspace_list, or a folder');
export const projectList = z.union([z.string(), z.array(z.string())]);
export const projects = projectList.default('').describe('Aliases apart by commas; empty for all');

export interface Selection {
  projects: string | string[];
}

export function findProject(name: string, workspace: Workspace): RootInfo {
  const named = workspace.roots.find((root) => root.alias === name);
  if (named) return named;
  const folder = workspace.resolve(name);
  const root = workspace.roots.find((candidate) => candidate.path === folder);
  if (root || existsSync(folder)) return root ?? { path: folder, alias: path.basename(folder) };
  const aliases = workspace.roots.map(({ alias }) => alias);
  const hint = suggestNames(name, aliases) || ` It has: ${aliases.join(', ')}.`;
  throw new LatheError(`The workspace has no project "${name}".${hint}`);
}

export function selectProjects(selection: Selection, workspace: Workspace): RootInfo[] {
  const names = (typeof selection.projects === 'string' ? selection.projects.split(',') : selection.projects)
    .map((name) => name.trim())
    .filter(Boolean);
  return names.length > 0
    ? [...new Set(names)].map((name) => findProject(name, workspace))
    : [...workspace.roots];
}

export function listFolders(selection: Selection, workspace: Workspace): string[] {
  return selectProjects(selection, workspace).map((root) => root.path);
}

export function requirePresent(root: RootInfo): void {
  if (!existsSync(root.path))
    throw new LatheError(`The folder ${root.path} is missing.`, { code: 'missing' });
}

/** Within one project's part of a result, paths start at that project. */
function labelFrom(root: RootInfo, context: ToolContext): ToolContext {
  const label = (file: string): string => (path.relative(root.path, file) || '.').split(path.sep).join('/');
  return { ...context, workspace: { ...context.workspace, label } };
}

/** A project in which `work` fails is reported, and does not stop the others. */
export async function runInEach(
  selection: Selection,
  context: ToolContext,
  work: (root: RootInfo, context: ToolContext) => Promise<ToolResult>,
): Promise<ToolResult> {
  const parts = await Promise.all(
    selectProjects(selection, context.workspace).map(
      async (root): Promise<ToolResult & { root: RootInfo }> => {
        try {
          requirePresent(root);
          return { root, ...(await work(root, labelFrom(root, context))) };
        } catch (error) {
          context.signal.throwIfAborted();
          return {
            root,
            text: describeError(error),
            data: { error: describeError(error) },
            outcome: 'failed',
            failed: true,
          };
        }
      },
    ),
  );
  for (const { root, text } of parts.filter((part) => part.failed)) context.warn(`${root.alias}: ${text}`);
  return {
    text: parts
      .map(({ root, text }) => `## ${root.alias} (${context.workspace.label(root.path)})\n${text}`)
      .join('\n\n'),
    data: { projects: parts.map(({ root, data }) => ({ ...root, ...data })) },
    outcome: parts.flatMap(({ root, outcome }) => (outcome ? [`${root.alias}: ${outcome}`] : [])).join(', '),
    failed: parts.every((part) => part.failed),
  };
}
