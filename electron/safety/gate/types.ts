import type { ApprovalRequest, Decision } from '../../../shared/protocol/approvals.ts';
import type { ToolRow, ToolStatus } from '../../../shared/transcript.ts';
import type { Tool, Touches } from '../../contracts/tool.ts';
import type { Workspace } from '../../contracts/workspace.ts';
import type { SeenFiles } from '../../store/seen-files.ts';
import type { ChangeLog } from '../changes/change-log.ts';

export type Mode = 'ask' | 'plan' | 'yolo';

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
  changeId?: string;
  /** It needed an approval that nobody was there to give. */
  blocked?: boolean;
}

export type Answer = Omit<CallOutcome, 'call' | 'row' | 'warnings'> & { outcome?: string };

/** Who is calling, and how to reach them. */
export interface Caller {
  /** Asked at each decision, so that it can be switched mid-turn. */
  mode(this: void): Mode;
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
  row: ToolRow;
  warnings: string[];
}

export interface GateDependencies {
  workspace: Workspace;
  changes: ChangeLog;
  /** Throws, with near matches, when there is no such tool. */
  getTool(this: void, name: string): Promise<Tool>;
}
