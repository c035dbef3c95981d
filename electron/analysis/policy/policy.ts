// The format of a project's .lathe/policy.json.
import { z } from 'zod';

export const POLICY_FILE = '.lathe/policy.json';

const ban = z.preprocess(
  (value) => (typeof value === 'string' ? { name: value } : value),
  z.strictObject({
    name: z.string().trim().min(1),
    message: z.string().optional(),
    /** Globs of the paths where it is allowed. */
    except: z.array(z.string()).default([]),
  }),
);
const limit = z.int().min(0).optional();

export const policySchema = z.strictObject({
  $schema: z.string().optional(),
  banned_calls: z.array(ban).default([]),
  banned_imports: z.array(ban).default([]),
  limits: z
    .strictObject({ complexity: limit, function_lines: limit, parameters: limit, file_lines: limit })
    .default({}),
});
export type Policy = z.output<typeof policySchema>;

export const hasRules = ({ banned_calls, banned_imports, limits }: Policy): boolean =>
  banned_calls.length + banned_imports.length + Object.keys(limits).length > 0;

export const POLICY_RULES = [
  'banned_calls',
  'banned_imports',
  'complexity',
  'function_lines',
  'parameters',
  'file_lines',
] as const;
export type PolicyRule = (typeof POLICY_RULES)[number];

/** For a project that has no policy. */
export const DEFAULT_POLICY: Policy = policySchema.parse({
  banned_calls: ['eval', 'exec', 'os.system'],
  limits: { complexity: 10, function_lines: 30, parameters: 5, file_lines: 400 },
});
