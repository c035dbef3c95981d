import type { FileHealth, HealthReport } from '../../shared/health.ts';
import { COMPLEX, VERY_COMPLEX } from '../intel/complexity.ts';

export type Heat = 'complexity' | 'score' | 'hotspots';

interface HeatScale {
  label: string;
  /** What the coolest and the hottest colour stand for. */
  ends: [string, string];
  /** From 0 to 1. */
  measure(this: void, file: FileHealth, report: HealthReport): number;
}

export const HEAT_SCALES: Record<Heat, HeatScale> = {
  complexity: {
    label: 'Complexity',
    ends: ['simple', `${VERY_COMPLEX + COMPLEX}+`],
    measure: ({ max_complexity }) => max_complexity / (VERY_COMPLEX + COMPLEX),
  },
  score: { label: 'Score', ends: ['100', '40'], measure: ({ score }) => (100 - score) / 60 },
  hotspots: {
    label: 'Hotspots',
    ends: ['quiet', 'hot'],
    measure: ({ file }, { hotspots }) =>
      Math.sqrt((hotspots.find((each) => each.file === file)?.weight ?? 0) / (hotspots[0]?.weight || 1)),
  },
};

/** From the colour of success through that of warning to that of danger, growing stronger on the way. */
export function colourOf(heat: number): string {
  const level = Math.min(1, Math.max(0, heat));
  const [from, to, share] =
    level < 0.5 ? ['success', 'warning', level * 2] : ['warning', 'danger', level * 2 - 1];
  const hue = `color-mix(in oklch, var(--${to}) ${Math.round(share * 100)}%, var(--${from}))`;
  return `color-mix(in oklab, ${hue} ${Math.round(23 + level * 31)}%, var(--bg))`;
}
