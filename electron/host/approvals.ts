import { LatheError } from '../../shared/errors.ts';
import type { ApprovalRequest, Decision } from '../../shared/protocol/approvals.ts';
import type { Emit } from '../../shared/protocol/index.ts';
import type { Caller } from '../safety/gate/types.ts';
import { makeId } from '../store/ids.ts';

/** Questions for the user. They are messages, so any face can answer, and a reloaded window finds them again. */
export interface Approvals {
  ask: Caller['approve'];
  list(): ApprovalRequest[];
  decide(id: string, decision: Decision): void;
}

export function createApprovals(emit: Emit, attended: boolean): Approvals {
  const open = new Map<string, { request: ApprovalRequest; resolve(decision: Decision): void }>();
  return {
    async ask(question, signal) {
      signal.throwIfAborted();
      if (!attended) return undefined;
      const request = { ...question, id: makeId() };
      const settled = new AbortController();
      try {
        return await new Promise<Decision>((resolve, reject) => {
          open.set(request.id, { request, resolve });
          signal.addEventListener('abort', () => reject(new LatheError('Cancelled.')), {
            signal: settled.signal,
          });
          emit('approvals/requested', request);
        });
      } finally {
        settled.abort();
        open.delete(request.id);
        emit('approvals/settled', { id: request.id });
      }
    },
    list: () => [...open.values()].map(({ request }) => request),
    decide(id, decision) {
      const question = open.get(id);
      if (!question)
        throw new LatheError('This request was already answered or withdrawn.', { code: 'settled' });
      open.delete(id);
      question.resolve(decision);
    },
  };
}
