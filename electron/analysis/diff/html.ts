/** A review as one page that needs no script and no network. */
import type { Move, Place, Review, ReviewFile } from '../../../shared/protocol/review.ts';
import { plural } from '../../../shared/text.ts';
import { listRows, type Cell, type Row } from './rows.ts';
import { describeVerdict, groupResidual } from './summary.ts';

const STYLE = `
:root{color-scheme:light dark;--page:light-dark(#fff,#0f1115);--panel:light-dark(#f5f6f8,#161920);--line:light-dark(#dfe2e7,#262b35);
--text:light-dark(#1c2028,#dfe3ea);--dim:light-dark(#667085,#8a93a3);--accent:light-dark(#1f62d6,#6aa5ff);--good:light-dark(#17794a,#4cc38a);--warn:light-dark(#a86400,#e9b35f)}
*{box-sizing:border-box}body{margin:0 auto;padding:28px;max-width:1500px;background:var(--page);color:var(--text);font:14px/1.5 Inter,system-ui,sans-serif}
h1{font-size:20px;margin:2px 0 12px}h2{font-size:15px;margin:30px 0 10px}p{margin:6px 0}a{color:var(--accent);text-decoration:none}.dim{color:var(--dim)}
.bar{height:6px;border-radius:3px;background:var(--good);overflow:hidden}.bar i{display:block;height:100%;background:var(--warn)}
details{border:1px solid var(--line);border-radius:8px;margin:10px 0;overflow:hidden}summary{padding:8px 12px;background:var(--panel);cursor:pointer}
ul{list-style:none;margin:0;padding:0}li{padding:3px 0}details ul{padding:6px 12px;border-bottom:1px solid var(--line)}
.tag{border:1px solid var(--line);border-radius:5px;padding:1px 7px;margin-right:6px;color:var(--dim);font-size:12px}.logic,.unknown{color:var(--warn)}
code,table{font:12.5px/1.55 'JetBrains Mono',ui-monospace,monospace}table{width:100%;border-collapse:collapse;table-layout:fixed}
col.number{width:52px}td{vertical-align:top;padding:0 8px;white-space:pre-wrap;overflow-wrap:anywhere;tab-size:4}th{padding:0 8px;font-weight:400;color:var(--dim);text-align:right;vertical-align:top;user-select:none}
td+th{border-left:1px solid var(--line)}.removed{background:#e5484d1c}.added{background:#30a46c1c}.moved{background:#6aa5ff1c}.gap{background:var(--panel);color:var(--dim);text-align:center}
del,ins{text-decoration:none;border-radius:2px}del{background:#e5484d55}ins{background:#30a46c55}td a{float:right;font-family:Inter,system-ui,sans-serif}:target{outline:2px solid var(--accent)}`;

