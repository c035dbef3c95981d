import { z } from 'zod';
import type { ChangeScan, ScanReport } from '../security.ts';
import { call } from './define.ts';

export const securityCalls = {
  /** With `since`, only the findings that the work tree has and that revision does not. */
  'security/scan': call(
    z.object({
      path: z.string().optional(),
      since: z.string().optional(),
      confidence: z.number().min(0).max(1).optional(),
    }),
  ).returns<ScanReport>(),
  'security/review': call(
    z.object({
      files: z.array(
        z.object({ path: z.string(), before: z.string().nullable(), after: z.string().nullable() }),
      ),
    }),
  ).returns<ChangeScan>(),
};
