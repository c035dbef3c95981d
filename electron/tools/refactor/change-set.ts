/** From the texts that a job gives to bytes that keep each file's encoding and line ends. */
import { stat } from 'node:fs/promises';
import { LatheError } from '../../../shared/errors.ts';
import { computeHunks, countChangedLines } from '../../../shared/hunks.ts';
import type { RewrittenFile } from '../../analysis/refactor/outcome.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import type { ToolContext } from '../../contracts/tool.ts';
import { decodeText, rewriteText } from '../../files/text.ts';

const PERMISSION_BITS = 0o777;

export async function toChanges(
  rewritten: RewrittenFile[],
  { files, workspace }: ToolContext,
): Promise<FileChange[]> {
  const removed = new Set(rewritten.filter(({ after }) => after === null).map(({ path }) => path));
  return Promise.all(
    rewritten.map(async ({ path, before, after, like }): Promise<FileChange> => {
      const bytes = await files.read(path);
      if ((bytes && decodeText(bytes).text) !== before) {
        const cause =
          before === null ? 'exists, but is ignored' : 'changed while the refactoring was worked out';
        throw new LatheError(`Nothing was changed: ${workspace.label(path)} ${cause}.`, { code: 'stale' });
      }
      const model = bytes ?? (like === undefined ? null : await files.read(like));
      const stats = !bytes && like && removed.has(like) ? await stat(like).catch(() => undefined) : undefined;
      return {
        path,
        before: bytes,
        after: after === null ? null : rewriteText(model, after),
        ...(stats && { mode: stats.mode & PERMISSION_BITS }),
      };
    }),
  );
}

export interface FileSummary {
  file: string;
  status: 'added' | 'deleted' | 'modified';
  added: number;
  removed: number;
}

export function summariseFiles(rewritten: RewrittenFile[], { workspace }: ToolContext): FileSummary[] {
  return rewritten
    .map(({ path, before, after }): FileSummary => ({
      file: workspace.label(path),
      status: before === null ? 'added' : after === null ? 'deleted' : 'modified',
      ...countChangedLines(computeHunks(before ?? '', after ?? '')),
    }))
    .sort((a, b) => a.file.localeCompare(b.file));
}

export const describeFile = ({ file, status, added, removed }: FileSummary): string =>
  `  ${file} ${status === 'deleted' ? 'deleted' : `+${added} −${removed}${status === 'added' ? ' (new)' : ''}`}`;
