/** Flags that several commands spell alike. */
import { InvalidArgumentError } from 'commander';

/** For a flag that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function parseWholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
  };
}
