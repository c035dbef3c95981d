/** How each kind of message looks. */
import { writeChecklist } from '../../../shared/checklist.ts';
import type { RunningCall } from '../../../shared/protocol/sessions.ts';
import {
  describeStep,
  type NoticeMessage,
  type ToolMessage,
  type ToolRow,
  type ToolStatus,
} from '../../../shared/transcript.ts';
import { blank, hang, measure, span, truncate, wrap, type Block, type Line, type Span } from './lines.ts';
import { renderMarkdown } from './markdown.ts';

const MARKS: Record<ToolStatus, Span> = {
  ok: span('✓ ', 'green'),
  error: span('✗ ', 'red'),
  rejected: span('✗ ', 'yellow'),
  denied: span('✗ ', 'red'),
  planned: span('○ ', 'blue'),
  cancelled: span('- ', 'dim'),
};
const NOTICE_STYLES = { info: 'dim', warning: 'yellow', error: 'red' } as const;
const OUTPUT_LINES = 4;
const MAX_SUBJECT_LENGTH = 1000;
const MIN_SUBJECT_WIDTH = 12;

/** The subject gives way first, so that the outcome stays in sight. */
function viewRow(mark: Span, { verb, subject, outcome, confinement }: ToolRow, width: number): Line {
  const start = [mark, span(`${verb} `, 'bold')];
  const end = [
    span(outcome ? ` · ${outcome}` : '', 'dim'),
    span(confinement ? ` · ${confinement}` : '', confinement === 'sandboxed' ? 'dim' : 'yellow'),
  ];
  const room = Math.max(MIN_SUBJECT_WIDTH, width - measure(start) - measure(end));
  return truncate([...start, ...truncate([span(subject.slice(0, MAX_SUBJECT_LENGTH))], room), ...end], width);
}

function viewOutput(text: string, width: number): Line[] {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.slice(-OUTPUT_LINES).map((line) => truncate([span('  │ ', 'dim'), span(line, 'dim')], width));
}

export function viewRunningCall({ row, progress = '' }: RunningCall, mark: Span, width: number): Line[] {
  return [viewRow(mark, row, width), ...viewOutput(progress, width)];
}

export function showToolResult({ status, row, text, checklist = [], steps = [] }: ToolMessage): Block {
  const outcome = row.outcome ?? (status === 'ok' || status === 'error' ? undefined : status);
  // A command's result has Lathe's remarks to the model in brackets, which the row already sums up.
  const output = row.confinement ? text.replace(/^\[(exit|stderr|Background|It )[^\n]*\]$/gm, '') : '';
  const reason = !row.confinement && ['error', 'denied'].includes(status) ? (text.split('\n')[0] ?? '') : '';
  return (width) => [
    viewRow(MARKS[status], { ...row, outcome }, width),
    ...viewOutput(output || steps.map(describeStep).join('\n'), width),
    ...writeChecklist(checklist).flatMap((line, index) =>
      hang([blank(2)], width, (inner) =>
        wrap([span(line, checklist[index]?.status === 'in_progress' ? 'blue' : 'dim')], inner),
      ),
    ),
    ...(reason ? hang([blank(2)], width, (inner) => wrap([span(reason, 'dim')], inner).slice(0, 3)) : []),
  ];
}

export function showUserText(text: string): Block {
  const bar = [span('▌ ', 'blue')];
  return (width) => hang(bar, width, (inner) => wrap([span(text, 'bold')], inner), bar);
}

export function showNotice({ level, text, compaction }: Omit<NoticeMessage, 'role'>): Block {
  const bar = [span('│ ', 'dim')];
  return (width) => [
    ...wrap([span(text, NOTICE_STYLES[level])], width),
    ...(compaction?.summary
      ? hang(bar, width, (inner) => renderMarkdown(compaction.summary, inner), bar)
      : []),
  ];
}
