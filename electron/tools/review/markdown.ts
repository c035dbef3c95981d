import type { HealthReport } from '../../../shared/health.ts';
import { abbreviate } from '../../../shared/text.ts';
import { listSections, type Section } from './sections.ts';
import { describeScore } from './text.ts';

const MAX_ROWS = { issues: 25, others: 10 };
const MAX_CELL_LENGTH = 300;

/** An underscore inside a word is no emphasis, so only the others need their backslash. */
const escapeMarkdown = (text: string | number): string =>
  abbreviate(String(text).replaceAll('\n', '; '), MAX_CELL_LENGTH).replace(
    /[\\`*[\]<>|&]|(?<![a-z\d])_|_(?![a-z\d])/gi,
    '\\$&',
  );

export function renderTable({ title, explanation, columns, rows }: Section, limit: number): string {
  const lines = [
    columns,
    columns.map(() => '---'),
    ...rows.slice(0, limit).map((row) => row.map(escapeMarkdown)),
  ];
  const more = rows.length > limit ? `\n\nAnd ${rows.length - limit} more.` : '';
  return `## ${title}\n\n${explanation}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}${more}`;
}

export function renderMarkdown(title: string, report: HealthReport): string {
  const issues: Section = {
    title: 'Issues',
    explanation: 'The worst come first.',
    columns: ['Severity', 'Where', 'Issue', 'Advice'],
    rows: report.issues.map(({ severity, file, line, message, advice }) => [
      severity,
      `${file}:${line}`,
      message,
      advice,
    ]),
  };
  return [
    `# Health of ${escapeMarkdown(title)}`,
    describeScore(report),
    ...(issues.rows.length > 0 ? [renderTable(issues, MAX_ROWS.issues)] : []),
    ...listSections(report).map((section) => renderTable(section, MAX_ROWS.others)),
  ].join('\n\n');
}
