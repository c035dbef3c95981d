/** A Jupyter notebook as a tree over its own text, so that an edit can leave the rest of that text alone. */
import { findNodeAtLocation, getNodeValue, parseTree, type Node, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { LatheError } from '../../../shared/errors.ts';
import { lineAt, plural } from '../../../shared/text.ts';

/** The format allows a text whole, or as a list of its lines. */
export const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(''))]);

const cellSchema = z.object({
  id: z.string().optional(),
  cell_type: z.string(),
  source: lines.default(''),
  execution_count: z.number().nullish(),
  outputs: z.array(z.unknown()).default([]),
});

export type Cell = z.output<typeof cellSchema> & { node: Node; number: number };

export interface Notebook {
  text: string;
  /** The array of cells. */
  list: Node;
  cells: Cell[];
  language?: string;
  /** Cells have had ids since format 4.5, and must have none before it. */
  usesIds: boolean;
}

export function parseNotebook(label: string, text: string): Notebook {
  function refuse(offset: number, problem: string): LatheError {
    return new LatheError(`${label}:${lineAt(text, offset)}: ${problem}.`, { code: 'bad-notebook' });
  }
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors[0]) throw refuse(errors[0]?.offset ?? 0, 'the notebook is not valid JSON');
  const list = findNodeAtLocation(root, ['cells']);
  if (list?.type !== 'array') throw refuse(0, 'there is no list of "cells", as a notebook of format 4 has');
  const cells = (list.children ?? []).map((node, index) => {
    const parsed = cellSchema.safeParse(getNodeValue(node));
    if (parsed.success) return { ...parsed.data, node, number: index + 1 };
    throw refuse(
      node.offset,
      `cell ${index + 1} has no valid "${String(parsed.error.issues[0]?.path[0] ?? 'cell_type')}"`,
    );
  });
  const read = (...keys: string[]): unknown => findNodeAtLocation(root, keys)?.value;
  const language = read('metadata', 'kernelspec', 'language') ?? read('metadata', 'language_info', 'name');
  return {
    text,
    list,
    cells,
    language: typeof language === 'string' ? language : undefined,
    usesIds: Number(read('nbformat_minor')) >= 5,
  };
}

/** By its id, or else by its number from 1. */
export function findCell({ cells }: Notebook, name: string | number): Cell {
  const found = cells.find(({ id }) => id === name) ?? cells[Number(name) - 1];
  if (found) return found;
  throw new LatheError(
    `There is no cell ${JSON.stringify(name)}. The notebook has ${plural(cells.length, 'cell')}, numbered from 1.`,
  );
}
