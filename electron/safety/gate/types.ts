import type { Mode } from '../../../shared/modes.ts';
import type { ApprovalRequest, Decision, FileDiff } from '../../../shared/protocol/approvals.ts';
import type { AuditDecision } from '../../../shared/protocol/safety.ts';
import type { ToolDisplay, ToolRow, ToolStatus } from '../../../shared/transcript.ts';
import type { Attached, Tool, Touches, TurnControls } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { SeenFiles } from '../../store/seen-files.ts';
import type { ChangeLog } from '../changes/change-log.ts';
import type { WatchCommand } from '../changes/command-log.ts';
import type { Guard } from '../guard.ts';
import type { Policy } from '../rules/policy.ts';

export interface GateCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Why the arguments cannot be used. Such a call is answered with this and never run. */
  defect?: string;
}

export interface CallOutcome {
  call: GateCall;
  status: ToolStatus;
  /** For the model: bounded and well-formed. */
  text: string;
  /** The tool's whole structured result, when it produced one. */
  data?: object;
  row: ToolRow;
  warnings: string[];
  cached?: boolean;
  shows?: ToolDisplay;
  changeId?: string;
  attachments?: Attached[];
  /** It needed an approval that nobody was there to give. */
  blocked?: boolean;
}

export type Answer = Omit<CallOutcome, 'call' | 'row' | 'warnings'> & { outcome?: string };

/** Who is calling, and how to reach them. */
export interface Caller {
  /** Asked at each decision, so that it can be switched mid-turn. */
  mode(this: void): Mode;
  /** For the audit log. Without it, a session's calls are the `agent`'s and any other is the `user`'s. */
  name?: string;
  /**
   * Its own client confirms each call, as with MCP. What would ordinarily ask goes ahead, without the network.
   * What always needs Lathe's own approval is refused, with how to allow it. `approve` is never called.
   */
  clientConfirms?: boolean;
  /** A tool, or a twin of it, must be on every one of these lists, as those of a subagent and of skills. */
  allowedTools?(this: void): readonly (readonly string[])[];
  turn?: TurnControls;
  signal: AbortSignal;
  sessionId?: string;
  /** Absent for a caller with no memory of earlier reads. */
  seenFiles?: SeenFiles;
  /** Resolves to undefined when nobody is there to ask, and rejects when `signal` aborts. */
  approve(
    this: void,
    request: Omit<ApprovalRequest, 'id'>,
    signal: AbortSignal,
  ): Promise<Decision | undefined>;
  onProgress?(this: void, call: GateCall, row: ToolRow, progress?: string): void;
  /** Told of each outcome as soon as it is final. */
  onOutcome?(this: void, outcome: CallOutcome): void;
}

/** A call whose tool exists and whose arguments are valid. The paths it touches are absolute and real. */
export interface AdmittedCall {
  call: GateCall;
  tool: Tool;
  input: unknown;
  touches: Touches & { reads: string[]; writes: string[] };
  /** The same paths before links were resolved, which deny rules also see. */
  spellings: { reads: string[]; writes: string[] };
  policy: Policy;
  row: ToolRow;
  warnings: string[];
  /** For the audit log: the latest that was decided. */
  trace: { decision: AuditDecision; reason: string; subject: string; mode: string };
}

export interface ChangeReview {
  /** For the model, and for whoever is asked to approve. */
  remarks: string[];
  /** Reasons why the user should see the change before it is applied. */
  cautions: string[];
}

/** Looks at a change set before it is approved, and again if the user alters it. It must not fail. */
export type ChangeReviewer = (files: readonly FileDiff[], signal: AbortSignal) => Promise<ChangeReview>;

export interface GateDependencies {
  reviewers?: readonly ChangeReviewer[];
  /** Remarks on edits that are now on disk. */
  checkEdits?(this: void, files: readonly FileDiff[], signal: AbortSignal): Promise<string[]>;
  guard: Guard;
  workspace: Workspace;
  changes: ChangeLog;
  watchCommand: WatchCommand;
  /** Throws, with near matches, when there is no such tool. */
  getTool(this: void, name: string, signal?: AbortSignal): Promise<Tool>;
}
