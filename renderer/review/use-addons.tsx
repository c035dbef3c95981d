import { TriangleAlert } from 'lucide-react';
import { Fragment, useEffect, useState, type ReactNode } from 'react';
import { describeError } from '../../shared/errors.ts';
import type { FileDecision } from '../../shared/protocol/approvals.ts';
import { applyDecisions } from '../diff/review.ts';
import type { DiffSlots } from '../diff/types.ts';
import { REVIEW_ADDONS } from '../registry/review.ts';
import type { ReviewSubject } from '../registry/types.ts';
import { Chip, Spinner } from '../ui/index.ts';

/** Lets the reviewer finish a word before the analyses run again. */
const SETTLE_MS = 400;
/** How long the files wait to be arranged, before they are shown as they are. */
const ARRANGE_MS = 700;

interface Finding {
  /** The decisions that it was made for. */
  basis: string;
  slots: DiffSlots;
}

function merge(all: readonly DiffSlots[], isChecking: boolean): DiffSlots {
  const each = (pick: (slots: DiffSlots) => ReactNode): ReactNode =>
    all.map((slots, index) => <Fragment key={index}>{pick(slots)}</Fragment>);
  const lead = all.find((slots) => slots.headline !== undefined);
  return {
    headline: lead?.headline,
    detail: lead?.detail,
    meter: each((slots) => slots.meter),
    chips: (
      <>
        {each((slots) => slots.chips)}
        {isChecking && (
          <Chip>
            <Spinner />
            checking…
          </Chip>
        )}
      </>
    ),
    describeFile: (file) => each((slots) => slots.describeFile?.(file)),
    renderNotes: (file) => each((slots) => slots.renderNotes?.(file)),
    isFolded: (file) => all.some((slots) => slots.isFolded?.(file)),
    isHidden: all.some((slots) => slots.isHidden)
      ? (file) => all.some((slots) => slots.isHidden?.(file))
      : undefined,
    findBase: all.find((slots) => slots.findBase)?.findBase,
    rankFile: all.find((slots) => slots.rankFile)?.rankFile,
    sections: all.flatMap((slots) => slots.sections ?? []),
  };
}

function describeFailure(error: unknown): DiffSlots {
  return {
    chips: (
      <Chip icon={TriangleAlert} tone="warning" title={describeError(error)}>
        a check could not run
      </Chip>
    ),
  };
}

/** What the registered analyses say of the change as it would now be applied. */
export function useAddons(
  { request, files: proposed, verified, isPast }: ReviewSubject,
  decisions: readonly FileDecision[] = [],
): DiffSlots {
  const [findings, setFindings] = useState<Record<number, Finding>>({});
  const [hasWaited, setWaited] = useState(false);
  const basis = JSON.stringify(
    decisions.filter(
      ({ amended, skipped, skippedHunks }) => amended !== undefined || skipped || skippedHunks.length > 0,
    ),
  );

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    function run(): void {
      const files = applyDecisions(proposed, JSON.parse(basis) as FileDecision[]);
      REVIEW_ADDONS.forEach((addon, index) => {
        void addon({ request, files, verified, isPast }, signal)
          .catch(describeFailure)
          .then(
            (found) =>
              signal.aborted ||
              setFindings((known) => {
                // Files keep their first order, so that none moves from under the reviewer.
                const slots = { ...found, rankFile: known[index]?.slots.rankFile ?? found.rankFile };
                return { ...known, [index]: { basis, slots } };
              }),
          );
      });
    }
    const timer = setTimeout(run, basis === '[]' ? 0 : SETTLE_MS);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [request, proposed, verified, isPast, basis]);

  useEffect(() => {
    const timer = setTimeout(() => setWaited(true), ARRANGE_MS);
    return () => clearTimeout(timer);
  }, []);

  // A verdict on an earlier text is withdrawn at once. Only the arrangement of the files stays, so that nothing jumps.
  const known = Object.values(findings);
  const all = known.map(({ basis: seen, slots }) =>
    seen === basis
      ? slots
      : {
          isFolded: slots.isFolded,
          isHidden: slots.isHidden,
          findBase: slots.findBase,
          rankFile: slots.rankFile,
        },
  );
  const merged = merge(all, known.filter((finding) => finding.basis === basis).length < REVIEW_ADDONS.length);
  return { ...merged, isArranging: !hasWaited && !merged.isHidden };
}
