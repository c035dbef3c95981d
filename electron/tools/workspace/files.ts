/** The file and search tools again, addressed by project. */
import path from 'node:path';
import { z } from 'zod';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import { prepareEdit } from '../files/edit.ts';
import { findMatchingFiles } from '../files/find.ts';
import { readLines } from '../files/read.ts';
import { searchFiles } from '../files/search.ts';
import { prepareWrite } from '../files/write.ts';
import { findProject, listFolders, projectName, projects, requirePresent, runInEach } from './select.ts';

const place = { project: projectName, file_path: z.string().min(1).describe('From that project') };

/** Joined without resolving `..`, which the gate does as the disk would. */
function locate(
  { project, file_path }: { project: string; file_path: string },
  workspace: Workspace,
): string {
  const root = findProject(project, workspace);
  requirePresent(root);
  return path.isAbsolute(file_path) ? file_path : `${root.path}${path.sep}${file_path}`;
}

export const workspaceFileTools: Tool[] = [
  defineTool({
    name: 'workspace_search',
    twinOf: 'search_files_ag',
    verb: 'Search',
    description: "Search the contents of the workspace's projects by regular expression.",
    input: z.object({
      pattern: z.string().min(1),
      projects,
      file_type: z.string().default('').describe('Language or extension: python, ts'),
      case_sensitive: z.boolean().default(false),
      max_results_per_project: z.int().min(1).default(50),
      context_lines: z.int().min(0).max(100).default(0),
    }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace), subject: input.pattern }),
    run: (input, context) =>
      runInEach(input, context, (root, inRoot) =>
        searchFiles({ ...input, search_path: root.path, max_results: input.max_results_per_project }, inRoot),
      ),
  }),
  defineTool({
    name: 'workspace_find_files',
    twinOf: 'find_files',
    verb: 'Find',
    description: "Find files by glob in the workspace's projects.",
    input: z.object({ pattern: z.string().default('*'), projects, max_depth: z.int().min(1).optional() }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace), subject: input.pattern }),
    run: (input, context) =>
      runInEach(input, context, (root, inRoot) =>
        findMatchingFiles({ ...input, directory: root.path }, inRoot),
      ),
  }),
  defineTool({
    name: 'workspace_read_file',
    twinOf: 'read_file',
    verb: 'Read',
    description:
      "Read numbered lines of a file in one of the workspace's projects. An end_line of 0 is the end.",
    input: z.object({ ...place, start_line: z.int().min(0).default(1), end_line: z.int().min(0).default(0) }),
    touches: (input, workspace) => ({ reads: [locate(input, workspace)] }),
    run: (input, context) => readLines({ ...input, file_path: locate(input, context.workspace) }, context),
  }),
  defineTool({
    name: 'workspace_edit_file',
    twinOf: 'edit_file',
    verb: 'Edit',
    description: "Replace old_string, which must match once, in a file of one of the workspace's projects.",
    input: z.object({ ...place, old_string: z.string(), new_string: z.string() }),
    touches: (input, workspace) => ({ writes: [locate(input, workspace)] }),
    prepare: (input, context) =>
      prepareEdit({ ...input, file_path: locate(input, context.workspace) }, context),
  }),
  defineTool({
    name: 'workspace_write_file',
    twinOf: 'write_file',
    verb: 'Write',
    description: "Create or replace a file in one of the workspace's projects.",
    input: z.object({ ...place, content: z.string() }),
    touches: (input, workspace) => ({ writes: [locate(input, workspace)] }),
    prepare: (input, context) =>
      prepareWrite({ ...input, file_path: locate(input, context.workspace) }, context),
  }),
];
