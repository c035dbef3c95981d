/** Token counts and costs in words, the same in every face. */
import type { SessionUsage, Spending } from './protocol/sessions.ts';
import type { Usage } from './transcript.ts';

export function countPromptTokens({ inputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens;
}

export function countTokens(usage: Usage): number {
  return countPromptTokens(usage) + usage.outputTokens;
}

/** "950", "12.4k", "1.2M". */
export function formatTokens(count: number): string {
  if (count < 1000) return String(count);
  const [size, unit] = count < 999_500 ? [count / 1000, 'k'] : [count / 1e6, 'M'];
  return `${Number(size.toFixed(size < 100 ? 1 : 0))}${unit}`;
}

/** Undefined when no price is known. */
export function formatCost({ cost, unpricedTokens }: Spending): string | undefined {
  // "At least $0.0000" says nothing.
  if (cost === undefined || (unpricedTokens > 0 && cost < 0.0001)) return undefined;
  return `${unpricedTokens > 0 ? 'at least ' : ''}$${cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2)}`;
}

export function contextPercent({ context }: SessionUsage): number {
  return Math.round((100 * context.usedTokens) / context.limitTokens);
}

/** "12.4k in (80% cached), 950 out, $0.0123". */
export function describeSpending(spending: Spending): string {
  const prompt = countPromptTokens(spending);
  const cached =
    spending.cacheReadTokens > 0 ? ` (${Math.round((100 * spending.cacheReadTokens) / prompt)}% cached)` : '';
  return [
    `${formatTokens(prompt)} in${cached}`,
    `${formatTokens(spending.outputTokens)} out`,
    formatCost(spending),
  ]
    .filter(Boolean)
    .join(', ');
}
