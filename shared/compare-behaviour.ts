/** Asks how the functions that a change touches now behave, for every face that shows a review. */
import { describeError } from './errors.ts';
import type { EditedFunction, FunctionBehaviour, FunctionPair } from './protocol/behaviour.ts';
import type { Client } from './protocol/index.ts';
import type { FunctionSide, Review } from './protocol/review.ts';

const MAX_FUNCTIONS = 40;

export interface ReviewedChange {
  review: Review;
  files: readonly { path: string; before: string | null; after: string | null; opaque?: unknown }[];
  /** Files that the change does not touch may have differed at the time, and so are not read. */
  isPast: boolean;
}

export interface Comparisons {
  pairs: FunctionPair[];
  /** One for each pair, in order. Each is worked out when it is asked for, which leaves a worker for other things. */
  results: AsyncIterable<FunctionBehaviour>;
}

function leaveUnknown({ after }: FunctionPair, reason: string): FunctionBehaviour {
  const place = { file: after.path, line: 1 };
  return {
    function: after.name,
    ...place,
    verdict: 'unknown',
    summary: `Unknown whether ${after.name} behaves as before: ${reason}`,
    differences: [],
    bounds: [],
    unknown: [{ ...place, reason }],
  };
}

/** Where the verification found changed functions, paired across moves and renames. */
function listEdits({ files }: Review): EditedFunction[] {
  const locate = (side: FunctionSide | null): EditedFunction['after'] | undefined => {
    const file = files.find(({ label }) => label === side?.file);
    return side && file ? { path: file.path, line: side.endLine } : undefined;
  };
  return files
    .flatMap(({ functions }) => functions)
    .flatMap((pair) => {
      const [before, after] = [locate(pair.before), locate(pair.after)];
      return before && after ? [{ before, after }] : [];
    });
}

export async function compareBehaviour(
  client: Pick<Client, 'call'>,
  { review, isPast, ...change }: ReviewedChange,
  signal: AbortSignal,
): Promise<Comparisons> {
  const logic = review.files.filter(({ needsReview }) => needsReview).map(({ path }) => path);
  const files = change.files
    .filter(({ opaque }) => !opaque)
    .map(({ path, before, after }) => ({ path, before, after }));
  const pairs =
    logic.length > 0
      ? await client.call('behaviour/changed', { files, edits: listEdits(review), logic }, signal)
      : [];

  async function* compareEach(): AsyncGenerator<FunctionBehaviour> {
    for (const [at, pair] of pairs.entries()) {
      const result =
        at < MAX_FUNCTIONS
          ? await client
              .call('behaviour/compare', { files, isPast, ...pair }, signal)
              .catch((error: unknown) => leaveUnknown(pair, describeError(error)))
          : leaveUnknown(pair, `only the first ${MAX_FUNCTIONS} functions of a change are compared`);
      if (signal.aborted) return;
      yield result;
    }
  }
  return { pairs, results: compareEach() };
}
