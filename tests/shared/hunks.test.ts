import fc from 'fast-check';
import { expect, it } from 'vitest';
import { computeHunks, skipHunks } from '../../shared/hunks.ts';

it('gives the old text back when every hunk is skipped', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\n'), maxLength: 30 });
  const property = fc.property(text, text, (before, after) => {
    expect(skipHunks(before, after, [...computeHunks(before, after).keys()])).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('makes one hunk of a rewrite that is too large to align', () => {
  const file = (prefix) =>
    `top\n${Array.from({ length: 3000 }, (_, line) => `${prefix}${line}\n`).join('')}end\n`;
  expect(computeHunks(file('a'), file('b'))).toEqual([
    { oldStart: 2, oldCount: 3000, newStart: 2, newCount: 3000 },
  ]);
});

it('does not cut one edit in two at a new blank line', () => {
  const before = '  return on\n\n\ndef load():\n';
  const after = '  if unset:\n    return False\n\n  return on or forced\n\n\ndef read():\n';
  expect(computeHunks(before, after)).toHaveLength(2);
  expect(skipHunks(before, after, [0])).toBe('  return on\n\n\ndef read():\n');
});
