/** Takes a prepared action from judgement to its result: approval, the sandbox, and a second try outside it. */
import type { ApprovalSubject } from '../../../shared/protocol/approvals.ts';
import type { ActionProposal, ToolContext } from '../../contracts/tool.ts';
import type { WatchedCommand } from '../changes/command-log.ts';
import { findObstacle, type Confinement } from '../sandbox/sandbox.ts';
import { fromError, fromResult, planned } from './answers.ts';
import { note, rule, seekApproval, type Passage } from './approval.ts';
import { judgeAction } from './judge-call.ts';
import type { AdmittedCall, Answer } from './types.ts';

interface Action extends Passage {
  admitted: AdmittedCall;
  proposal: ActionProposal;
  context: ToolContext;
}

/** A checkpoint that stayed open longer would take more and more of the user's own work for the command's. */
const BACKGROUND_UNDO_MINUTES = 10;

async function recordLater(
  watched: WatchedCommand | undefined,
  ended: Promise<unknown>,
  warn: (text: string) => void,
): Promise<void> {
  let open = watched;
  function giveUp(): void {
    if (open)
      warn(`Undo does not cover this command, as it ran for over ${BACKGROUND_UNDO_MINUTES} minutes.`);
    open?.drop();
    open = undefined;
  }
  const timer = setTimeout(giveUp, BACKGROUND_UNDO_MINUTES * 60_000);
  await ended.finally(() => clearTimeout(timer));
  await open?.finish();
}

/** The one place where an approved action takes effect. It releases `confinement` when the command has ended. */
async function apply(
  { admitted, proposal, context, caller, dependencies, changesFiles }: Action & { changesFiles?: boolean },
  confinement?: Confinement,
): Promise<Answer> {
  const { command } = admitted.touches;
  const { launcher, network, release } = confinement ?? {};
  let { warn } = context;
  let outlasting: Promise<void> | undefined;
  try {
    const record = proposal.alters && dependencies.changes.beginAction(proposal, caller.sessionId);
    const watched =
      command && changesFiles !== false
        ? await dependencies.watchCommand(command.text, caller.sessionId, (text) => warn(text))
        : undefined;
    const outlast: ToolContext['outlast'] = (ended, warnLater) => {
      warn = warnLater;
      return (outlasting = recordLater(watched, ended, warn).finally(release));
    };
    const answer = await proposal
      .apply({ ...context, launcher, network, outlast })
      .then(fromResult, (error: unknown) => fromError(error, caller.signal));
    if (outlasting) return answer;
    const change = (await watched?.finish()) ?? record?.(answer.status === 'ok');
    return { ...answer, changeId: change?.id };
  } finally {
    if (!outlasting) release?.();
  }
}

async function offerRerun(
  action: Action,
  command: { text: string; cwd: string; background?: boolean },
  failure: Answer,
  obstacle: string,
): Promise<Answer> {
  const { admitted, caller } = action;
  const cause = `It seems to have needed ${obstacle}`;
  const remark = (text: string): Answer => ({
    ...failure,
    text: `${failure.text}\n[It ran in the sandbox. ${cause}. ${text}]`,
  });
  const subject = {
    kind: 'command',
    command: command.text,
    cwd: command.cwd,
    sandbox: 'rerun',
    background: command.background,
    output: failure.text,
  } as const;
  const cautions = [`${cause}. Outside the sandbox it can read and change all that you can.`];
  const decision = caller.clientConfirms
    ? undefined
    : await caller
        .approve({ sessionId: caller.sessionId, subject, cautions }, caller.signal)
        .catch(() => undefined);
  if (!decision) return remark('Running it outside needs the approval of the user, in Lathe.');
  if (decision.verdict === 'reject') {
    admitted.trace.reason += '; a second run outside the sandbox was rejected';
    return remark(
      `The user chose not to run it outside.${decision.reason ? ` Their reason: ${decision.reason}` : ''}`,
    );
  }
  note([admitted], 'approved', `Run again outside the sandbox. ${cause}`);
  admitted.row.confinement = 'outside the sandbox';
  return apply(action);
}

export async function runAction(action: Action): Promise<Answer> {
  const { admitted, proposal, caller, dependencies } = action;
  const { command } = admitted.touches;
  const { findings, sandbox, ...nature } = await judgeAction(admitted, proposal, dependencies);
  const ruling = rule(findings, nature, caller);
  if (ruling.verdict === 'plan') {
    note([admitted], 'planned', ruling.reason);
    return planned(command ? `run ${command.text}` : `${proposal.title}\n${proposal.detail}`);
  }
  const subject: ApprovalSubject = command
    ? { kind: 'command', command: command.text, cwd: command.cwd, sandbox, background: command.background }
    : { kind: 'action', title: proposal.title, detail: proposal.detail };
  const { refusal } = await seekApproval([admitted], ruling, subject, action);
  if (refusal) return refusal;
  if (!command) return apply(action);

  admitted.row.confinement = (
    { inside: 'sandboxed', outside: 'outside the sandbox', none: 'no sandbox' } as const
  )[sandbox ?? 'none'];
  if (sandbox !== 'inside') return apply(action);
  const grant = {
    network: ruling.verdict !== 'allow',
    writes: nature.changes,
    cwd: command.cwd,
    background: command.background,
  };
  const confinement = await dependencies.guard.sandbox.confine(admitted.policy, grant);
  const answer = await apply({ ...action, changesFiles: nature.changes }, confinement);
  const obstacle = answer.status === 'error' && grant.writes ? findObstacle(answer.text, grant) : undefined;
  return obstacle && !caller.signal.aborted ? offerRerun(action, command, answer, obstacle) : answer;
}
