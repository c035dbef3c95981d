import path from 'node:path';
import { z } from 'zod';
import { plural } from '../../../shared/text.ts';
import { lastPartOf } from '../../analysis/index/spelling.ts';
import type { Analysis } from '../../analysis/jobs/analysis.ts';
import { defineTool, type Tool } from '../../contracts/tool.ts';
import { matchGlobs } from '../../files/globs.ts';
import { globsOfTypes } from '../files/search.ts';
import { listRows, warnOfGaps } from '../intel/inputs.ts';
import { describeReference, resolveReferences, searchOtherFiles } from '../intel/references.ts';
import { listFolders, projects, runInEach } from './select.ts';

const MAX_SHOWN_EACH = 50;

export function defineFindDependencies(analysis: Analysis): Tool {
  return defineTool({
    name: 'workspace_find_dependencies',
    verb: 'References',
    description:
      "Find what depends on a symbol across the workspace's projects: its uses in code, and text matches in Jenkinsfiles, CI files and configuration.",
    input: z.object({
      symbol: z.string().min(1),
      projects,
      file_type: z.string().default('').describe('Language or extension: python, yaml'),
    }),
    touches: (input, workspace) => ({ reads: listFolders(input, workspace), subject: input.symbol }),
    async run(input, context) {
      const { workspace } = context;
      const { references, extensions, hint, ...gaps } = await resolveReferences(
        analysis,
        input.symbol,
        undefined,
        context,
      );
      const hasType = matchGlobs(await globsOfTypes(input.file_type));
      warnOfGaps(gaps, context);
      return runInEach(input, context, async (root, inRoot) => {
        const resolved = references
          .map((reference) => ({ ...reference, file: path.resolve(workspace.root, reference.file) }))
          .filter(({ file }) => workspace.rootOf(file)?.path === root.path)
          .map((reference) => ({ ...reference, file: inRoot.workspace.label(reference.file) }));
        // A name may also be in a string of the code, or in code that imports it from an installed package.
        const lines = new Set(resolved.map(({ file, line }) => `${file}:${line}`));
        const inText = (await searchOtherFiles(lastPartOf(input.symbol), root.path, inRoot, [])).filter(
          ({ file, line }) =>
            !lines.has(`${file}:${line}`) &&
            (resolved.length === 0 || !extensions.includes(path.extname(file))),
        );
        const found = [...resolved, ...inText].filter(({ file }) => hasType(path.posix.basename(file)));
        return {
          text:
            listRows(
              '',
              found.map((reference) => describeReference(reference, false)),
              MAX_SHOWN_EACH,
            ).join('\n') || `No uses.${hint}`,
          data: { references: found, total_references: found.length },
          outcome: plural(found.length, 'use'),
        };
      });
    },
  });
}
