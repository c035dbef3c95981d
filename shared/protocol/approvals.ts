import { z } from 'zod';
import { call } from './define.ts';
import type { PermissionRule } from './safety.ts';

/** One file of a change set, as a reviewer sees it. Texts have `\n` line ends; null means no file. */
export interface FileDiff {
  /** Absolute. */
  path: string;
  label: string;
  before: string | null;
  after: string | null;
  /** Set when there is no text to show, and both texts are then empty or null. */
  opaque?: 'binary' | 'too-large' | 'folder' | 'link';
}

export type ApprovalSubject =
  | { kind: 'edits'; files: FileDiff[]; /** What analyses of the change found. */ remarks?: string[] }
  | {
      kind: 'command';
      command: string;
      cwd: string;
      /** Where it would run. `none`: there is no sandbox. `rerun`: outside, after it failed inside with `output`. */
      sandbox?: 'inside' | 'outside' | 'none' | 'rerun';
      output?: string;
      /** It would go on after its call, with no time limit. */
      background?: boolean;
    }
  /** The agent asks. `detail` is the options as numbered lines. The decision's `answer` may be any text. */
  | { kind: 'question'; title: string; detail: string; options: string[] }
  /** Any other action, and reading outside the workspace. */
  | { kind: 'action'; title: string; detail: string };

export interface ApprovalRequest {
  id: string;
  /** Absent when the call did not come from a session. */
  sessionId?: string;
  /** The subagent that asks, if one does. */
  from?: string;
  subject: ApprovalSubject;
  /** Why this needs particular care, such as "Writes outside the workspace". */
  cautions: string[];
  /** The rules that "Always allow" would save. None, when no rule can allow this. */
  suggestions?: PermissionRule[];
}

const fileDecision = z.object({
  path: z.string(),
  /** The reviewer's own version of `after`. */
  amended: z.string().optional(),
  /** The old text that the reviewer was shown, where that was `before` with the verified part applied. */
  base: z.string().optional(),
  /** Indexes into `computeHunks(base ?? before ?? '', amended ?? after ?? '')`. */
  skippedHunks: z.array(z.int().min(0)).default([]),
  /** Leaves the whole file as it is. */
  skipped: z.boolean().default(false),
});

export const decision = z.object({
  verdict: z.enum(['apply', 'reject']),
  reason: z.string().optional(),
  /** To a question. */
  answer: z.string().optional(),
  /** With `apply`: also saves the request's `suggestions`. */
  alwaysAllow: z.boolean().optional(),
  /** A file that is not listed is applied as proposed. */
  files: z.array(fileDecision).default([]),
  /** `line` counts in the proposed, or amended, text. */
  comments: z.array(z.object({ path: z.string(), line: z.int().min(1), text: z.string() })).default([]),
});

export type FileDecision = z.output<typeof fileDecision>;
export type Decision = z.output<typeof decision>;

export const approvalCalls = {
  'approvals/list': call(z.object({})).returns<ApprovalRequest[]>(),
  'approvals/decide': call(z.object({ id: z.string(), decision })).returns(),
};

export interface ApprovalEvents {
  'approvals/requested': ApprovalRequest;
  /** Decided, or withdrawn because its turn was stopped. */
  'approvals/settled': { id: string };
}
