/** The rows under the transcript: what is under way, the composer or a question, and the status line. */
import { MODE_LABELS, type Mode } from '../../../shared/modes.ts';
import { contextPercent, formatCost } from '../../../shared/usage.ts';
import type { ChatState } from './chat.ts';
import type { Composer } from './composer.ts';
import { measure, span, spread, type Line, type Style } from './lines.ts';
import { renderMarkdown } from './markdown.ts';
import type { Questions } from './questions.ts';
import type { View } from './screen.ts';
import { viewRunningCall } from './transcript.ts';

export interface Status {
  model: string;
  /** How many background commands are running. */
  jobs: number;
  /** Stands in for the mode, until the next key. */
  hint?: string;
}

export const SPINNER_MS = 100;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const MODE_STYLES: Record<Mode, Style> = { ask: 'blue', review: 'green', plan: 'magenta', yolo: 'yellow' };
const DRAFT_LINES = 100;
const MAX_COMPOSER_ROWS = 10;

let lastDraft: { text: string; width: number; lines: Line[] } | undefined;

/** The spinner and each key redraw the rows, and should not parse the draft again. */
function viewDraft(whole: string, width: number): Line[] {
  if (whole.trim() === '') return [];
  // Only the end of a long block can be seen. Its first two lines say what kind it is.
  const text = whole
    .split('\n')
    .filter((_line, at, all) => at < 2 || at >= all.length - DRAFT_LINES)
    .join('\n');
  if (lastDraft?.text !== text || lastDraft.width !== width)
    lastDraft = { text, width, lines: [[], ...renderMarkdown(text, width)] };
  return lastDraft.lines;
}

function viewWork({ activity, unsettled, startedAt, isThinking }: ChatState, width: number): Line[] {
  if (!startedAt) return [];
  const elapsed = Date.now() - startedAt;
  const mark = span(`${SPINNER.charAt(Math.floor(elapsed / SPINNER_MS) % SPINNER.length)} `, 'blue');
  const doing = activity.status === 'waiting' ? 'Waiting for you' : isThinking ? 'Thinking' : 'Working';
  return [
    ...viewDraft(unsettled, width),
    [],
    ...activity.calls.flatMap((call) => viewRunningCall(call, span('· ', 'blue'), width)),
    [
      mark,
      activity.note ? span(activity.note, 'yellow') : span(doing),
      span(` ${Math.floor(elapsed / 1000)}s · Esc stops`, 'dim'),
    ],
    ...activity.queued.map((text) => [span('↳ next: ', 'blue'), span(text.slice(0, width), 'dim')]),
  ];
}

function viewStatus({ mode, usage }: ChatState, { model, jobs, hint }: Status, width: number): Line {
  const name = hint ? span(hint, 'yellow') : span(MODE_LABELS[mode].name, MODE_STYLES[mode]);
  const facts = [
    usage && `context ${contextPercent(usage)}%`,
    jobs > 0 && `${jobs} in the background`,
    model,
    usage && formatCost(usage.session),
  ].filter(Boolean);
  const viewFacts = (): Line => [span(facts.join(' · '), 'dim')];
  while (facts.length > 0 && measure([name, ...viewFacts()]) + 2 > width) facts.pop();
  const withKey = [name, span(' (Shift+Tab)', 'dim')];
  const hasRoom = !hint && measure([...withKey, ...viewFacts()]) + 2 <= width;
  return spread(hasRoom ? withKey : [name], viewFacts(), width);
}

export function viewLiveRows(
  {
    state,
    status,
    composer,
    questions,
  }: { state: ChatState; status: Status; composer: Composer; questions: Questions },
  width: number,
  height: number,
): View {
  const rule = [span('─'.repeat(width), 'dim')];
  const question = questions.current();
  const placeholder = state.startedAt ? 'Type to steer' : 'Message, @ for files, / for commands';
  const input =
    question?.view(width, height - 2) ??
    composer.view(width, Math.max(1, Math.min(MAX_COMPOSER_ROWS, height - 5)), placeholder);
  const completions = question ? [] : composer.viewCompletions(width, height - input.lines.length - 3);
  const below = [rule, ...(completions.length > 0 ? completions : [viewStatus(state, status, width)])];
  const work = question && state.activity.status === 'waiting' ? [[]] : [...viewWork(state, width), []];
  const room = Math.max(0, height - input.lines.length - below.length - 1);
  const above = [...work.slice(Math.max(0, work.length - room)), rule];
  return {
    lines: [...above, ...input.lines, ...below],
    cursor: input.cursor && { ...input.cursor, row: input.cursor.row + above.length },
  };
}
