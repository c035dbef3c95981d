import type { z } from 'zod';
import type { Attachment, ToolDisplay } from '../../shared/transcript.ts';
import type { ChangeSet, DroppedStash, FileView } from './change-set.ts';
import type { Workspace } from './workspace.ts';

export interface SubagentRole {
  name: string;
  prompt: string;
  /** Absent for all of them. */
  tools?: readonly string[];
  model?: string;
}

/** What a tool can ask of the turn that calls it. A subagent can neither ask nor delegate. */
export interface TurnControls {
  /** The user made this call, by naming a skill. */
  isUser?: boolean;
  /** For the rest of the turn. */
  narrowTools(this: void, names: readonly string[]): void;
  /** Empty when the user declines, and undefined when nobody is there. */
  ask?(this: void, question: string, options: string[]): Promise<string | undefined>;
  delegate?(
    this: void,
    role: SubagentRole,
    request: string,
    progress: (text: string) => void,
  ): Promise<ToolResult>;
}

/** `shared` is a private loopback that other commands which run unasked are on too. */
export type CommandNetwork = 'host' | 'shared' | 'none';

/** Begins the name of every tool of an outside MCP server: `mcp__SERVER__TOOL`. */
export const OUTSIDE_PREFIX = 'mcp__';

export type Consent = Pick<Touches, 'subject' | 'detail' | 'caution'> & { consent: string };

/** An image or a PDF for the model, ready to be sent. */
export type Attached = Omit<Attachment, 'hash'> & { bytes: Buffer };

export interface ToolContext {
  workspace: Workspace;
  files: FileView;
  signal: AbortSignal;
  /** Absent when the call does not come from a session. */
  sessionId?: string;
  turn?: TurnControls;
  /** Set while an action is applied whose command must be sandboxed: the program and arguments to start it under. */
  launcher?: readonly string[];
  /** Set with `launcher`. */
  network?: CommandNetwork;
  /**
   * For a command that goes on after its result: the gate keeps its sandbox and its checkpoint until `ended`.
   * Resolves once the gate has let go of both.
   */
  outlast?(this: void, ended: Promise<unknown>, warn: (message: string) => void): Promise<void>;
  progress(this: void, message: string): void;
  /** Tells the caller of something short of failure, such as an argument that had no effect. */
  warn(this: void, message: string): void;
  /** Puts to the gate what is learnt only on the way, such as a redirect. A refusal throws, and answers the call. */
  seekConsent(this: void, consent: Consent): Promise<void>;
}

/** To fail with nothing to show, throw a `LatheError` that says what to do instead. */
export interface ToolResult {
  /** For the model: compact, ranked and bounded. */
  text: string;
  /** For screens, MCP and `lathe call`. These field names are public. */
  data: object;
  /** A few words for the tool's row, such as "14 in 5 files". */
  outcome?: string;
  /** The tool ran and has a result, but what it tried did not succeed: a command exited 1, say. */
  failed?: boolean;
  cached?: boolean;
  shows?: ToolDisplay;
  attachments?: Attached[];
}

/** What a call touches, as the caller spelt it. The gate resolves and judges it; no tool does. */
export interface Touches {
  reads?: string[];
  /** Known before preparing. The paths of a prepared change set are judged as well. */
  writes?: string[];
  command?: { text: string; cwd: string; outsideSandbox?: boolean; background?: boolean };
  /** What the row shows and rules match, when that is not the command or the first path. */
  subject?: string;
  /** Makes a tool that only reads ask this first, unless a rule allows its `subject`: "Fetch from this host". */
  consent?: string;
  /** Makes `consent` ask in every mode, for this reason, unless a rule names the subject without a leading `*`. */
  caution?: string;
  /** Shown in place of `subject`, and never matched: the whole address, where the subject is its host. */
  detail?: string;
}

export interface EditsProposal extends ChangeSet {
  kind: 'edits';
  /** What the caller is told if it is applied as proposed. */
  result: ToolResult;
}

export interface ActionProposal {
  kind: 'action';
  title: string;
  /** All that the user needs to decide. For a command, the gate shows the command itself. */
  detail: string;
  /** Makes it ask in every mode. `remedy` says how to do it where nobody can be asked. */
  caution?: { reason: string; remedy?: string };
  /** The absolute paths of the files that it may change. They are judged as writes, and undo restores them. */
  alters?: string[];
  /** The stash that it drops if it succeeds, for undo to restore. */
  dropsStash?: DroppedStash;
  apply(this: void, context: ToolContext): Promise<ToolResult>;
}

/** `answer` is for a call that turns out to change nothing, such as a preview. */
export type Proposal = EditsProposal | ActionProposal | { kind: 'answer'; result: ToolResult };

interface ToolBasics<Input> {
  name: string;
  /** The word on its row in the chat: "Read", "Run". */
  verb: string;
  description: string;
  input: z.ZodType<Input>;
  /** For a tool whose arguments somebody else validates: their JSON Schema, advertised in place of `input`. */
  inputSchema?: Record<string, unknown>;
  /** Other spellings of arguments, accepted and never advertised: `{path: 'file_path'}`. */
  aliases?: Record<string, string>;
  /** The tool that this one is another name for. A rule or hook that names one twin covers them all. */
  twinOf?: string;
  touches(this: void, input: Input, workspace: Workspace): Touches;
}

type ToolBehaviour<Input> =
  | { run(this: void, input: Input, context: ToolContext): Promise<ToolResult> }
  /** Must have no side effects: the proposal may be rejected, or only described. */
  | { prepare(this: void, input: Input, context: ToolContext): Promise<Proposal> };

export type Tool<Input = unknown> = ToolBasics<Input> & ToolBehaviour<Input>;

/** The one way to define a tool. A tool that only reads has `run`; one that changes anything has `prepare`. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}

/** Tools that are loaded together, on first use, to keep them out of start-up. */
export interface ToolFamily {
  name: string;
  /** A few words that tell the model what it can find here. */
  summary: string;
  load(this: void): Promise<Tool[]>;
}
