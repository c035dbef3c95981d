/** Settles the stacked edits of one reply: plan mode, approval, then one all-or-nothing write. */
import { describeError } from '../../../shared/errors.ts';
import type { Decision, FileDiff } from '../../../shared/protocol/approvals.ts';
import type { ChangeSet } from '../../contracts/change-set.ts';
import type { EditsProposal } from '../../contracts/tool.ts';
import { hashBytes } from '../../files/read.ts';
import { describeOpaque, toFileDiff } from '../changes/file-diff.ts';
import type { Finding } from '../rules/ruling.ts';
import { fromResult, planned, rejected } from './answers.ts';
import { note, rule, seekApproval, type Passage } from './approval.ts';
import { describeComments, reviewFile, writePatch } from './review.ts';
import type { AdmittedCall, Answer, Caller, ChangeReview, GateDependencies } from './types.ts';

export interface StagedEdit {
  admitted: AdmittedCall;
  proposal: EditsProposal;
  findings: Finding[];
}

/** The answer for each of the calls whose edits were in the change set. */
export type Settlement = (proposal: EditsProposal, isLast: boolean) => Answer;

export function pathsOf({ files, folders = [] }: ChangeSet): string[] {
  return [...files.map((file) => file.path), ...folders];
}

/** Remarks on the whole set are said once, with the last of its calls. */
function withRemarks(answer: Answer, remarks: string[], isLast: boolean): Answer {
  return isLast ? { ...answer, text: [answer.text, ...remarks].join('\n') } : answer;
}

function applyDecision(
  changeSet: Required<ChangeSet>,
  diffs: FileDiff[],
  decision: Decision,
  caller: Caller,
  { changes }: GateDependencies,
): Settlement {
  const decisions = new Map(decision.files.map((file) => [file.path, file]));
  const reviewed = new Map(
    changeSet.files.flatMap((change, index) => {
      const diff = diffs[index];
      return diff ? [[change.path, reviewFile(change, diff, decisions.get(change.path))] as const] : [];
    }),
  );
  const folders = changeSet.folders.filter((folder) => !decisions.get(folder)?.skipped);
  for (const folder of changeSet.folders) {
    if (!folders.includes(folder)) reviewed.set(folder, { note: `The user skipped making ${folder}.` });
  }
  const files = [...reviewed.values()].flatMap(({ change }) => change ?? []);
  const change =
    files.length + folders.length > 0 ? changes.apply({ files, folders }, caller.sessionId) : undefined;
  for (const { path, after } of files) {
    if (after) caller.seenFiles?.set(path, hashBytes(after));
    else caller.seenFiles?.delete(path);
  }

  const remarks = [
    ...[...reviewed.values()].flatMap(({ note }) => note ?? []),
    ...describeComments(decision, diffs),
    ...(decision.reason ? [`The user added: ${decision.reason}`] : []),
  ];
  return (proposal, isLast) => {
    const own = pathsOf(proposal).map((path) => reviewed.get(path));
    const answer = { ...fromResult(proposal.result), changeId: change?.id };
    if (!own.some((file) => file?.note)) return withRemarks(answer, remarks, isLast);
    const isSkipped = own.every((file) => file?.note && !file.change);
    const where = isLast ? '' : ' The result of the last edit in this reply says exactly what was applied.';
    const altered: Answer = isSkipped
      ? { status: 'rejected', text: `Not applied.${where}`, outcome: 'skipped' }
      : { ...answer, text: `Not applied as you proposed it.${where}`, outcome: 'changed in review' };
    return withRemarks(altered, remarks, isLast);
  };
}

async function reviewChange(files: FileDiff[], { caller, dependencies }: Passage): Promise<ChangeReview> {
  const reviews = await Promise.all(
    (dependencies.reviewers ?? []).map((review) => review(files, caller.signal)),
  );
  return {
    remarks: reviews.flatMap((review) => review.remarks),
    cautions: reviews.flatMap((review) => review.cautions),
  };
}

/** Undefined when the user applies the change as it was proposed. */
function listAltered(
  changeSet: Required<ChangeSet>,
  diffs: FileDiff[],
  decision: Decision,
  { workspace }: GateDependencies,
): FileDiff[] | undefined {
  const kept = changeSet.files.map((change, index) => {
    const diff = diffs[index];
    return (
      diff &&
      reviewFile(
        change,
        diff,
        decision.files.find((file) => file.path === change.path),
      ).change
    );
  });
  if (kept.every((change, index) => change === changeSet.files[index])) return undefined;
  return kept.flatMap((change) => (change ? toFileDiff(change, workspace) : []));
}

export async function settleEdits(
  changeSet: Required<ChangeSet>,
  staged: readonly StagedEdit[],
  passage: Passage,
): Promise<Settlement> {
  const { caller, dependencies } = passage;
  const { workspace } = dependencies;
  if (pathsOf(changeSet).length === 0) return (proposal) => fromResult(proposal.result);
  const diffs = [
    ...changeSet.files.map((file) => toFileDiff(file, workspace)),
    ...changeSet.folders.map((folder) =>
      describeOpaque(folder, workspace, { before: null, after: folder }, 'folder'),
    ),
  ];

  const calls = staged.map((edit) => edit.admitted);
  const findings = staged.flatMap((edit) => edit.findings);
  const circumstances = { changes: true, isReviewable: true };
  const isDenied = rule(findings, circumstances, caller).verdict === 'deny';
  const { remarks, cautions } = await reviewChange(isDenied ? [] : diffs, passage);
  findings.push(...cautions.map((reason): Finding => ({ verdict: 'ask', reason, isOutside: true })));
  const ruling = rule(findings, circumstances, caller);
  const tell = (told: string[]): void => void calls.at(-1)?.warnings.push(...told);
  if (ruling.verdict === 'plan') {
    note(calls, 'planned', ruling.reason);
    tell(remarks);
    return (proposal) =>
      planned(
        diffs
          .filter((diff) => pathsOf(proposal).includes(diff.path))
          .map(writePatch)
          .join('\n'),
      );
  }
  const subject = { kind: 'edits' as const, files: diffs, ...(remarks.length > 0 && { remarks }) };
  const { decision, refusal } = await seekApproval(calls, ruling, subject, passage);
  const altered = refusal ? undefined : listAltered(changeSet, diffs, decision, dependencies);
  tell(altered ? (await reviewChange(altered, passage)).remarks : [...remarks, ...cautions]);
  if (!refusal) {
    const settlement = applyDecision(changeSet, diffs, decision, caller, dependencies);
    // The edits stand, so a check that fails must not become their answer.
    const checked = dependencies.checkEdits?.(altered ?? diffs, caller.signal);
    tell(
      (await checked?.catch((error: unknown) => [`This edit was not checked. ${describeError(error)}`])) ??
        [],
    );
    return settlement;
  }
  if (!decision) return () => refusal;
  const comments = describeComments(decision, diffs);
  const reason = decision.reason || (comments.length > 0 ? 'see their comments.' : undefined);
  return (_proposal, isLast) => withRemarks(rejected(reason), comments, isLast);
}