/** Characters that reorder text on screen are spelt out, so that the page shows what a compiler reads. */
const escape = (text: string): string =>
  text
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(
      /(?![\t\n])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu,
      (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
    );

/** One end of a move, in the file being drawn. */
interface End {
  place: Place;
  id: string;
  link: string;
}

function drawCell(cell: Cell | undefined, mark: 'del' | 'ins', ends: End[], drawn: Set<End>): string {
  if (!cell) return '<th></th><td></td>';
  const end = ends.find(({ place }) => place.line <= cell.line && cell.line <= place.endLine);
  const isFirst = end !== undefined && !drawn.has(end);
  if (end) drawn.add(end);
  const kind = end ? 'moved' : cell.changed ? { del: 'removed', ins: 'added' }[mark] : '';
  const text = cell.pieces
    .map((piece, at) => (at % 2 === 1 && !end ? `<${mark}>${escape(piece)}</${mark}>` : escape(piece)))
    .join('');
  return `<th>${cell.line}</th><td${kind && ` class="${kind}"`}${isFirst ? ` id="${end.id}">${end.link}` : '>'}${text}</td>`;
}

function drawTable(rows: Row[], left: End[] = [], right: End[] = []): string {
  const drawn = new Set<End>();
  const body = rows.map((row) =>
    row
      ? `<tr>${drawCell(row.before, 'del', left, drawn)}${drawCell(row.after, 'ins', right, drawn)}</tr>`
      : '<tr><td colspan="4" class="gap">⋯</td></tr>',
  );
  const unseen = [...left, ...right]
    .filter((end) => !drawn.has(end))
    .map(({ id }) => `<span id="${id}"></span>`);
  return `${unseen.join('')}<table><col class="number"><col><col class="number"><col>\n${body.join('\n')}</table>`;
}

const section = (heading: string, body: string, isOpen = true): string =>
  `<details${isOpen ? ' open' : ''}><summary>${heading}</summary>${body}</details>`;
const spell = ({ file, line }: Place): string => `${escape(file)}:${line}`;

function drawLogic(file: ReviewFile, review: Review): string {
  const reasons = groupResidual(review.residual.filter((entry) => entry.file === file.label)).filter(
    ({ reason }) => !/^(added|removed)$/.test(reason) && reason !== file.fallback,
  );
  const list = reasons
    .slice(0, 12)
    .map(
      ({ kind, line, reason }) =>
        `<li><span class="tag ${kind}">${kind}</span>line ${line}: ${escape(reason)}</li>`,
    );
  const names = file.functions.map(({ before, after }) =>
    before && after && before.file !== after.file
      ? `${after.name} (moved from ${before.file}, then edited)`
      : (after ?? before)?.name,
  );
  const about = file.fallback ? `compared as text: ${file.fallback}` : names.join(', ');
  const heading = `<b>${escape(file.label)}</b> <span class="dim">+${file.logic.added} −${file.logic.removed} · ${escape(about)}</span>`;
  return section(
    heading,
    (list.length > 0 ? `<ul>${list.join('')}</ul>` : '') +
      drawTable(listRows(file.base ?? '', file.after ?? '')),
  );
}

function drawMove({ name, from, to, edited, verified }: Move, at: number, { files }: Review): string {
  const [before, after] = (
    [
      [from, 'before'],
      [to, 'after'],
    ] as const
  ).map(([place, side]) => {
    const lines = files.find(({ label }) => label === place.file)?.[side]?.split('\n') ?? [];
    return `${lines.slice(place.line - 1, place.endLine).join('\n')}\n`;
  });
  const state = [edited && 'then edited', !verified && 'not verified'].filter(Boolean).join(', ');
  const heading = `<code>${escape(name)}</code> <a href="#move-${at}-from">${spell(from)}</a> → <a href="#move-${at}-to">${spell(to)}</a> <span class="logic">${state}</span>`;
  return section(
    heading,
    drawTable(listRows(before ?? '', after ?? '', edited ? 3 : 200, [from.line, to.line])),
    state !== '',
  );
}

function drawWhole(file: ReviewFile, { moves }: Review): string {
  const listEnds = (own: 'from' | 'to', other: 'from' | 'to'): End[] =>
    moves.flatMap((move, at) =>
      move[own].file === file.label
        ? {
            place: move[own],
            id: `move-${at}-${own}`,
            link: `<a href="#move-${at}-${other}">moved ${other} ${spell(move[other])}</a>`,
          }
        : [],
    );
  const [left, right] = [listEnds('from', 'to'), listEnds('to', 'from')];
  const heading = `<b>${escape(file.label)}</b> <span class="dim">${escape(file.fallback ?? (file.needsReview ? 'has logic' : 'all mechanical'))}</span>`;
  return section(
    heading,
    drawTable(listRows(file.before ?? '', file.after ?? ''), left, right),
    left.length + right.length > 0,
  );
}

export function renderReviewPage(review: Review): string {
  const { title, files, operations, moves, notes, lines, verdict } = review;
  const logic = files.filter(({ needsReview }) => needsReview);
  const share =
    verdict === 'mechanical'
      ? 0
      : Math.max(1, Math.round((100 * (lines.logic || 1)) / ((lines.logic || 1) + lines.mechanical)));
  const folded = operations.map(
    ({ kind, subject, detail, lines: count }) =>
      `<li><span class="tag">${kind}</span><code>${escape(subject)}</code> <span class="dim">${escape(detail)} · ${plural(count, 'line')}</span></li>`,
  );
  const body = [
    `<p class="dim">${escape(title)}</p><h1>${escape(describeVerdict(review))}</h1><div class="bar"><i style="width:${share}%"></i></div>`,
    ...notes.map((note) => `<p class="dim">${escape(note)}</p>`),
    logic.length > 0 &&
      `<h2>To review</h2>${operations.length > 0 ? '<p class="dim">On the left is the old text with the verified mechanical part applied.</p>' : ''}`,
    ...logic.map((file) => drawLogic(file, review)),
    folded.length > 0 && `<h2>Verified mechanical</h2><ul>${folded.join('')}</ul>`,
    moves.length > 0 && `<h2>Moves</h2>${moves.map((move, at) => drawMove(move, at, review)).join('')}`,
    operations.length + moves.length > 0 &&
      `<h2>Every changed line</h2>${files.map((file) => drawWhole(file, review)).join('')}`,
  ];
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escape(title)}</title><style>${STYLE}</style></head>
<body>${body.filter(Boolean).join('\n')}</body></html>
`;
}
