/** Writes a planned refactoring and commits it: the moves with the tag, then the extractions. */
import { rmSync } from 'node:fs';
import { LatheError } from '../../../shared/errors.ts';
import { MECHANICAL_TAG } from '../../../shared/protocol/review.ts';
import type { Plan } from '../../analysis/refactor/plan.ts';
import type { FileChange } from '../../contracts/change-set.ts';
import type { ToolContext } from '../../contracts/tool.ts';
import { writeFileSafely } from '../../files/write.ts';
import { commitTrees, type PlannedCommit } from '../../git/commit-trees.ts';
import { writeWorkTree } from '../../git/own-index.ts';
import { findUnfinishedOperation, type Repository } from '../../git/repository.ts';
import type { GitOptions } from '../../git/run.ts';
import { readStatus } from '../../git/status.ts';
import { findHead, reviewTrees, type Reviewer } from '../verify/reviews.ts';

export interface Phases {
  plan: Plan;
  moved: FileChange[];
  finished: FileChange[];
}

/** The commits must hold the refactoring and nothing else. */
export async function requireCleanTree({ top }: Repository): Promise<void> {
  const operation = await findUnfinishedOperation(top);
  const [entry] = (await readStatus(top)).entries;
  if (!operation && !entry) return;
  const cause = operation
    ? `A ${operation} is in progress`
    : `There are uncommitted changes, as in ${entry?.path}`;
  throw new LatheError(`${cause}. Commit your work first, or pass auto_commit false.`, { code: 'conflict' });
}

function writeSide(changes: FileChange[], side: 'before' | 'after'): void {
  for (const { path, [side]: bytes } of changes) {
    if (bytes) writeFileSafely(path, bytes);
    else rmSync(path, { force: true });
  }
}

/** Gives the hashes of the two commits; a phase with nothing in it has none. A failure leaves everything as it was. */
export async function commitPhases(
  reviewer: Reviewer & { caller: ToolContext },
  repository: Repository,
  { plan, moved, finished }: Phases,
  options: GitOptions,
): Promise<(string | null)[]> {
  await requireCleanTree(repository);
  for (const { path: file, before } of finished) {
    const bytes = await reviewer.caller.files.read(file);
    if (before && bytes ? !before.equals(bytes) : before !== bytes)
      throw new LatheError(
        `${reviewer.caller.workspace.label(file)} has changed since the preview. Try again.`,
        { code: 'stale' },
      );
  }
  const commits: PlannedCommit[] = [];
  try {
    if (plan.moves.length > 0) {
      writeSide(moved, 'after');
      const tree = await writeWorkTree(repository.top, options);
      // The tag is earned by the tree itself, exactly as `lathe verify` will later judge it.
      const { verdict } = await reviewTrees(reviewer, repository, 'The moves', await findHead(repository), {
        tree,
      });
      const steps = plan.moves.map(
        ({ file, destination, symbols }) => `- ${file} to ${destination}: ${symbols.join(', ')}`,
      );
      if (verdict !== 'mechanical')
        reviewer.caller.warn(
          'The moves are not verified when taken together, so their commit is not tagged.',
        );
      commits.push({
        tree,
        message: `Split long files${verdict === 'mechanical' ? ` ${MECHANICAL_TAG}` : ''}\n\n${steps.join('\n')}`,
      });
    }
    if (plan.extractions.length > 0) {
      writeSide(finished, 'after');
      const steps = plan.extractions.map((each) => `- ${each.file}: ${each.name} from ${each.function}`);
      commits.push({
        tree: await writeWorkTree(repository.top, options),
        message: `Split long functions\n\n${steps.join('\n')}`,
      });
    }
    const hashes = await commitTrees(repository, commits, options);
    return [plan.moves, plan.extractions].map(({ length }) => (length > 0 ? (hashes.shift() ?? null) : null));
  } catch (error) {
    writeSide(finished, 'before');
    throw error;
  }
}
