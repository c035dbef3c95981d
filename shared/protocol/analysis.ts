import { z } from 'zod';
import type { FunctionChange, HealthReport, SkippedFile } from '../health.ts';
import { call } from './define.ts';

export interface AnalysisProgress {
  message: string;
  done?: number;
  total?: number;
}

export interface IndexStatus {
  state: 'indexing' | 'ready' | 'stopped' | 'failed';
  /** Of the last run that finished. */
  files: number;
  skipped: SkippedFile[];
  progress?: AnalysisProgress;
  error?: string;
}

export interface OutlineEntry {
  name: string;
  kind: 'function' | 'method' | 'class' | 'interface' | 'enum' | 'type' | 'namespace' | 'variable' | 'field';
  /** Its parameters and type, or its bases. */
  detail: string;
  /** Of the whole definition. */
  line: number;
  endLine: number;
  nameLine: number;
  nameColumn: number;
  complexity?: number;
  children: OutlineEntry[];
}

/** A name in a file. Lines and columns count from 1, columns in UTF-16 units. */
export interface CodeLocation {
  /** Absolute. */
  path: string;
  /** Relative to the project. */
  file: string;
  line: number;
  column: number;
  /** Just after the name. */
  endColumn: number;
  /** The line, trimmed. */
  context: string;
  use: 'definition' | 'import' | 'read' | 'write' | 'call';
  /** 1 by scope and import, 0.9 or 0.6 through a receiver's type, 0.3 by the name alone. */
  confidence: number;
}

export interface ImportGraph {
  files: { path: string; file: string; language: string; lines: number }[];
  /** Between the `file`s above. A deferred import runs only inside a function, or is for types. */
  edges: { from: string; to: string; line: number; deferred: boolean }[];
  cycles: string[][];
  skipped: SkippedFile[];
}

/** `text` is what the editor holds, if that is not saved. */
const document = z.object({ path: z.string(), text: z.string().optional() });
const position = document.extend({ line: z.int().min(1), column: z.int().min(1) });
const folder = z.object({ folder: z.string().optional() });

export const analysisCalls = {
  /** The first call starts indexing, and from then on the index follows the disk. No other call needs it. */
  'analysis/status': call(z.object({})).returns<IndexStatus>(),
  'analysis/set-indexing': call(z.object({ on: z.boolean() })).returns(),
  /** Of one folder, or of every root. */
  'analysis/health': call(folder).returns<HealthReport>(),
  /** The report as one self-contained HTML page. */
  'analysis/health-page': call(folder).returns<{ name: string; html: string }>(),

  'analysis/imports': call(folder).returns<ImportGraph>(),
  /** Empty for a file in another language. */
  'analysis/outline': call(document).returns<OutlineEntry[]>(),
  'analysis/definition': call(position).returns<CodeLocation[]>(),
  /** The definition is among them. */
  'analysis/references': call(position).returns<CodeLocation[]>(),
  /** The functions that differ between two texts of each file; null is a file that does not exist. */
  'analysis/compare': call(
    z.object({
      files: z.array(
        z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
      ),
    }),
  ).returns<{ path: string; functions: FunctionChange[] }[]>(),
};

export interface AnalysisEvents {
  /** `ready` again means that files changed and have been indexed. */
  'analysis/status-changed': IndexStatus;
  /** Of a running `analysis/health` or `analysis/imports`. */
  'analysis/progress': AnalysisProgress;
}
