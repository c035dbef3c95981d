/** Answers approvals at a plain terminal prompt. */
import { describeError } from '../../shared/errors.ts';
import { describeCommandPlace } from '../../shared/modes.ts';
import type { ApprovalRequest, FileDiff } from '../../shared/protocol/approvals.ts';
import type { Client } from '../../shared/protocol/index.ts';
import { waitAtMost } from '../../shared/waiting.ts';
import { writePatch } from '../safety/gate/review.ts';
import { readAnswer, YES } from './ask.ts';
import { describeLines, PATIENCE_MS, tellBehaviour, verifyInTime } from './judge-edits.ts';
import { paintPatch, report } from './output.ts';

function show({ subject, cautions, from }: ApprovalRequest): void {
  if (from) report(`The subagent ${from} asks:`);
  if (subject.kind === 'edits') {
    process.stderr.write(`${subject.files.map((file) => paintPatch(writePatch(file))).join('\n\n')}\n`);
    for (const remark of subject.remarks ?? []) report(remark, 'yellow');
  } else if (subject.kind === 'command') {
    if (subject.output) report(subject.output);
    report(`${describeCommandPlace(subject)}, in ${subject.cwd}`);
    report(`$ ${subject.command}`, 'bold');
  } else {
    report(`${subject.title}\n${subject.detail}`, 'bold');
  }
  for (const caution of cautions) report(caution, 'yellow');
}

/** A plain prompt cannot be written above, so it waits a while for the analyses. */
async function judge(client: Client, files: FileDiff[], stopped: AbortSignal): Promise<void> {
  const patience = new AbortController();
  const signal = AbortSignal.any([stopped, patience.signal]);
  const review = await verifyInTime(client, files, signal);
  if (review?.lines.mechanical) {
    for (const { kind, subject, detail } of review.operations)
      report(`✓ ${kind} ${subject} · ${detail}`, 'green');
    report(describeLines(review), 'bold');
  }
  const told = review && tellBehaviour(client, { review, files }, report, signal).then(() => true);
  if (told && !(await waitAtMost(told, PATIENCE_MS, signal).catch(() => true)))
    report('The behaviour of the other functions was not compared in time.');
  patience.abort();
}

async function ask(client: Client, request: ApprovalRequest, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  show(request);
  if (request.subject.kind === 'question') {
    const { options } = request.subject;
    const typed = await readAnswer(
      options.length > 0 ? 'A number, or your own answer: ' : 'Answer: ',
      signal,
      '',
    );
    const decision = { verdict: 'apply', answer: options[Number(typed) - 1] ?? typed } as const;
    return signal.aborted ? undefined : client.call('approvals/decide', { id: request.id, decision });
  }
  if (request.subject.kind === 'edits') await judge(client, request.subject.files, signal);
  const rules = request.suggestions?.map(({ tool, pattern }) => `${tool} "${pattern}"`).join(', ');
  if (rules) report(`a always allows, in this project: ${rules}`);
  const answer = await readAnswer(`Apply? y, n, ${rules ? 'a, ' : ''}or a reason to reject: `, signal);
  if (signal.aborted) return;
  const alwaysAllow = Boolean(rules) && /^\s*a(lways)?\s*$/i.test(answer);
  const verdict = alwaysAllow || YES.test(answer) ? 'apply' : 'reject';
  const reason = verdict === 'apply' || /^\s*(n|no)?\s*$/i.test(answer) ? undefined : answer;
  await client.call('approvals/decide', { id: request.id, decision: { verdict, reason, alwaysAllow } });
}

export function promptForApprovals(client: Client, signal: AbortSignal): void {
  let queue = Promise.resolve();
  client.on('approvals/requested', (request) => {
    queue = queue
      .then(() => ask(client, request, signal))
      .catch((error: unknown) => report(describeError(error), 'red'));
  });
}
