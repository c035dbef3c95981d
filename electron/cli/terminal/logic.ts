/** Sets the verified mechanical part of an edit aside, so that an approval shows what needs reading. */
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import { plural } from '../../../shared/text.ts';
import { hang, span, wrap, type Block } from './lines.ts';

export interface Logic {
  /** The files with something left to read, each starting from its base. */
  files: FileDiff[];
  /** By path: the old text with the verified part applied. */
  bases: Map<string, string>;
  operations: Block;
  headline: string;
}

const PATIENCE_MS = 8000;

/** Undefined when nothing is verified in time, and the text diff has to serve. */
export async function findLogic(
  client: Client,
  files: FileDiff[],
  signal: AbortSignal,
): Promise<Logic | undefined> {
  if (files.every(({ before }) => before === null)) return undefined;
  const patience = AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]);
  const review = await Promise.race([
    client.call('review/edits', { files }, patience).catch(() => undefined),
    new Promise<undefined>((resolve) => patience.addEventListener('abort', () => resolve(undefined))),
  ]);
  if (!review?.lines.mechanical) return undefined;

  const bases = new Map<string, string>();
  const left = files.flatMap((file) => {
    const reviewed = review.files.find(({ path }) => path === file.path);
    if (reviewed && !reviewed.needsReview && !file.opaque) return [];
    if (typeof reviewed?.base !== 'string' || file.opaque) return [file];
    bases.set(file.path, reviewed.base);
    return [{ ...file, before: reviewed.base }];
  });
  const { logic, mechanical } = review.lines;
  return {
    files: left,
    bases,
    headline: `${plural(logic, 'line needs', 'lines need')} your eyes, ${mechanical} verified mechanical`,
    operations: (width) =>
      review.operations.flatMap(({ kind, subject, detail }) =>
        hang([span('✓ ', 'green')], width, (inner) =>
          wrap([span(`${kind} `, 'bold'), span(subject), span(` · ${detail}`, 'dim')], inner),
        ),
      ),
  };
}
