import type { Handlers } from '../../../shared/protocol/define.ts';
import type { reviewCalls } from '../../../shared/protocol/review.ts';
import { unknown } from '../../analysis/equivalence/comparison.ts';
import type { ChangedFile } from '../../analysis/equivalence/review.ts';
import { readBytes } from '../../files/read.ts';
import { openRepository, type Repository } from '../../git/repository.ts';
import { locateFolder } from '../../tools/git/repository.ts';
import { listCommits, reviewRevision, reviewTwoFiles, type Reviewer } from '../../tools/verify/reviews.ts';
import { auditTags } from '../../tools/verify/tag.ts';
import { projectOf } from '../worktrees/checkouts.ts';
import type { HostServices } from '../services.ts';

export function answerReviewCalls({ project }: HostServices): Handlers<typeof reviewCalls> {
  const reviewer = (signal: AbortSignal): Reviewer => ({ analysis: project().analysis, caller: { signal } });
  const open = (folder = '.'): Promise<Repository> =>
    openRepository(locateFolder(folder, project().workspace));

  return {
    'review/edits'({ files }, signal) {
      const changed = files.map(({ path, before, after, opaque }): ChangedFile => ({
        path,
        before,
        after,
        ...(opaque && { opaque: true, objection: unknown(`not text (${opaque})`) }),
      }));
      return projectOf(project(), files).analysis.run(
        'verifyChange',
        { title: 'Proposed edits', files: changed },
        { signal },
      );
    },
    'review/revision': async ({ folder, revision }, signal) =>
      reviewRevision(reviewer(signal), await open(folder), revision),
    'review/files': ({ before, after }, signal) =>
      reviewTwoFiles(
        reviewer(signal),
        readBytes,
        project().workspace.resolve(before),
        project().workspace.resolve(after),
      ),
    'review/tags': async ({ folder, range }, signal) =>
      auditTags(reviewer(signal), await open(folder), range),
    'review/commits': async ({ folder, revision, skip, limit }, signal) =>
      listCommits(await open(folder), revision, skip, limit, signal),
  };
}
