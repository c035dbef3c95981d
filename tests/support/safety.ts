import { existsSync } from 'node:fs';
import path from 'node:path';
import { makeFolder, writeFiles, type FileTree } from './folders.ts';
import { openProject, type ProjectOptions } from './host.ts';

export const allow = (pattern: string, tool = 'run_bash') => ({ tool, pattern, behavior: 'allow' });
export const deny = (pattern: string, tool = 'run_bash') => ({ tool, pattern, behavior: 'deny' });

/** A project with a folder `out` beside it, under the user's own `rules`. Nobody is there to ask, unless `attended`. */
export async function openGuarded(files: FileTree = {}, rules = [], options: ProjectOptions = {}) {
  const parent = makeFolder({ 'out/kept': 'outside' });
  const root = options.root ?? path.join(parent, 'project');
  writeFiles(root, { 'a.txt': 'alpha\n', ...files });
  const home = makeFolder({ 'permissions.json': JSON.stringify({ rules }) });
  const project = await openProject({}, { attended: false, ...options, root, home });
  const explain = (name: string, input) => project.client.call('permissions/explain', { name, input });
  return {
    ...project,
    outside: path.join(parent, 'out'),
    explain,
    /** The verdict on a command, which is not run. */
    judge: async (command: string) => (await explain('execute_command', { command })).verdict,
    run: (command: string, more = {}) => project.callTool('execute_command', { command, ...more }),
    has: (name: string) => existsSync(path.resolve(root, name)),
    async trust() {
      const { digest } = await project.client.call('trust/status', {});
      return project.client.call('trust/grant', { digest });
    },
  };
}

/** Maps each command to its verdict, so that a failure names all the commands that were misjudged. */
export async function listMisjudged(project, commands: string[], expected: string[]) {
  const wrong = {};
  for (const command of commands) {
    const verdict = await project.judge(command);
    if (!expected.includes(verdict)) wrong[command] = verdict;
  }
  return wrong;
}
