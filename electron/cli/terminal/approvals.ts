/** The questions that come from the host: an edit or a command, a plan, and a project's trust. */
import { describeCommandPlace } from '../../../shared/modes.ts';
import type { ApprovalRequest, FileDecision, FileDiff } from '../../../shared/protocol/approvals.ts';
import type { Params } from '../../../shared/protocol/index.ts';
import { tellBehaviour, verifyInTime } from '../judge-edits.ts';
import { describeTrustItem } from '../trust.ts';
import type { TerminalContext } from './context.ts';
import { listHunks, showDiff, summariseDiffs } from './diff.ts';
import { highlight } from './highlight.ts';
import { fold, hang, paragraph, span } from './lines.ts';
import { findLogic, type Logic } from './logic.ts';
import type { Choice } from './questions.ts';

type Decision = Params<'approvals/decide'>['decision'];

const HUNK_CHOICES: Choice<'keep' | 'skip' | 'keep-rest' | 'skip-rest'>[] = [
  { key: 'y', value: 'keep', label: 'Keep' },
  { key: 'n', value: 'skip', label: 'Skip' },
  { key: 'a', value: 'keep-rest', label: 'Keep this and all the rest' },
  { key: 'd', value: 'skip-rest', label: 'Skip this and all the rest' },
];

/** A file that is deleted, or that has no lines to show, is one part, and has no hunk. */
function listParts(files: readonly FileDiff[]): { file: FileDiff; hunk?: number }[] {
  return files.flatMap((file) => {
    const hunks = file.after === null ? [] : listHunks(file);
    return hunks.length > 0 ? hunks.map((_hunk, hunk) => ({ file, hunk })) : [{ file }];
  });
}

/** Undefined when the user backs out. */
export async function reviewHunks(
  files: readonly FileDiff[],
  { screen, questions }: TerminalContext,
  signal?: AbortSignal,
): Promise<FileDecision[] | undefined> {
  const parts = listParts(files);
  const skipped: typeof parts = [];
  for (const [index, part] of parts.entries()) {
    screen.print(showDiff(part.file, part.hunk));
    const answer = await questions.choose(`Hunk ${index + 1} of ${parts.length}`, HUNK_CHOICES, { signal });
    if (!answer) return undefined;
    if (answer === 'skip') skipped.push(part);
    if (answer === 'skip-rest') skipped.push(...parts.slice(index));
    if (answer.endsWith('-rest')) break;
  }
  return files.map((file): FileDecision => {
    const own = skipped.filter((part) => part.file === file);
    const skippedHunks = own.flatMap((part) => part.hunk ?? []);
    return { path: file.path, skippedHunks, skipped: own.length > skippedHunks.length };
  });
}

/** Prints what is asked for, and returns the question. */
function present(
  { subject, cautions, from }: ApprovalRequest,
  logic: Logic | undefined,
  { screen, show, say }: TerminalContext,
): string {
  if (subject.kind === 'question') return subject.title;
  if (from) say(`The subagent ${from} asks:`, 'dim');
  if (subject.kind === 'edits') {
    for (const file of logic?.files ?? subject.files) screen.print(showDiff(file));
    if (logic) show(logic.operations);
    if (subject.remarks?.length) say(subject.remarks.join('\n'), 'yellow');
  } else if (subject.kind === 'action') show(paragraph(subject.detail));
  else {
    if (subject.output) say(subject.output, 'dim');
    const command = highlight(subject.command, 'bash');
    show((width) => hang([span('$ ', 'bold')], width, (inner) => fold(command, inner)));
    screen.print(paragraph(`in ${subject.cwd}`, 'dim'));
  }
  if (cautions.length > 0) say(cautions.map((caution) => `! ${caution}`).join('\n'), 'yellow');
  if (subject.kind === 'edits') return `Apply? ${logic?.headline ?? summariseDiffs(subject.files)}`;
  return `${subject.kind === 'action' ? subject.title : describeCommandPlace(subject)}?`;
}

async function askQuestion(
  title: string,
  options: readonly string[],
  { questions }: TerminalContext,
  signal: AbortSignal,
): Promise<Decision> {
  const choices = [
    ...options.map((label, index) => ({ key: String(index + 1), value: label, label })),
    { key: 'o', value: '', label: 'Something else' },
  ];
  const chosen =
    options.length > 0 ? await questions.choose(title, choices, { signal, interrupts: true }) : '';
  const answer =
    chosen === '' ? await questions.askText(title, { signal, interrupts: options.length === 0 }) : chosen;
  return { verdict: answer ? 'apply' : 'reject', answer };
}

