import type { HealthReport } from '../../../shared/health.ts';
import { spellCycle } from '../../../shared/text.ts';

export interface Section {
  title: string;
  explanation: string;
  columns: string[];
  rows: (string | number)[][];
}

/** The report's tables other than its issues, whatever they are rendered as. Empty ones are left out. */
export function listSections({
  hotspots,
  duplicates,
  cycles,
  reorganisation,
  skipped,
}: HealthReport): Section[] {
  const sections: Section[] = [
    {
      title: 'Hotspots',
      explanation: 'Complex files that change often, where a clean-up repays most.',
      columns: ['File', 'Commits', 'Complexity', 'Weight'],
      rows: hotspots.map(({ file, commits, complexity, weight }) => [file, commits, complexity, weight]),
    },
    {
      title: 'Duplicates',
      explanation: 'Functions that differ only in their names and those of their variables.',
      columns: ['Functions', 'Lines'],
      rows: duplicates.map(({ lines, functions }) => [
        functions.map(({ name, file, line }) => `${name} (${file}:${line})`).join('\n'),
        lines,
      ]),
    },
    {
      title: 'Import cycles',
      explanation: 'Each file imports the next as it loads.',
      columns: ['Cycle'],
      rows: cycles.map((cycle) => [spellCycle(cycle)]),
    },
    {
      title: 'Reorganisation',
      explanation: 'Definitions that could have a file of their own.',
      columns: ['From', 'Move', 'To'],
      rows: reorganisation.map(({ file, symbols, target }) => [file, symbols.join(', '), target]),
    },
    {
      title: 'Skipped',
      explanation: 'These were not reviewed, and are in none of the counts.',
      columns: ['File', 'Reason'],
      rows: skipped.map(({ file, reason }) => [file, reason]),
    },
  ];
  return sections.filter(({ rows }) => rows.length > 0);
}
