/**
 * The one gate. Every tool call, whoever makes it, passes through `runCalls`: validate, hooks, deny rules, read
 * or prepare, plan mode, allow rules, approval, apply, mask, truncate, audit.
 */
import { LatheError } from '../../../shared/errors.ts';
import type { FileView } from '../../contracts/change-set.ts';
import type { EditsProposal, Proposal, ToolContext, Touches } from '../../contracts/tool.ts';
import { decodeText } from '../../files/text.ts';
import { findPathRule } from '../rules/judge-paths.ts';
import { findRules, mayRead } from '../rules/policy.ts';
import type { Finding } from '../rules/ruling.ts';
import { addsMask } from '../secrets/mask.ts';
import { admitCall } from './admit.ts';
import { denied, fromError, fromResult, Refusal } from './answers.ts';
import { note, rule, seekApproval, type Passage } from './approval.ts';
import { finishCall, type UnadmittedCall } from './finish.ts';
import { findDenials, judgeConsent, judgeReads, judgeWrites } from './judge-call.ts';
import { findNarrowing } from './narrow.ts';
import { createOverlay, isUnchanged, type Overlay } from './overlay.ts';
import { runAction } from './run-action.ts';
import { pathsOf, settleEdits, type Settlement, type StagedEdit } from './settle.ts';
import { runToolHooks } from './tool-hooks.ts';
import type { AdmittedCall, Answer, Caller, CallOutcome, GateCall, GateDependencies } from './types.ts';

const MASK_WRITTEN =
  'This holds a mask that stands for a secret, and would put it in place of the real value. ' +
  'Leave that text out: use edit_file on the lines around it, or refer to the variable by name.';

/** The calls of one model reply, on their way through. */
interface Batch extends Passage {
  overlay: Overlay;
  staged: StagedEdit[];
  outcomes: Map<GateCall, CallOutcome>;
}

async function finish(batch: Batch, entry: AdmittedCall | UnadmittedCall, answer: Answer): Promise<void> {
  const outcome = await finishCall(entry, answer, batch);
  batch.outcomes.set(entry.call, outcome);
  batch.caller.onOutcome?.(outcome);
}

function makeView({ view }: Overlay, { tool, policy }: AdmittedCall): FileView {
  const own = findRules(policy, tool, 'deny');
  return {
    ...view,
    mayRead: (file) => mayRead(policy, file) && !own.some((denial) => denial.path().matches(file)),
    async read(file) {
      const denial = findPathRule(policy.readDenials, file, policy);
      if (denial) throw new LatheError(`${denial.reason}.`, { code: 'denied' });
      return view.read(file);
    },
  };
}

function makeContext(batch: Batch, admitted: AdmittedCall): ToolContext {
  const { dependencies, caller, overlay } = batch;
  const { call, row, warnings } = admitted;
  const identify = ({ consent, subject }: Touches): string => `${consent} ${subject}`;
  const consented = new Set([identify(admitted.touches)]);
  return {
    workspace: dependencies.workspace,
    files: makeView(overlay, admitted),
    signal: caller.signal,
    sessionId: caller.sessionId,
    turn: caller.turn,
    progress: (message) => caller.onProgress?.(call, row, message),
    warn(message) {
      if (!warnings.includes(message)) warnings.push(message);
    },
    async seekConsent(consent) {
      if (consented.has(identify(consent))) return;
      // Read afresh, since the first question may have saved a rule.
      const policy = await dependencies.guard.loadPolicy();
      const step = { ...admitted, policy, touches: { ...consent, reads: [], writes: [] } };
      const refusal = await clearReads(batch, step, [], [...findDenials(step), ...judgeConsent(step)]);
      if (refusal) throw new Refusal(refusal);
      consented.add(identify(consent));
      admitted.trace.subject += ` → ${consent.subject}`;
    },
  };
}

/** Undefined when the call may go ahead; otherwise its answer. */
async function clearReads(
  batch: Batch,
  admitted: AdmittedCall,
  paths: string[],
  more: Finding[] = [],
): Promise<Answer | undefined> {
  const { tool, touches } = admitted;
  const ruling = rule(
    [...more, ...judgeReads(admitted, paths)],
    { changes: false, isReviewable: false },
    batch.caller,
  );
  const title = touches.consent ?? `Let ${tool.name} read`;
  const detail = paths.join('\n') || (touches.detail ?? touches.subject ?? '');
  return (await seekApproval([admitted], ruling, { kind: 'action', title, detail }, batch)).refusal;
}

function refuse(admitted: AdmittedCall, reason: string): Answer {
  note([admitted], 'denied', reason);
  return denied(reason);
}

/** All that comes before a tool sees its arguments. Undefined when it may. */
async function clearCall(batch: Batch, admitted: AdmittedCall): Promise<Answer | undefined> {
  const { touches } = admitted;
  const narrowing = await findNarrowing(batch.caller.allowedTools?.() ?? [], admitted, batch.dependencies);
  if (narrowing) return refuse(admitted, narrowing);
  const blocks = (await runToolHooks('PreToolUse', admitted, batch)).flatMap((result) => result.block ?? []);
  batch.caller.signal.throwIfAborted();
  if (blocks.length > 0) return refuse(admitted, `A hook blocked this: ${blocks.join('; ')}`);
  return clearReads(batch, admitted, touches.reads, [...findDenials(admitted), ...judgeConsent(admitted)]);
}

