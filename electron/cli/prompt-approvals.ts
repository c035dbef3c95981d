/** Answers approvals at a plain terminal prompt. */
import { createInterface } from 'node:readline/promises';
import { isatty } from 'node:tty';
import { describeError } from '../../shared/errors.ts';
import { describeCommandPlace } from '../../shared/modes.ts';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import type { Client } from '../../shared/protocol/index.ts';
import { writePatch } from '../safety/gate/review.ts';
import { paint, report, type Style } from './output.ts';

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', ' ': 'dim' };

function show({ subject, cautions, from }: ApprovalRequest): void {
  if (from) report(`The subagent ${from} asks:`);
  if (subject.kind === 'edits') {
    for (const line of subject.files.map(writePatch).join('\n\n').split('\n'))
      report(line, LINE_STYLES[line.charAt(0)] ?? 'bold');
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

const YES = /^\s*y(es)?\s*$/i;

/** The end of input is a refusal. */
async function readAnswer(question: string, signal: AbortSignal, refusal = 'n'): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    return await terminal.question(paint('cyan', question), { signal }).catch(() => refusal);
  } finally {
    terminal.close();
  }
}

/** False when there is no terminal to ask in. */
export async function askYes(question: string, signal: AbortSignal): Promise<boolean> {
  return isatty(0) && isatty(2) && YES.test(await readAnswer(`${question} y or n: `, signal));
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
