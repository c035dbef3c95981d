import type { Tone } from '../ui/index.ts';

/** McCabe's limit for one function, and twice that. */
export const COMPLEX = 10;
export const VERY_COMPLEX = 20;

export function toneOfComplexity(complexity: number): Tone | undefined {
  if (complexity <= COMPLEX) return undefined;
  return complexity > VERY_COMPLEX ? 'danger' : 'warning';
}
