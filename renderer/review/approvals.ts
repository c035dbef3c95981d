import { useMemo } from 'react';
import { z } from 'zod';
import { create } from 'zustand';
import type { ApprovalRequest, Decision, FileDiff } from '../../shared/protocol/approvals.ts';
import { useChat } from '../chat/store.ts';
import { preloadDiffEditor } from '../diff/load-editor.ts';
import { toDecision, UNTOUCHED } from '../diff/review.ts';
import type { FileReview } from '../diff/types.ts';
import { host } from '../host/client.ts';
import { recall, remember } from '../host/remember.ts';
import { openView } from '../shell/tabs.ts';
import { attempt } from '../ui/index.ts';

type FileReviews = Record<string, FileReview | undefined>;

interface ApprovalState {
  requests: ApprovalRequest[];
  /** By request, then by path. They outlive a visit to another session. */
  reviews: Record<string, FileReviews | undefined>;
}

const keptReview = z.object({
  amended: z.string().optional(),
  base: z.string().optional(),
  skipped: z.boolean(),
  skippedHunks: z.array(z.string()),
  comments: z.array(z.object({ id: z.string(), line: z.number(), text: z.string() })),
});
const keptReviews = z.record(z.string(), z.record(z.string(), keptReview));

export const useApprovals = create<ApprovalState>(() => ({ requests: [], reviews: {} }));

const isShownIn = (sessionId: string | undefined, request: ApprovalRequest): boolean =>
  request.sessionId === undefined || request.sessionId === sessionId;

/** The open session's questions, and those that come from no session. */
export function useVisibleRequests(): ApprovalRequest[] {
  const sessionId = useChat((state) => state.sessionId);
  const requests = useApprovals((state) => state.requests);
  return useMemo(() => requests.filter((request) => isShownIn(sessionId, request)), [requests, sessionId]);
}

export function usePendingEdits(): { request: ApprovalRequest; files: FileDiff[] } | undefined {
  const request = useVisibleRequests().find(({ subject }) => subject.kind === 'edits');
  return request?.subject.kind === 'edits' ? { request, files: request.subject.files } : undefined;
}

export function updateReview(
  id: string,
  path: string,
  change: (review: FileReview) => Partial<FileReview>,
): void {
  useApprovals.setState(({ reviews }) => {
    const current = reviews[id]?.[path] ?? UNTOUCHED;
    return { reviews: { ...reviews, [id]: { ...reviews[id], [path]: { ...current, ...change(current) } } } };
  });
}

const answering = new Set<string>();

/** Answers with the review as it stands. A second click while the first is on its way does nothing. */
export function decide(
  { id, subject }: ApprovalRequest,
  answer: Partial<Decision> & Pick<Decision, 'verdict'>,
): void {
  if (answering.has(id)) return;
  answering.add(id);
  const review = toDecision(
    subject.kind === 'edits' ? subject.files : [],
    useApprovals.getState().reviews[id] ?? {},
  );
  attempt(
    host
      .call('approvals/decide', { id, decision: { ...review, ...answer } })
      .finally(() => answering.delete(id)),
  );
}

function receive(request: ApprovalRequest): void {
  useApprovals.setState(({ requests }) => ({
    requests: [...requests.filter(({ id }) => id !== request.id), request],
  }));
  const { sessionId } = request;
  // The agent must not pull a file from under somebody who is typing in it.
  const isTyping = sessionId !== undefined && document.activeElement?.closest('.file-editor');
  if (request.subject.kind === 'edits' && isShownIn(useChat.getState().sessionId, request) && !isTyping)
    openView('changes');
}

export function startApprovals(): void {
  // A request outlives a reload, which must not bring back a hunk that was skipped.
  useApprovals.setState({ reviews: recall('reviews', keptReviews, sessionStorage) ?? {} });
  addEventListener('pagehide', () => remember('reviews', useApprovals.getState().reviews, sessionStorage));
  host.on('approvals/requested', receive);

  const stopWaiting = host.on('sessions/activity', () => {
    stopWaiting();
    preloadDiffEditor();
  });
  host.on('approvals/settled', ({ id }) =>
    useApprovals.setState(({ requests, reviews: { [id]: _settled, ...reviews } }) => ({
      requests: requests.filter((request) => request.id !== id),
      reviews,
    })),
  );
  attempt(host.call('approvals/list', {}).then((requests) => useApprovals.setState({ requests })));
}
