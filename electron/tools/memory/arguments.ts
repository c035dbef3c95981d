/** The arguments that the memory tools share. */
import { z } from 'zod';

export const scope = z.enum(['project', 'user']);
export const ownScope = scope.default('project').describe('user: for every project');
export const tags = z
  .union([z.string(), z.array(z.string())])
  .default('')
  .describe('Apart by commas');
export const name = z.string().trim().min(1).max(500);
export const limit = (fallback: number): z.ZodType<number> => z.int().min(1).default(fallback);

export function toSlug(title: string): string {
  return (
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, '-')
      .replace(/^-|-$/g, '') || title
  );
}

export function keepFilled(details: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(details).flatMap(([key, text]) => (text ? [[key, text]] : [])));
}
