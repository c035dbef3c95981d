import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { Review } from '../../shared/protocol/review.ts';
import { host } from '../host/client.ts';
import type { ReviewSubject } from '../registry/types.ts';

const running = new WeakMap<FileDiff[], Promise<Review>>();

/** The add-ons of one review share one verification. */
export async function verify({ files, verified }: ReviewSubject, signal: AbortSignal): Promise<Review> {
  if (verified) return verified;
  const review = running.get(files) ?? host.call('review/edits', { files }, signal);
  running.set(files, review);
  return review;
}
