import { Check, CircleHelp, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { createStore, useStore, type StoreApi } from 'zustand';
import { compareBehaviour } from '../../shared/compare-behaviour.ts';
import type { BehaviourVerdict, FunctionBehaviour, FunctionPair } from '../../shared/protocol/behaviour.ts';

import { plural } from '../../shared/text.ts';
import type { DiffSlots } from '../diff/types.ts';
import { host } from '../host/client.ts';
import type { ReviewSubject } from '../registry/types.ts';
import { verify } from '../structural/verify.ts';
import { Chip, Spinner } from '../ui/index.ts';
import { BehaviourNotes } from './behaviour-note.tsx';
import './behaviour.css';

/** The results arrive in the order of the pairs. */
type Checks = StoreApi<{ pairs: FunctionPair[]; results: FunctionBehaviour[] }>;

function BehaviourChip({ store }: { store: Checks }): ReactNode {
  const { pairs, results } = useStore(store);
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
      {having('equivalent').length === pairs.length && (
        <Chip icon={Check} tone="success" title={title('equivalent')}>
          same behaviour in {count('equivalent')}
        </Chip>
      )}
      {results.length < pairs.length && (
        <Chip>
          <Spinner />
          comparing behaviour, {results.length} of {pairs.length}
        </Chip>
      )}
    </>
  );
}

function FileNotes({ store, path }: { store: Checks; path: string }): ReactNode {
  const { pairs, results } = useStore(store);
  return <BehaviourNotes results={results.filter((_result, index) => pairs[index]?.after.path === path)} />;
}

/** How each changed function's behaviour differs. The slots fill in as the results arrive. */
export async function reviewBehaviour(subject: ReviewSubject, signal: AbortSignal): Promise<DiffSlots> {
  const review = await verify(subject, signal);
  const change = { review, files: subject.files, isPast: subject.isPast === true };
  const { pairs, results } = await compareBehaviour(host, change, signal);
  if (pairs.length === 0) return {};
  const store: Checks = createStore(() => ({ pairs, results: [] as FunctionBehaviour[] }));

  async function collect(): Promise<void> {
    for await (const result of results) store.setState((state) => ({ results: [...state.results, result] }));
  }

  void collect();
  return {
    chips: <BehaviourChip store={store} />,
    renderNotes: ({ path }) => <FileNotes store={store} path={path} />,
  };
}
