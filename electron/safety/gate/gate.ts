/** The one gate. Every tool call, whoever makes it, passes through `runCalls`. */
import type { ApprovalSubject } from '../../../shared/protocol/approvals.ts';
import type { ActionProposal, EditsProposal, Proposal, ToolContext } from '../../contracts/tool.ts';
import { admitCall } from './admit.ts';
import { blocked, boundText, fromError, fromResult, planned, rejected } from './answers.ts';
import { createOverlay, isUnchanged, type Overlay } from './overlay.ts';
import { judgeChange, judgeReads, type Ruling } from './policy.ts';
import { settleEdits, type Settlement } from './settle.ts';
import type { AdmittedCall, Answer, Caller, CallOutcome, GateCall, GateDependencies } from './types.ts';

/** The calls of one model reply, on their way through. */
interface Batch {
  dependencies: GateDependencies;
  caller: Caller;
  overlay: Overlay;
  staged: { admitted: AdmittedCall; proposal: EditsProposal }[];
  outcomes: Map<GateCall, CallOutcome>;
}

type Finishable = Pick<AdmittedCall, 'call' | 'row' | 'warnings'>;

function finish(batch: Batch, { call, row, warnings }: Finishable, { outcome, ...answer }: Answer): void {
  const text = boundText([answer.text, ...warnings.map((warning) => `Warning: ${warning}`)].join('\n'));
  const finished = { ...answer, call, text, warnings, row: { ...row, outcome } };
  batch.outcomes.set(call, finished);
  batch.caller.onOutcome?.(finished);
}

function makeContext(
  { dependencies, caller, overlay }: Batch,
  { call, row, warnings }: AdmittedCall,
): ToolContext {
  return {
    workspace: dependencies.workspace,
    files: overlay.view,
    signal: caller.signal,
    sessionId: caller.sessionId,
    progress: (message) => caller.onProgress?.(call, row, message),
    warn(message) {
      if (!warnings.includes(message)) warnings.push(message);
    },
  };
}

/** Undefined when the call may go ahead; otherwise its answer. */
async function seekApproval(
  { caller }: Batch,
  ruling: Ruling,
  subject: ApprovalSubject,
): Promise<Answer | undefined> {
  if (ruling.verdict === 'allow') return undefined;
  const decision = await caller.approve(
    { sessionId: caller.sessionId, subject, cautions: ruling.cautions },
    caller.signal,
  );
  if (!decision) return blocked(ruling.cautions);
  return decision.verdict === 'reject' ? rejected(decision.reason) : undefined;
}

function clearReads(batch: Batch, { tool }: AdmittedCall, paths: string[]): Promise<Answer | undefined> {
  const ruling = judgeReads(paths, batch.dependencies.workspace, batch.caller.mode());
  return seekApproval(batch, ruling, {
    kind: 'action',
    title: `Let ${tool.name} read`,
    detail: paths.join('\n'),
  });
}

async function settle(batch: Batch): Promise<void> {
  const staged = batch.staged.splice(0);
  let settlement: Settlement;
  try {
    batch.caller.signal.throwIfAborted();
    settlement = await settleEdits(batch.overlay.take(), batch.caller, batch.dependencies);
  } catch (error) {
    settlement = () => fromError(error, batch.caller.signal);
  }
  staged.forEach(({ admitted, proposal }, index) =>
    finish(batch, admitted, settlement(proposal, index === staged.length - 1)),
  );
}

async function runAction(batch: Batch, admitted: AdmittedCall, proposal: ActionProposal): Promise<Answer> {
  const { command } = admitted.touches;
  const writes = [...admitted.touches.writes, ...(proposal.alters ?? [])];
  const ruling = judgeChange(
    command ? [...writes, command.cwd] : writes,
    batch.dependencies.workspace,
    batch.caller.mode(),
  );
  if (ruling.verdict === 'plan')
    return planned(command ? `run ${command.text}` : `${proposal.title}\n${proposal.detail}`);
  const subject: ApprovalSubject = command
    ? { kind: 'command', command: command.text, cwd: command.cwd }
    : { kind: 'action', title: proposal.title, detail: proposal.detail };
  const refusal = await seekApproval(batch, ruling, subject);
  if (refusal) return refusal;
  const record = proposal.alters && batch.dependencies.changes.beginAction(proposal, batch.caller.sessionId);
  const answer = await proposal
    .apply(makeContext(batch, admitted))
    .then(fromResult, (error: unknown) => fromError(error, batch.caller.signal));
  return { ...answer, changeId: record?.(answer.status === 'ok')?.id };
}

/** Undefined when the call's edits were stacked, to be answered once they are settled. */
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
  if (proposal.kind === 'edits') {
    batch.overlay.stack(proposal);
    batch.staged.push({ admitted, proposal });
    return undefined;
  }
  if (batch.staged.length === 0) return runAction(batch, admitted, proposal);

  // An action works on the disk, so the edits before it are settled first, and it is prepared afresh.
  const edits = batch.staged.map((edit) => edit.admitted.call);
  await settle(batch);
  batch.caller.signal.throwIfAborted();
  const went = edits.some((call) => ['ok', 'planned'].includes(batch.outcomes.get(call)?.status ?? ''));
  if (!went) return { status: 'cancelled', text: 'Not run, because the edits before it were not applied.' };
  return runWriter(batch, admitted, prepare);
}

async function runCall(batch: Batch, admitted: AdmittedCall): Promise<void> {
  const { tool, input, call, row, touches } = admitted;
  const context = makeContext(batch, admitted);
  let answer: Answer | undefined;
  try {
    batch.caller.signal.throwIfAborted();
    batch.caller.onProgress?.(call, row);
    answer =
      (await clearReads(batch, admitted, touches.reads)) ??
      ('run' in tool
        ? fromResult(await tool.run(input, context))
        : await runWriter(batch, admitted, () => tool.prepare(input, context)));
  } catch (error) {
    answer = fromError(error, batch.caller.signal);
  }
  if (answer) finish(batch, admitted, answer);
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
    const admitted = await admitCall(call, dependencies).catch((error: unknown) => {
      finish(
        batch,
        { call, row: { verb: call.name, subject: '' }, warnings: [] },
        fromError(error, caller.signal),
      );
    });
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