async function decide(
  request: ApprovalRequest,
  context: TerminalContext,
  signal: AbortSignal,
): Promise<Decision> {
  const { client, questions, say } = context;
  const whole = request.subject.kind === 'edits' ? request.subject.files : [];
  const review = await verifyInTime(client, whole, signal);
  const logic = findLogic(review, whole);
  const files = logic?.files ?? whole;
  const title = present(request, logic, context);
  // The question does not wait for this: its lines appear above, until the answer.
  if (review) void tellBehaviour(client, { review, files: whole }, say, signal);
  if (request.subject.kind === 'question')
    return askQuestion(title, request.subject.options, context, signal);
  const rules = request.suggestions?.map(({ tool, pattern }) => `${tool} "${pattern}"`).join(', ');
  const choices: Choice<string>[] = [
    { key: 'y', value: 'apply', label: 'Yes' },
    ...(listParts(files).length > 1 ? [{ key: 'h', value: 'hunks', label: 'Choose hunk by hunk' }] : []),
    ...(logic ? [{ key: 't', value: 'text', label: 'Show the whole text diff' }] : []),
    ...(rules ? [{ key: 'a', value: 'always', label: 'Always allow' }] : []),
    { key: 'n', value: 'reject', label: 'No' },
    { key: 'r', value: 'reason', label: 'No, and say what to do instead' },
  ];
  // In the title, which wraps: a rule must be seen whole before it is saved.
  const heading = rules ? `${title}\nAlways allow saves, for this project: ${rules}` : title;
  for (let interrupts = true; ; interrupts = false) {
    const answer = await questions.choose(heading, choices, { signal, interrupts });
    if (answer === 'apply' || answer === 'always')
      return { verdict: 'apply', alwaysAllow: answer === 'always' };
    if (answer === 'text') for (const file of whole) context.screen.print(showDiff(file));
    else if (answer === 'hunks') {
      const chosen = await reviewHunks(files, context, signal);
      if (chosen)
        return {
          verdict: 'apply',
          files: chosen.map((file) => ({ ...file, base: logic?.bases.get(file.path) })),
        };
    } else if (answer === 'reason') {
      const reason = await questions.askText('What should it do instead?', { signal });
      if (reason !== undefined) return { verdict: 'reject', reason };
    } else return { verdict: 'reject' };
  }
}

export function answerApprovals(context: TerminalContext, onError: (error: unknown) => void): void {
  const { client } = context;
  const open = new Map<string, AbortController>();
  let queue = Promise.resolve();
  async function answer(request: ApprovalRequest, signal: AbortSignal): Promise<void> {
    const decision = signal.aborted ? undefined : await decide(request, context, signal);
    if (decision && !signal.aborted) await client.call('approvals/decide', { id: request.id, decision });
  }
  client.on('approvals/requested', (request) => {
    const controller = new AbortController();
    open.set(request.id, controller);
    queue = queue.then(() => answer(request, controller.signal)).catch(onError);
  });
  client.on('approvals/settled', ({ id }) => {
    open.get(id)?.abort();
    open.delete(id);
  });
}

export async function offerPlan({ client, questions }: TerminalContext, sessionId: string): Promise<void> {
  const replied = new AbortController();
  const stopListening = client.on('sessions/changed', ({ session }) => {
    if (session.status !== 'idle') replied.abort();
  });
  const mode = await questions.choose<'ask' | 'review' | undefined>(
    'Carry out this plan?',
    [
      { key: 'y', value: 'ask', label: 'Yes, and ask first' },
      { key: 'r', value: 'review', label: 'Yes, and review after' },
      { key: 'n', value: undefined, label: 'No, keep planning' },
    ],
    { signal: replied.signal, interrupts: true },
  );
  stopListening();
  if (mode) await client.call('modes/approve-plan', { sessionId, mode });
}

/** False when nothing waits for trust. */
export async function offerTrust({ client, questions, say }: TerminalContext): Promise<boolean> {
  const { items, digest } = await client.call('trust/status', {});
  const waiting = items.filter((item) => item.state !== 'trusted');
  if (waiting.length === 0) return false;
  say('This project has settings of its own, which do nothing until you trust them.', 'yellow');
  say(items.flatMap(describeTrustItem).join('\n'));
  const isTrusted = await questions.choose(
    'Trust them?',
    [
      { key: 'n', value: false, label: 'No, go on without them' },
      { key: 'y', value: true, label: 'Yes, as they now stand' },
    ],
    { interrupts: true },
  );
  if (isTrusted) await client.call('trust/grant', { digest });
  say(isTrusted ? 'Trusted.' : 'They are ignored. /trust asks again.', 'dim');
  return true;
}
