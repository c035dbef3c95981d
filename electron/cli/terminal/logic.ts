/** Sets the verified mechanical part of an edit aside, so that an approval shows what needs reading. */
import type { FileDiff } from '../../../shared/protocol/approvals.ts';
import type { Review } from '../../../shared/protocol/review.ts';
import { describeLines } from '../judge-edits.ts';
import { hang, span, wrap, type Block } from './lines.ts';

export interface Logic {
  /** The files with something left to read, each starting from its base. */
  files: FileDiff[];
  /** By path: the old text with the verified part applied. */
  bases: Map<string, string>;
  operations: Block;
  headline: string;
}

/** Undefined when nothing is verified, and the text diff has to serve. */
export function findLogic(review: Review | undefined, files: FileDiff[]): Logic | undefined {
  if (!review?.lines.mechanical) return undefined;

  const bases = new Map<string, string>();
  const left = files.flatMap((file) => {
    const reviewed = review.files.find(({ path }) => path === file.path);
    if (reviewed && !reviewed.needsReview && !file.opaque) return [];
    if (typeof reviewed?.base !== 'string' || file.opaque) return [file];
    bases.set(file.path, reviewed.base);
    return [{ ...file, before: reviewed.base }];
  });
  return {
    files: left,
    bases,
    headline: describeLines(review),
    operations: (width) =>
      review.operations.flatMap(({ kind, subject, detail }) =>
        hang([span('✓ ', 'green')], width, (inner) =>
          wrap([span(`${kind} `, 'bold'), span(subject), span(` · ${detail}`, 'dim')], inner),
        ),
      ),
  };
}
