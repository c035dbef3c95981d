import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { describeError } from '../../../shared/errors.ts';
import { plural } from '../../../shared/text.ts';
import { defineTool, type ToolContext } from '../../contracts/tool.ts';
import { isInside } from '../../files/workspace.ts';
import { describeAbsence } from '../files/open.ts';
import { listRows } from './inputs.ts';

const MAX_ROWS = 60;
const MAX_PATHS = 5000;

/** Undefined for a path that can be read. One outside the workspace is not looked at. */
async function findObstacle(
  spelling: string,
  root: string,
  context: ToolContext,
): Promise<string | undefined> {
  const { workspace, files } = context;
  let file: string;
  try {
    file = workspace.resolve(
      path.isAbsolute(spelling) || spelling.startsWith('~') ? spelling : path.join(root, spelling),
    );
  } catch (error) {
    return describeError(error);
  }
  if (!workspace.rootOf(file) && !isInside(workspace.resolve(root), file))
    return `${spelling} is outside the workspace. Add its folder with workspace_add.`;
  if (!files.mayRead(file)) return `${spelling} is hidden by a permission rule.`;
  const exists = files.pending.has(file) ? files.pending.get(file) !== null : existsSync(file);
  return exists ? undefined : (await describeAbsence(file, context)).message;
}

export const validatePaths = defineTool({
  name: 'validate_paths',
  verb: 'Check',
  description: 'Check that paths exist inside the workspace, and suggest what a wrong one may have meant.',
  input: z.object({ paths: z.array(z.string()).max(MAX_PATHS), project_root: z.string().default('.') }),
  touches: ({ paths, project_root }) => ({ reads: [project_root], subject: plural(paths.length, 'path') }),
  async run({ paths, project_root }, context) {
    const obstacles: (string | undefined)[] = [];
    for (const each of paths) obstacles.push(await findObstacle(each, project_root, context));
    const accessible = paths.filter((_, index) => !obstacles[index]);
    const inaccessible = paths.filter((_, index) => obstacles[index]);
    const isDocker = existsSync('/.dockerenv') || existsSync('/run/.containerenv');
    const suggestions = obstacles.flatMap((obstacle) => obstacle ?? []);
    if (isDocker && suggestions.length > 0)
      suggestions.push(
        'Lathe is running in a container, which sees only the folders mounted into it (docker run -v).',
      );
    const outcome = `${accessible.length} of ${paths.length} found`;
    return {
      text: [`${outcome}.`, ...listRows('', suggestions, MAX_ROWS)].join('\n'),
      data: {
        accessible,
        inaccessible,
        suggestions,
        workspace_roots: context.workspace.roots.map((root) => root.path),
        is_docker: isDocker,
      },
      outcome,
      failed: inaccessible.length > 0,
    };
  },
});
