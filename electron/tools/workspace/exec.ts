import { z } from 'zod';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { findProject, projectName } from './select.ts';

const input = z.object({
  project: projectName,
  command: z.string().min(1),
  timeout: z.number().positive().default(30).describe('Seconds'),
});

/** `execute_command` with the folder given as a project. */
export function defineWorkspaceExec(execute: Tool): Tool {
  if (!('prepare' in execute)) throw new Error('A command is prepared before it runs.');
  const translate = ({ project, ...rest }: z.output<typeof input>, workspace: Workspace): unknown =>
    execute.input.parse({ ...rest, working_directory: findProject(project, workspace).path });
  return defineTool({
    name: 'workspace_exec',
    twinOf: execute.name,
    verb: execute.verb,
    description: "Run a Bash command in one of the workspace's projects.",
    input,
    touches: (given, workspace) => execute.touches(translate(given, workspace), workspace),
    prepare: (given, context) => execute.prepare(translate(given, context.workspace), context),
  });
}
