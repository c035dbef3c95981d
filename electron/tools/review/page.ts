/** The health report as one page that loads nothing and runs no script. */
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { hierarchy, treemap, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { FileHealth, HealthReport, Issue } from '../../../shared/health.ts';
import { escapeHtml, abbreviate, plural } from '../../../shared/text.ts';
import { gradeOf } from '../../analysis/metrics/issues.ts';
import { installPath } from '../../config/install.ts';
import { listSections, type Section } from './sections.ts';
import { mergeIssues } from './text.ts';

const ROWS = { open: 15, most: 1000 };
const MAP = { width: 1072, height: 440, files: 1500, heading: 18, characterWidth: 6.7 };

interface Tile {
  name: string;
  file?: FileHealth;
  children?: Tile[];
}

function groupByFolder(files: FileHealth[]): Tile {
  const folders = new Map<string, Tile[]>();
  for (const file of files.toSorted((a, b) => b.lines - a.lines).slice(0, MAP.files)) {
    const { dir, base: name } = path.posix.parse(file.file);
    if (!folders.get(dir)?.push({ name, file })) folders.set(dir, [{ name, file }]);
  }
  return {
    name: '',
    children: [...folders].map(([name, children]) => ({ name: `${name || '.'}/`, children })),
  };
}

const hasHeading = ({ depth, x0, x1, y0, y1 }: HierarchyRectangularNode<Tile>): boolean =>
  depth === 1 && x1 - x0 > 70 && y1 - y0 > 50;

function renderTile(node: HierarchyRectangularNode<Tile>): string {
  const { x0, y0, x1, y1, data } = node;
  const room = Math.floor((x1 - x0 - 8) / MAP.characterWidth);
  const label = (text: string): string => `<text x="${x0 + 4}" y="${y0 + 14}">${escapeHtml(text)}</text>`;
  if (!data.file)
    return hasHeading(node)
      ? label(data.name.length > room ? `…${data.name.slice(1 - room)}` : data.name)
      : '';
  const { file, lines, score, issues } = data.file;
  const title = `${file}\nscore ${score}, ${plural(lines, 'line')}, ${plural(issues, 'issue')}`;
  const box = `<rect x="${x0}" y="${y0}" width="${x1 - x0}" height="${y1 - y0}" rx="2"/>`;
  return `<g class="${gradeOf(score)}"><title>${escapeHtml(title)}</title>${box}${room > 5 && y1 - y0 > 19 ? label(abbreviate(data.name, room)) : ''}</g>`;
}

function renderMap(files: FileHealth[]): string {
  if (files.length === 0) return '';
  const root = hierarchy(groupByFolder(files))
    .sum(({ file }) => file?.lines ?? 0)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layout = treemap<Tile>()
    .size([MAP.width, MAP.height])
    .round(true)
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth === 0 ? 6 : 1))
    .paddingTop((node) => (hasHeading(node) ? MAP.heading : node.depth === 0 ? 6 : 1));
  const legend = ['A', 'B', 'C', 'D'].map((grade) => `<span class="tag ${grade}">${grade}</span>`).join(' ');
  const which = files.length > MAP.files ? `The ${plural(MAP.files, 'longest file')}` : 'Each file';
  return `<h2>Map</h2><p>${which} by its length, coloured by its own grade: ${legend}</p>
<svg class="map" viewBox="0 0 ${MAP.width} ${MAP.height}" role="img" aria-label="Files by length and grade">${layout(root).descendants().map(renderTile).join('')}</svg>`;
}

/** `head` and `rows` are markup already. */
function renderTable(
  { title, explanation }: Pick<Section, 'title' | 'explanation'>,
  head: string,
  rows: string[],
): string {
  const table = (some: string[]): string =>
    `<table class="${title.toLowerCase()}"><tr>${head}</tr>\n${some.join('\n')}</table>`;
  const rest = rows.slice(ROWS.open, ROWS.most);
  const cut =
    rows.length > ROWS.most
      ? `, of ${rows.length - ROWS.open}; <code>lathe review --json</code> has them all`
      : '';
  const folded =
    rest.length > 0 ? `<details><summary>${rest.length} more${cut}</summary>${table(rest)}</details>` : '';
  return `<h2>${title} <small>${rows.length}</small></h2><p>${explanation}</p>${table(rows.slice(0, ROWS.open))}${folded}`;
}

function renderSection(section: Section): string {
  const styleOf = (cell: unknown): string => (typeof cell === 'number' ? 'number' : 'code');
  const head = section.columns.map(
    (name, index) =>
      `<th${typeof section.rows[0]?.[index] === 'number' ? ' class="number"' : ''}>${name}</th>`,
  );
  const rows = section.rows.map(
    (row) =>
      `<tr>${row.map((cell) => `<td class="${styleOf(cell)}">${escapeHtml(cell)}</td>`).join('')}</tr>`,
  );
  return renderTable(section, head.join(''), rows);
}

function renderIssues(issues: Issue[]): string {
  const rows = mergeIssues(issues)
    .filter(({ kind }) => kind !== 'duplicate' && kind !== 'import-cycle')
    .map(
      ({ severity, message, advice, file, line }) =>
        `<tr><td><span class="tag ${severity}">${severity}</span></td><td>${escapeHtml(message)}<small>${escapeHtml(advice)}</small></td><td class="code">${escapeHtml(file)}:${line}</td></tr>`,
    );
  const section = {
    title: 'Issues',
    explanation: 'One row for each function or file, the worst first. A note does not count in the score.',
  };
  return rows.length > 0 ? renderTable(section, '<th>Severity</th><th>Issue</th><th>Where</th>', rows) : '';
}

function renderHeader(
  title: string,
  { score, grade, files, functions, lines, high, medium, low, skipped }: HealthReport,
): string {
  const figures = Object.entries({
    files,
    functions,
    lines,
    high,
    medium,
    low,
    ...(skipped.length > 0 && { skipped: skipped.length }),
  }).map(
    ([name, value]) =>
      `<div class="${value > 0 ? name : ''}"><dd>${value.toLocaleString('en-US')}</dd><dt>${name}</dt></div>`,
  );
  return `<header><svg class="ring ${grade ?? ''}" viewBox="0 0 100 100" role="img" aria-label="Score ${score ?? 'unknown'}">
<circle cx="50" cy="50" r="44"/><circle cx="50" cy="50" r="44" pathLength="100" stroke-dasharray="${score ?? 0} 100" transform="rotate(-90 50 50)"/>
<text x="50" y="55">${score ?? '–'}</text><text x="50" y="70">${grade ? `grade ${grade}` : 'no source'}</text></svg>
<div><p>Code health</p><h1>${escapeHtml(title)}</h1><dl>${figures.join('')}</dl></div></header>`;
}

export function renderPage(title: string, report: HealthReport): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Health of ${escapeHtml(title)}</title>
<style>${readFileSync(installPath('resources', 'reports', 'health.css'), 'utf8')}</style>
</head>
<body>
${renderHeader(title, report)}
${renderMap(report.file_details)}
${renderIssues(report.issues)}
${listSections(report).map(renderSection).join('\n')}
<footer>Made by Lathe. Score = 100 − 10 × (8 × high + 3 × (medium + low)) ÷ functions.</footer>
</body>
</html>
`;
}
