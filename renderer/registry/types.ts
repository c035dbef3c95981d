/** What a feature hands to the lists in this folder. */
import type { ComponentType } from 'react';
import type { ApprovalRequest, Decision, FileDiff } from '../../shared/protocol/approvals.ts';
import type { Review } from '../../shared/protocol/review.ts';
import type { ToolCall, ToolMessage } from '../../shared/transcript.ts';
import type { DiffSlots } from '../diff/types.ts';

export interface View {
  id: string;
  title: string;
  /** Its tab is always there. Any other view is opened from the palette, and can be closed. */
  pinned?: boolean;
  component: ComponentType;
}

export interface Command {
  id: string;
  title: string;
  /** In Electron's accelerator syntax. */
  shortcut?: string;
  run(this: void): unknown;
}

export interface Control<Props = object> {
  id: string;
  component: ComponentType<Props>;
}

export interface StatusBarItem extends Control {
  side: 'left' | 'right';
}

/** There is no session until its first message is sent. */
export type SessionControl = Control<{ sessionId?: string }>;

export interface SlashCommand {
  /** Without the slash. */
  name: string;
  description: string;
  run(this: void, argument: string, sessionId?: string): unknown;
}

export type ToolCard = ComponentType<{ message: ToolMessage; call?: ToolCall }>;

export type EditorContribution = () => Promise<{
  default: (monaco: import('../editor/monaco.ts').Monaco) => void;
}>;

export interface ReviewSubject {
  /** In an approval, as they would be applied now, with skips and amendments. */
  files: FileDiff[];
  /** Absent for a change that has been made, such as a commit. */
  request?: ApprovalRequest;
  /** For a commit: its verification against the repository as it then was. */
  verified?: Review;
  /** The rest of the project may have changed since, and so says nothing of this change. */
  isPast?: boolean;
}

export type ReviewAddon = (subject: ReviewSubject, signal: AbortSignal) => Promise<DiffSlots>;

export type ApprovalControl = Control<{
  request: ApprovalRequest;
  /** Answers with the review as it stands, and these fields. */
  decide(this: void, decision: Partial<Decision> & Pick<Decision, 'verdict'>): void;
}>;
