import { z } from 'zod';
import { describeDiagnostic } from '../../shared/diagnostics.ts';
import { LatheError } from '../../shared/errors.ts';
import type { Diagnosis } from '../../shared/protocol/diagnostics.ts';
import { plural } from '../../shared/text.ts';
import { defineTool, type Tool } from '../contracts/tool.ts';
import { openText, PATH_ALIAS } from './files/open.ts';

const MAX_LISTED = 100;

export function defineGetDiagnostics(
  diagnose: (file: string, text: string, signal: AbortSignal) => Promise<Diagnosis>,
): Tool {
  return defineTool({
    name: 'get_diagnostics',
    verb: 'Check',
    description:
      "List a file's type errors and other diagnostics from the language server, or else its syntax errors.",
    input: z.object({ file_path: z.string().min(1) }),
    aliases: PATH_ALIAS,
    touches: ({ file_path }) => ({ reads: [file_path] }),
    async run({ file_path }, context) {
      const { path, label, text } = await openText(file_path, context);
      const { errors, checked_by, gap } = await diagnose(path, text, context.signal);
      if (gap) context.warn(`${gap.server} did not check it. ${gap.reason}`);
      if (!checked_by) throw new LatheError(`Lathe has nothing to check ${label} with.`);
      const outcome = plural(errors.length, checked_by === 'syntax' ? 'syntax error' : 'error');
      const lines = errors.slice(0, MAX_LISTED).map((error) => describeDiagnostic(label, error));
      return {
        text: [
          `${outcome}${checked_by === 'syntax' ? '. Types were not checked' : ` from ${checked_by}`}.`,
          ...lines,
        ].join('\n'),
        data: { path: label, checked_by, errors },
        outcome,
      };
    },
  });
}
