/** The tools that add, remove and describe the workspace's projects. */
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { z } from 'zod';
import { errorCode, LatheError } from '../../../shared/errors.ts';
import { rootAlias, type RootInfo } from '../../../shared/protocol/workspace.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type Tool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import type { Roots } from '../../contracts/workspace.ts';
import { listFiles } from '../../files/ripgrep.ts';
import { isInside } from '../../files/workspace.ts';
import { readStatus } from '../../git/status.ts';
import { findProject, listFolders, projects, runInEach } from './select.ts';

const MAX_SHOWN_EXTENSIONS = 8;
const CONFIGURATION =
  /^(Jenkinsfile|Dockerfile|Makefile|go\.mod|pom\.xml|setup\.py|requirements.*\.txt|.*\.(json|toml|ya?ml|cfg|ini|gradle|kts))$|^\.github\/workflows\//;

function describeRole({ role, description }: RootInfo): string[] {
  return [role && `Role: ${role}`, description].flatMap((line) => line || []);
}

async function describeProject(root: RootInfo, { signal }: ToolContext): Promise<ToolResult> {
  const status = await readStatus(root.path, signal).catch((error: unknown) => {
    if (errorCode(error) !== 'not-a-repository') throw error;
  });
  const branch = status ? (status.branch ?? status.commit) : null;
  const changed = status?.entries.length ?? null;
  const state = status ? `On ${branch}, ${plural(changed ?? 0, 'changed file')}` : 'Not a git repository';
  return {
    text: [...describeRole(root), state].join('\n'),
    data: { is_git: Boolean(status), branch, changed },
  };
}

async function surveyProject(root: RootInfo, { workspace, files, signal }: ToolContext): Promise<ToolResult> {
  const { paths } = await listFiles(root.path, { accept: files.mayRead, overlay: files.pending, signal });
  const counts = new Map<string, number>();
  for (const extension of paths.map((file) => path.extname(file)).filter(Boolean))
    counts.set(extension, (counts.get(extension) ?? 0) + 1);
  const extensions = [...counts].sort((a, b) => b[1] - a[1]);
  const configs = paths
    .map(workspace.label)
    .filter((name) => CONFIGURATION.test(name) && !/^(?!\.github\/).*\//.test(name));
  const commonest = extensions
    .slice(0, MAX_SHOWN_EXTENSIONS)
    .map(([extension, count]) => `${extension} ${count}`);
  return {
    text: [
      ...describeRole(root),
      `${plural(paths.length, 'file')}: ${commonest.join(', ')}`,
      `Configuration: ${configs.join(', ') || 'none'}`,
    ].join('\n'),
    data: { total_files: paths.length, languages: Object.fromEntries(extensions), configs },
    outcome: plural(paths.length, 'file'),
  };
}

export function defineMemberTools(roots: Roots): Tool[] {
  return [
    defineTool({
      name: 'workspace_add',
      verb: 'Add project',
      description: 'Add a folder or repository to the workspace, or change its alias, role or description.',
      input: z.object({
        project_path: z.string().min(1),
        alias: rootAlias.default(''),
        description: z.string().default(''),
        role: z.string().default(''),
      }),
      touches: ({ project_path }) => ({ reads: [project_path] }),
      async prepare({ project_path, alias, description, role }, { workspace }) {
        const folder = workspace.resolve(project_path);
        if (!statSync(folder).isDirectory()) throw new LatheError(`${project_path} is a file, not a folder.`);
        if (!workspace.rootOf(folder) && isInside(folder, workspace.resolve(homedir()))) {
          throw new LatheError(`${folder} holds your whole home folder. Add the project's own folder.`);
        }
        return {
          kind: 'action',
          title: 'Add a folder to the workspace',
          detail: `${folder}\nIts files will be searched and edited like the project's own.`,
          async apply() {
            const root = roots.add({
              path: folder,
              alias,
              role: role || undefined,
              description: description || undefined,
            });
            return {
              text: `Added ${workspace.label(folder)} as "${root.alias}".`,
              data: root,
              outcome: root.alias,
            };
          },
        };
      },
    }),
    defineTool({
      name: 'workspace_remove',
      verb: 'Remove project',
      description: 'Take a project out of the workspace. Its files are not touched.',
      input: z.object({ alias: z.string().min(1) }),
      touches: ({ alias }) => ({ subject: alias }),
      async prepare({ alias }, { workspace }) {
        const root = findProject(alias, workspace);
        if (!workspace.roots.includes(root))
          throw new LatheError(`${alias} is not one of the workspace's projects.`);
        return {
          kind: 'action',
          title: `Take ${root.alias} out of the workspace`,
          detail: root.path,
          async apply() {
            roots.remove(root.path);
            return { text: `Removed ${root.alias}.`, data: root };
          },
        };
      },
    }),
    defineTool({
      name: 'workspace_list',
      verb: 'List projects',
      description:
        "List the workspace's projects, each with its alias, role, branch and count of changed files.",
      input: z.object({}),
      touches: () => ({}),
      run: (_input, context) => runInEach({ projects: '' }, context, describeProject),
    }),
    defineTool({
      name: 'workspace_overview',
      verb: 'Survey projects',
      description: "Give the languages and configuration files of each of the workspace's projects.",
      input: z.object({ projects }),
      touches: (input, workspace) => ({ reads: listFolders(input, workspace) }),
      run: (input, context) => runInEach(input, context, surveyProject),
    }),
  ];
}
