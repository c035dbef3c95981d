import { z } from 'zod';
import { call } from './define.ts';
import type { CommitInfo } from './git.ts';

export const MECHANICAL_TAG = '#not-need-review';

export type Verdict = 'mechanical' | 'logic' | 'unknown';

/** One verified step of a change. These field names are public. */
export interface Operation {
  kind: 'moved' | 'renamed' | 'reordered' | 'imports' | 'formatted' | 'comments';
  /** What it was done to: `tax, shipping`, `calc → line_total`, `cart.py`. */
  subject: string;
  /** `cart.py → pricing.py`, `14 references in 5 files`, `same syntax tree`. */
  detail: string;
  files: string[];
  /** Added and removed. Each mechanical line counts for one operation only. */
  lines: number;
}

/** A line that is not verified mechanical. It counts in the new text, unless it was removed. */
export interface Residual {
  file: string;
  line: number;
  reason: string;
  kind: 'logic' | 'unknown';
  removed?: true;
}

export interface Verification {
  verdict: Verdict;
  operations: Operation[];
  residual: Residual[];
  notes: string[];
  /** Added and removed lines. */
  lines: { logic: number; mechanical: number };
}

export interface Place {
  file: string;
  line: number;
  endLine: number;
}

/** Code that is now in another file, or elsewhere in its own. */
export interface Move {
  name: string;
  from: Place;
  to: Place;
  edited: boolean;
  /** False when the move itself could change behaviour, and so is part of the logic. */
  verified: boolean;
}

export interface FunctionSide extends Place {
  /** `Class.method`. */
  name: string;
}

/** A function whose logic changed, paired across moves and renames. */
export interface ChangedFunction {
  /** In the old text; null for a new function. */
  before: FunctionSide | null;
  /** In the new text; null for a removed one. */
  after: FunctionSide | null;
}

/** Texts have `\n` line ends; null means no file. A renamed file is two entries. */
export interface ReviewFile {
  /** Absolute. */
  path: string;
  label: string;
  before: string | null;
  /** `before` with the verified mechanical part applied: what differs from `after` is what needs review. */
  base: string | null;
  after: string | null;
  /** From `base` to `after`. */
  logic: { added: number; removed: number };
  needsReview: boolean;
  functions: ChangedFunction[];
  /** Why the file could be compared only as text, or not at all. */
  fallback?: string;
  /** There is no text to show, and the texts are empty or null. */
  opaque?: true;
}

export interface Review extends Verification {
  /** What was compared, in words. */
  title: string;
  /** Those that need review come first. */
  files: ReviewFile[];
  moves: Move[];
}

/** The verdict is the worst among the commits of a range that have the tag. */
export interface TagAudit extends Omit<Verification, 'lines'> {
  commits: (Verification & { hash: string; subject: string })[];
}

export interface CommitSummary extends CommitInfo {
  /** Its message claims that it is mechanical. Only `review/revision` says whether it is. */
  tagged: boolean;
}

const text = z.string().nullable();
/** The project, if absent. */
const folder = z.string().optional();

export const reviewCalls = {
  /** Edits that are not on disk yet, as in an approval, judged against the rest of the workspace. */
  'review/edits': call(
    z.object({
      files: z.array(
        z.object({ path: z.string(), before: text, after: text, opaque: z.string().optional() }),
      ),
    }),
  ).returns<Review>(),
  /** A commit against its first parent, the ends of `A..B`, or with no `revision` the work tree against HEAD. */
  'review/revision': call(z.object({ folder, revision: z.string().optional() })).returns<Review>(),
  /** Two files as versions of one. */
  'review/files': call(z.object({ before: z.string(), after: z.string() })).returns<Review>(),
  'review/tags': call(z.object({ folder, range: z.string() })).returns<TagAudit>(),
  /** Newest first. */
  'review/commits': call(
    z.object({
      folder,
      revision: z.string().optional(),
      skip: z.int().min(0).default(0),
      limit: z.int().min(1).max(1000).default(100),
    }),
  ).returns<CommitSummary[]>(),
};
