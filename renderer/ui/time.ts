const UNITS = [
  ['y', 365 * 86_400_000],
  ['mo', 30.5 * 86_400_000],
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
] as const;

/** "5 min ago". */
export function describeAge(time: number): string {
  const age = Date.now() - time;
  const unit = UNITS.find(([, length]) => age >= length);
  return unit ? `${Math.floor(age / unit[1])} ${unit[0]} ago` : 'just now';
}
