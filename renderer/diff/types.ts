import type { ReactNode } from 'react';
import type { FileDiff } from '../../shared/protocol/approvals.ts';

/** A part that folds, below the files. */
export interface DiffSection {
  id: string;
  title: string;
  icon?: ReactNode;
  detail?: ReactNode;
  /** At the far end of the header. */
  aside?: ReactNode;
  open?: boolean;
  content: ReactNode;
}

/** What an analysis can add to a stacked diff. */
export interface DiffSlots {
  /** Replaces the count of files. */
  headline?: ReactNode;
  /** Replaces the count of lines beside the headline. */
  detail?: ReactNode;
  /** Spans the width under the headline. */
  meter?: ReactNode;
  chips?: ReactNode;
  /** Beside a file's name. */
  describeFile?: (file: FileDiff) => ReactNode;
  /** Under a file's diff. */
  renderNotes?: (file: FileDiff) => ReactNode;
  /** Files of a lower rank come first. */
  rankFile?: (file: FileDiff) => number;
  /** The files are held back for a moment, since most may be about to be hidden. */
  isArranging?: boolean;
  /** The file is folded until the user opens it. */
  isFolded?: (file: FileDiff) => boolean;
  /** The file is accounted for in `sections`, and is listed only when the user asks for the text diff. */
  isHidden?: (file: FileDiff) => boolean;
  /** The old text with what `sections` account for already applied, where that differs from it. */
  findBase?: (file: FileDiff) => string | undefined;
  sections?: readonly DiffSection[];
}

export interface LineComment {
  id: string;
  line: number;
  text: string;
}

/** What a reviewer has done to one file. */
export interface FileReview {
  amended?: string;
  /** What `findBase` gave when the reviewer last acted. The skipped hunks count from it. */
  base?: string;
  skipped: boolean;
  /** By `keyOfHunk`, which unlike an index survives an amendment elsewhere in the file. */
  skippedHunks: readonly string[];
  comments: readonly LineComment[];
}

export interface Review {
  get(this: void, path: string): FileReview;
  update(this: void, path: string, change: (review: FileReview) => Partial<FileReview>): void;
}
