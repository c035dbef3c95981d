import { z } from 'zod';
import { defineTool, type EditsProposal, type ToolContext } from '../../contracts/tool.ts';
import { rewriteText } from '../../files/text.ts';
import { openText, PATH_ALIAS } from './open.ts';
import { proposeContent } from './propose.ts';
import { replaceText } from './replace.ts';

const input = z.object({
  file_path: z.string().min(1),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export async function prepareEdit(
  request: z.infer<typeof input>,
  context: ToolContext,
): Promise<EditsProposal> {
  const file = await openText(request.file_path, context);
  const { text, count, line, loose } = replaceText(file.label, file.text, {
    oldText: request.old_string,
    newText: request.new_string,
    all: request.replace_all ?? false,
  });
  if (loose)
    context.warn("old_string matched only apart from white space. The file's own indentation was kept.");
  const summary = `Edited ${file.label} ${count === 1 ? `at line ${line}` : `in ${count} places`}`;
  return proposeContent(file, rewriteText(file.bytes, text), summary, { replacements: count, line });
}

export const editFile = defineTool({
  name: 'edit_file',
  verb: 'Edit',
  description:
    'Replace old_string with new_string in a file. Copy old_string exactly, with just enough around it to match once, or set replace_all. Encoding and line ends are kept. Send related edits in one reply: they apply in order and are reviewed together.',
  input,
  aliases: { ...PATH_ALIAS, old_content: 'old_string', new_content: 'new_string' },
  touches: ({ file_path }) => ({ writes: [file_path] }),
  prepare: prepareEdit,
});
