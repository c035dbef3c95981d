import { Check, CircleHelp, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { describeError } from '../../shared/errors.ts';
import type {
  BehaviourVerdict,
  EditedFunction,
  FunctionBehaviour,
  FunctionPair,
} from '../../shared/protocol/behaviour.ts';
import type { FunctionSide, Review } from '../../shared/protocol/review.ts';
import { plural } from '../../shared/text.ts';
import type { DiffSlots } from '../diff/types.ts';
import { host } from '../host/client.ts';
import type { ReviewSubject } from '../registry/types.ts';
import { verify } from '../structural/verify.ts';
import { Chip, Spinner } from '../ui/index.ts';
import { BehaviourNotes } from './behaviour-note.tsx';
import './behaviour.css';

const MAX_FUNCTIONS = 40;

interface Comparison {
  pair: FunctionPair;
  /** Absent until it is ready. */
  result?: FunctionBehaviour;
}

type Checks = StoreApi<{ checks: Comparison[] }>;

function leaveUnknown({ after }: FunctionPair, reason: string): FunctionBehaviour {
  const place = { file: after.path, line: 1 };
  return {
    function: after.name,
    ...place,
    verdict: 'unknown',
    summary: `${after.name}: ${reason}`,
    differences: [],
    bounds: [],
    unknown: [{ ...place, reason }],
  };
}

function BehaviourChip({ store }: { store: Checks }): ReactNode {
  const checks = useStore(store, (state) => state.checks);
  const results = checks.flatMap(({ result }) => result ?? []);
  const having = (verdict: BehaviourVerdict): FunctionBehaviour[] =>
    results.filter((result) => result.verdict === verdict);
  const title = (verdict: BehaviourVerdict): string =>
    having(verdict)
      .map(({ summary }) => summary)
      .join('\n');
  const count = (verdict: BehaviourVerdict): string => plural(having(verdict).length, 'function');
  return (
    <>
      {having('differs').length > 0 && (
        <Chip icon={TriangleAlert} tone="warning" title={title('differs')}>
          behaviour differs in {count('differs')}
        </Chip>
      )}
      {having('unknown').length > 0 && (
        <Chip icon={CircleHelp} title={title('unknown')}>
          behaviour unknown in {count('unknown')}
        </Chip>
      )}
      {having('equivalent').length === checks.length && (
        <Chip icon={Check} tone="success" title={title('equivalent')}>
          same behaviour in {count('equivalent')}
        </Chip>
      )}
      {results.length < checks.length && (
        <Chip>
          <Spinner />
          comparing behaviour, {results.length} of {checks.length}
        </Chip>
      )}
    </>
  );
}

function FileNotes({ store, path }: { store: Checks; path: string }): ReactNode {
  const checks = useStore(store, (state) => state.checks).filter(({ pair }) => pair.after.path === path);
  return <BehaviourNotes results={checks.flatMap(({ result }) => result ?? [])} />;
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

/** How each changed function's behaviour differs. The slots fill in as the results arrive. */
export async function reviewBehaviour(subject: ReviewSubject, signal: AbortSignal): Promise<DiffSlots> {
  const review = await verify(subject, signal);
  const logic = review.files.filter(({ needsReview }) => needsReview).map(({ path }) => path);
  if (logic.length === 0) return {};
  const files = subject.files
    .filter(({ opaque }) => !opaque)
    .map(({ path, before, after }) => ({ path, before, after }));
  const isPast = !subject.request;
  const pairs = await host.call('behaviour/changed', { files, edits: listEdits(review), logic }, signal);
  if (pairs.length === 0) return {};
  const store: Checks = createStore(() => ({ checks: pairs.map((pair): Comparison => ({ pair })) }));

  // One at a time, which leaves a worker for whatever the reviewer does meanwhile.
  async function compareAll(): Promise<void> {
    for (const [at, pair] of pairs.entries()) {
      if (signal.aborted) return;
      const result =
        at < MAX_FUNCTIONS
          ? await host
              .call('behaviour/compare', { files, isPast, ...pair }, signal)
              .catch((error: unknown) => leaveUnknown(pair, describeError(error)))
          : leaveUnknown(pair, `only the first ${MAX_FUNCTIONS} functions of a change are compared`);
      if (!signal.aborted) store.setState(({ checks }) => ({ checks: checks.with(at, { pair, result }) }));
    }
  }

  void compareAll();
  return {
    chips: <BehaviourChip store={store} />,
    renderNotes: ({ path }) => <FileNotes store={store} path={path} />,
  };
}
