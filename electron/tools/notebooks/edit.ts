/** Edits one cell by splicing the file's text. Nothing is serialised again, so all else stays byte for byte. */
import { randomUUID } from 'node:crypto';
import { getNodeValue, type Node } from 'jsonc-parser';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { splitLines } from '../../../shared/text.ts';
import { defineTool } from '../../contracts/tool.ts';
import { rewriteText } from '../../files/text.ts';
import { openTarget, describeAbsence, PATH_ALIAS, requireText } from '../files/open.ts';
import { proposeContent } from '../files/propose.ts';
import { findCell, parseNotebook, type Cell, type Notebook } from './notebook.ts';

const EMPTY_NOTEBOOK = `${JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;

const input = z.object({
  file_path: z.string().min(1),
  cell: z
    .union([z.int().min(0), z.string()])
    .optional()
    .describe('Its number from 1, or its id.'),
  source: z.string().optional().describe('All of the new text of the cell.'),
  action: z.enum(['replace', 'insert', 'delete']).default('replace'),
  cell_type: z.enum(['code', 'markdown', 'raw']).optional(),
});
type Request = z.output<typeof input>;

interface Splice {
  start: number;
  end: number;
  text: string;
}

const endOf = (node: Node): number => node.offset + node.length;

/** How the file lays out what begins at `offset`. A file on one line has no `step`. */
function findLayout({ text }: Notebook, offset: number): { step: string; margin: string } {
  const line = text.slice(text.lastIndexOf('\n', offset) + 1, offset);
  return { step: /\n([ \t]+)"/.exec(text)?.[1] ?? '', margin: /^[ \t]*/.exec(line)?.[0] ?? '' };
}

function write(value: unknown, { step, margin }: ReturnType<typeof findLayout>): string {
  return JSON.stringify(value, null, step).replaceAll('\n', `\n${margin}`);
}

function overwrite(notebook: Notebook, node: Node, value: unknown): Splice {
  return { start: node.offset, end: endOf(node), text: write(value, findLayout(notebook, node.offset)) };
}

/** With its keys in the order that Jupyter writes them. */
function makeCell(cell_type: string, source: string, kept: Record<string, unknown>): object {
  const { attachments, id, metadata = {} } = kept;
  return cell_type === 'code'
    ? { cell_type, execution_count: null, id, metadata, outputs: [], source: splitLines(source) }
    : { attachments, cell_type, id, metadata, source: splitLines(source) };
}

function replace(notebook: Notebook, cell: Cell, source: string, type = cell.cell_type): Splice[] {
  const fields = new Map(
    cell.node.children?.map(({ children }) => [children?.[0]?.value as string, children?.[1]]),
  );
  const written = fields.get('source');
  if (type !== cell.cell_type || !written)
    return [
      overwrite(
        notebook,
        cell.node,
        makeCell(type, source, getNodeValue(cell.node) as Record<string, unknown>),
      ),
    ];
  if (source === cell.source) return [];
  const changes = {
    source: written.type === 'string' ? source : splitLines(source),
    outputs: [],
    execution_count: null,
  };
  return Object.entries(changes).flatMap(([key, value]) => {
    const node = fields.get(key);
    return node ? overwrite(notebook, node, value) : [];
  });
}

function insert(notebook: Notebook, after: Cell | undefined, cell: object): Splice {
  const neighbour = (after ?? notebook.cells[0])?.node;
  if (!neighbour) return overwrite(notebook, notebook.list, [cell]);
  const layout = findLayout(notebook, neighbour.offset);
  const [gap, text] = [layout.step ? `,\n${layout.margin}` : ',', write(cell, layout)];
  const at = after ? endOf(neighbour) : neighbour.offset;
  return { start: at, end: at, text: after ? gap + text : text + gap };
}

function remove(notebook: Notebook, { node, number }: Cell): Splice {
  const [previous, next] = [notebook.cells[number - 2]?.node, notebook.cells[number]?.node];
  if (next) return { start: node.offset, end: next.offset, text: '' };
  return previous
    ? { start: endOf(previous), end: endOf(node), text: '' }
    : overwrite(notebook, notebook.list, []);
}

function plan(notebook: Notebook, request: Request): { splices: Splice[]; number: number; summary: string } {
  const { action, cell: name, source, cell_type } = request;
  if (action === 'insert') {
    if (source === undefined) throw new LatheError('"source" is required to insert a cell.');
    const isFirst = String(name) === '0' && !notebook.cells.some(({ id }) => id === name);
    const after = name === undefined ? notebook.cells.at(-1) : isFirst ? undefined : findCell(notebook, name);
    const id = notebook.usesIds ? randomUUID().slice(0, 8) : undefined;
    const number = (after?.number ?? 0) + 1;
    const splices = [insert(notebook, after, makeCell(cell_type ?? 'code', source, { id }))];
    return {
      splices,
      number,
      summary: `Inserted cell ${number}${id ? ` (id ${id})` : ''}, renumbering any after it,`,
    };
  }
  if (name === undefined) throw new LatheError(`"cell" is required to ${action} a cell.`);
  const cell = findCell(notebook, name);
  const { number } = cell;
  if (action === 'delete')
    return {
      splices: [remove(notebook, cell)],
      number,
      summary: `Deleted cell ${number}, renumbering any after it,`,
    };
  if (source === undefined && !cell_type) throw new LatheError('"source" is required to replace a cell.');
  const splices = replace(notebook, cell, source ?? cell.source, cell_type);
  const cleared = splices.length > 0 && cell.outputs.length > 0 ? ' and cleared its old outputs' : '';
  return { splices, number, summary: `Replaced cell ${number}${cleared}` };
}

export const editNotebook = defineTool({
  name: 'edit_notebook',
  verb: 'Edit',
  description:
    'Replace, insert or delete one cell of a Jupyter notebook (.ipynb). insert puts the new cell after "cell": 0 for the start, none for the end. It makes the notebook if there is none.',
  input,
  aliases: {
    ...PATH_ALIAS,
    notebook_path: 'file_path',
    cell_id: 'cell',
    new_source: 'source',
    edit_mode: 'action',
  },
  twinOf: 'edit_file',
  touches: ({ file_path }) => ({ writes: [file_path] }),
  async prepare(request, context) {
    const file = await openTarget(request.file_path, context);
    if (!file.bytes && request.action !== 'insert') throw await describeAbsence(file.path, context);
    const before = file.bytes?.length ? requireText(file.label, file.bytes).text : EMPTY_NOTEBOOK;
    const { splices, number, summary } = plan(parseNotebook(file.label, before), request);
    const after = splices
      .sort((a, b) => b.start - a.start)
      .reduce((text, splice) => text.slice(0, splice.start) + splice.text + text.slice(splice.end), before);
    return proposeContent(file, rewriteText(file.bytes, after), `${summary} in ${file.label}`, {
      cell: number,
    });
  },
});
