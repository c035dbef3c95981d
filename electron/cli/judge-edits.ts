/** What a terminal's approval says of edits, beside their diff: what is verified, and what behaves differently. */
import { compareBehaviour } from '../../shared/compare-behaviour.ts';
import { describeError } from '../../shared/errors.ts';
import type { FileDiff } from '../../shared/protocol/approvals.ts';
import type { BehaviourVerdict } from '../../shared/protocol/behaviour.ts';
import type { Client } from '../../shared/protocol/index.ts';
import type { Review } from '../../shared/protocol/review.ts';
import { plural } from '../../shared/text.ts';
import { waitAtMost } from '../../shared/waiting.ts';

export const PATIENCE_MS = 8000;

const STYLES = { differs: 'yellow', equivalent: 'green', unknown: 'dim' } as const;

/** Undefined when there is nothing to verify, or no answer in time. `signal` ends what is left of the work. */
export async function verifyInTime(
  client: Client,
  files: FileDiff[],
  signal: AbortSignal,
): Promise<Review | undefined> {
  if (files.every(({ before }) => before === null)) return undefined;
  return waitAtMost(client.call('review/edits', { files }, signal), PATIENCE_MS, signal).catch(
    () => undefined,
  );
}

export function describeLines({ lines: { logic, mechanical } }: Review): string {
  return `${plural(logic, 'line needs', 'lines need')} your eyes, ${mechanical} verified mechanical`;
}

/** Says a line for each changed function as soon as it is known, until `signal` aborts. */
export async function tellBehaviour(
  client: Client,
  change: { review: Review; files: FileDiff[] },
  say: (text: string, style: (typeof STYLES)[BehaviourVerdict]) => void,
  signal: AbortSignal,
): Promise<void> {
  try {
    const { results } = await compareBehaviour(client, { ...change, isPast: false }, signal);
    for await (const { summary, verdict } of results) say(summary, STYLES[verdict]);
  } catch (error) {
    if (!signal.aborted) say(`Behaviour was not compared. ${describeError(error)}`, 'dim');
  }
}
