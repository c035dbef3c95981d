import { z } from 'zod';
import { call } from './define.ts';

/** An error. Lines and columns count from 1, and the end is exclusive. */
export interface Diagnostic {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  message: string;
}

export interface Diagnosis {
  errors: Diagnostic[];
  /** A language server's name, or `syntax`. Absent when nothing could check the file. */
  checked_by?: string;
  /** Why an installed language server did not check it. */
  gap?: { server: string; reason: string; needs_trust?: boolean };
}

const text = z.string().nullable();

export const diagnosticCalls = {
  /** The syntax errors that each change adds, in order. */
  'diagnostics/compare': call(
    z.object({ files: z.array(z.object({ path: z.string(), before: text, after: text })) }),
  ).returns<Diagnostic[][]>(),
  /** `text` is the file as the editor has it. */
  'diagnostics/check': call(z.object({ path: z.string(), text: z.string() })).returns<Diagnosis>(),
};
