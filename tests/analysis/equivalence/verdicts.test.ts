import { describe, expect, test } from 'vitest';
import { CASES } from './cases.ts';
import { review } from './support.ts';

describe.each(Object.entries(CASES))('%s', (_language, cases) => {
  test.each(cases.filter(({ mechanical }) => mechanical))('mechanical: $name', async ({ before, after }) => {
    const { verdict, residual, operations, lines } = await review(before, after);
    expect(residual, residual.map(({ reason }) => reason).join('; ')).toEqual([]);
    expect(verdict).toBe('mechanical');
    expect(operations).not.toEqual([]);
    expect(lines.logic).toBe(0);
  });

  test.each(cases.filter(({ mechanical }) => !mechanical))(
    'not mechanical: $name',
    async ({ before, after }) => {
      const { verdict, residual, files } = await review(before, after);
      expect(verdict).not.toBe('mechanical');
      expect(residual).not.toEqual([]);
      expect(files.some(({ needsReview }) => needsReview)).toBe(true);
    },
  );
});
