import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { plural, takeEnd, takeStart } from '../../../shared/text.ts';
import { defineTool, type ToolContext, type ToolResult } from '../../contracts/tool.ts';
import { openText, PATH_ALIAS } from '../files/open.ts';
import { prepareMedia } from '../media/prepare.ts';
import { findCell, lines, parseNotebook, type Cell } from './notebook.ts';

const MAX_SHOWN_LENGTH = 40_000;
const MAX_OUTPUT_LENGTH = 2000;
const MAX_IMAGES = 4;

const outputSchema = z
  .object({
    text: lines.optional(),
    ename: z.string().optional(),
    evalue: z.string().optional(),
    traceback: z.array(z.string()).default([]),
    data: z.record(z.string(), lines.catch('')).default({}),
  })
  .catch({ traceback: [], data: {} });

function readOutputs(cell: Cell): { output: string; images: string[] } {
  const outputs = cell.outputs.map((output) => outputSchema.parse(output));
  const texts = outputs.map(({ text, ename, evalue, traceback, data }) => {
    if (ename !== undefined) return traceback.join('\n') || `${ename}: ${evalue}`;
    const others = Object.keys(data).filter((type) => type !== 'text/plain');
    return [text ?? data['text/plain'], ...others.map((type) => `[${type}]`)]
      .filter(Boolean)
      .join('\n')
      .trimEnd();
  });
  const whole = stripVTControlCharacters(texts.join('\n'));
  const half = MAX_OUTPUT_LENGTH / 2;
  return {
    output:
      whole.length > MAX_OUTPUT_LENGTH
        ? `${takeStart(whole, half)}\n[${whole.length - MAX_OUTPUT_LENGTH} characters cut]\n${takeEnd(whole, half)}`
        : whole,
    images: outputs.flatMap(({ data }) => data['image/png'] ?? data['image/jpeg'] ?? []),
  };
}

export async function readCells(
  request: { file_path: string; start_cell?: string | number },
  context: ToolContext,
): Promise<ToolResult> {
  const file = await openText(request.file_path, context);
  const notebook = parseNotebook(file.label, file.text);
  const first = request.start_cell ? findCell(notebook, request.start_cell).number : 1;
  const cells = notebook.cells.slice(first - 1).map((cell) => ({ ...cell, ...readOutputs(cell) }));
  const outcome = plural(notebook.cells.length, 'cell');
  const parts = [
    `A notebook of ${outcome}${notebook.language ? `, in ${notebook.language}` : ''}. Change it with edit_notebook(file_path, cell, source, action?: replace|insert|delete, cell_type?).`,
  ];
  const images: { data: string; name: string }[] = [];
  let length = 0;
  for (const { number, id, cell_type, source, output, ...cell } of cells) {
    length += source.length + output.length + 60;
    if (length > MAX_SHOWN_LENGTH && number > first) {
      parts.push(`[For more, use read_notebook with start_cell=${number}.]`);
      break;
    }
    const attributes = `number="${number}" type=${JSON.stringify(cell_type)}${id ? ` id=${JSON.stringify(id)}` : ''}`;
    parts.push(`<cell ${attributes}>\n${source}\n</cell>${output && `\n<output>\n${output}\n</output>`}`);
    images.push(...cell.images.map((data) => ({ data, name: `Output of cell ${number}` })));
  }
  const prepared = await Promise.allSettled(
    images
      .slice(0, MAX_IMAGES)
      .map(({ data, name }) => prepareMedia(Buffer.from(data, 'base64'), name, context.signal)),
  );
  const attachments = prepared.flatMap((image) =>
    image.status === 'fulfilled' ? image.value.attachments : [],
  );
  if (images.length > 0)
    parts.push(`[Images attached: ${attachments.map(({ name }) => name).join(', ') || 'none'}.]`);
  context.files.markSeen(file.path, file.bytes);
  return {
    text: parts.join('\n'),
    data: {
      path: file.label,
      language: notebook.language,
      total_cells: notebook.cells.length,
      cells: cells.map(({ number, id, cell_type, source, output }) => ({
        number,
        id,
        cell_type,
        source,
        output,
      })),
    },
    outcome,
    attachments,
  };
}

export const readNotebook = defineTool({
  name: 'read_notebook',
  verb: 'Read',
  description:
    'Read the cells of a Jupyter notebook (.ipynb) with their outputs, from start_cell (a number from 1, or an id).',
  input: z.object({
    file_path: z.string().min(1),
    start_cell: z.union([z.int().min(0), z.string()]).optional(),
  }),
  aliases: { ...PATH_ALIAS, notebook_path: 'file_path' },
  twinOf: 'read_file',
  touches: ({ file_path }) => ({ reads: [file_path] }),
  run: readCells,
});
