/** Answers approvals at a plain terminal prompt. */
import { createInterface } from 'node:readline/promises';
import { describeError } from '../../shared/errors.ts';
import type { ApprovalRequest } from '../../shared/protocol/approvals.ts';
import type { Client } from '../../shared/protocol/index.ts';
import { writePatch } from '../safety/gate/review.ts';
import { paint, report, type Style } from './output.ts';

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', ' ': 'dim' };

function show({ subject, cautions }: ApprovalRequest): void {
  if (subject.kind === 'edits') {
    for (const line of subject.files.map(writePatch).join('\n\n').split('\n'))
      report(line, LINE_STYLES[line.charAt(0)] ?? 'bold');
  } else if (subject.kind === 'command') {
    report(`In ${subject.cwd}`);
    report(`$ ${subject.command}`, 'bold');
  } else {
    report(`${subject.title}\n${subject.detail}`, 'bold');
  }
  for (const caution of cautions) report(caution, 'yellow');
}

async function ask(client: Client, request: ApprovalRequest, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  show(request);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  try {
    // The end of input is a refusal.
    const answer = await terminal
      .question(paint('cyan', 'Apply? y, n, or a reason to reject: '), { signal })
      .catch(() => 'n');
    if (signal.aborted) return;
    const verdict = /^\s*y(es)?\s*$/i.test(answer) ? 'apply' : 'reject';
    const reason = /^\s*(y|yes|n|no)?\s*$/i.test(answer) ? undefined : answer;
    await client.call('approvals/decide', { id: request.id, decision: { verdict, reason } });
  } finally {
    terminal.close();
  }
}

export function promptForApprovals(client: Client, signal: AbortSignal): void {
  let queue = Promise.resolve();
  client.on('approvals/requested', (request) => {
    queue = queue
      .then(() => ask(client, request, signal))
      .catch((error: unknown) => report(describeError(error), 'red'));
  });
}