async function settle(batch: Batch): Promise<void> {
  const staged = batch.staged.splice(0);
  let settlement: Settlement;
  try {
    batch.caller.signal.throwIfAborted();
    settlement = await settleEdits(batch.overlay.take(), staged, batch);
  } catch (error) {
    settlement = () => fromError(error, batch.caller.signal);
  }
  for (const [index, { admitted, proposal }] of staged.entries())
    await finish(batch, admitted, settlement(proposal, index === staged.length - 1));
}

/** Undefined when the edits were stacked, to be answered once they are settled. */
async function stage(
  batch: Batch,
  admitted: AdmittedCall,
  proposal: EditsProposal,
): Promise<Answer | undefined> {
  const findings = await judgeWrites(admitted, pathsOf(proposal));
  const denial = findings.find((finding) => finding.verdict === 'deny');
  if (denial) return refuse(admitted, denial.reason);
  // A mask can only have come through the arguments, which spares decoding the files of any other edit.
  const join = (side: 'before' | 'after'): string =>
    proposal.files.map((file) => decodeText(file[side] ?? Buffer.alloc(0)).text).join('\n');
  if (addsMask('', JSON.stringify(admitted.input)) && addsMask(join('before'), join('after')))
    throw new LatheError(MASK_WRITTEN);
  batch.overlay.stack(proposal);
  batch.staged.push({ admitted, proposal, findings });
  return undefined;
}

/** Undefined when the call's edits were stacked. */
async function runWriter(
  batch: Batch,
  admitted: AdmittedCall,
  prepare: () => Promise<Proposal>,
): Promise<Answer | undefined> {
  let proposal: Proposal;
  try {
    proposal = await prepare();
  } catch (error) {
    // A failed edit quotes the file, which makes it a read.
    return (
      (await clearReads(batch, admitted, admitted.touches.writes)) ?? fromError(error, batch.caller.signal)
    );
  }
  // So does one that changes nothing: it tells what the file holds.
  if (proposal.kind === 'answer' || (proposal.kind === 'edits' && proposal.files.some(isUnchanged))) {
    const refusal = await clearReads(batch, admitted, admitted.touches.writes);
    if (refusal) return refusal;
  }
  if (proposal.kind === 'answer') return fromResult(proposal.result);
  if (proposal.kind === 'edits') return stage(batch, admitted, proposal);
  if (addsMask('', admitted.touches.command?.text ?? '')) throw new LatheError(MASK_WRITTEN);
  if (batch.staged.length === 0) {
    // The action may delete a `.env` file, so its values are learnt first.
    await batch.dependencies.guard.getMask();
    return runAction({ ...batch, admitted, proposal, context: makeContext(batch, admitted) });
  }

  // An action works on the disk, so the edits before it are settled first, and it is prepared afresh.
  const edits = batch.staged.map((edit) => edit.admitted.call);
  await settle(batch);
  batch.caller.signal.throwIfAborted();
  const went = edits.some((call) => ['ok', 'planned'].includes(batch.outcomes.get(call)?.status ?? ''));
  if (!went) return { status: 'cancelled', text: 'Not run, because the edits before it were not applied.' };
  return runWriter(batch, admitted, prepare);
}

async function runCall(batch: Batch, admitted: AdmittedCall): Promise<void> {
  const { tool, input, call, row } = admitted;
  const context = makeContext(batch, admitted);
  let answer: Answer | undefined;
  try {
    batch.caller.signal.throwIfAborted();
    batch.caller.onProgress?.(call, row);
    answer =
      (await clearCall(batch, admitted)) ??
      ('run' in tool
        ? fromResult(await tool.run(input, context))
        : await runWriter(batch, admitted, () => tool.prepare(input, context)));
  } catch (error) {
    answer = fromError(error, batch.caller.signal);
  }
  if (answer) await finish(batch, admitted, answer);
}

async function admit(batch: Batch, call: GateCall): Promise<AdmittedCall | undefined> {
  try {
    return await admitCall(call, batch.caller.mode(), batch.dependencies, batch.caller.signal);
  } catch (error) {
    const trace = { decision: 'failed' as const, reason: '', subject: '', mode: '' };
    const entry = { call, row: { verb: call.name, subject: '' }, warnings: [], trace };
    await finish(batch, entry, fromError(error, batch.caller.signal));
    return undefined;
  }
}

/**
 * Runs the calls of one model reply and returns an outcome for each, in order. Neighbouring reads run side by
 * side. Edits stack on an overlay that later calls see, and are settled together before any action, or at the end.
 */
export async function runCalls(
  calls: readonly GateCall[],
  caller: Caller,
  dependencies: GateDependencies,
): Promise<CallOutcome[]> {
  const overlay = createOverlay(dependencies.workspace, caller.seenFiles);
  const batch: Batch = { dependencies, caller, overlay, staged: [], outcomes: new Map() };
  const readers: AdmittedCall[] = [];
  const runReaders = (): Promise<unknown> =>
    Promise.all(readers.splice(0).map((reader) => runCall(batch, reader)));

  for (const call of calls) {
    const admitted = await admit(batch, call);
    if (!admitted) continue;
    if ('run' in admitted.tool) {
      readers.push(admitted);
    } else {
      await runReaders();
      await runCall(batch, admitted);
    }
  }
  await runReaders();
  if (batch.staged.length > 0) await settle(batch);
  return calls.flatMap((call) => batch.outcomes.get(call) ?? []);
}
