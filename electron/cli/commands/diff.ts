import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { compareBehaviour } from '../../../shared/compare-behaviour.ts';
import { LatheError } from '../../../shared/errors.ts';
import type { FunctionBehaviour } from '../../../shared/protocol/behaviour.ts';
import type { Client } from '../../../shared/protocol/index.ts';
import type { Review } from '../../../shared/protocol/review.ts';
import { paintPatch, print, printJson, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface DiffFlags {
  json?: boolean;
  html?: string;
  behaviour?: boolean;
}

async function review(client: Client, [first, second]: string[], signal: AbortSignal): Promise<Review> {
  if (first && second && [first, second].some((name) => existsSync(name)))
    return client.call('review/files', { before: first, after: second }, signal);
  const revision = second ? `${first}..${second}` : first;
  return client.call('review/revision', { revision }, signal).catch((error: unknown) => {
    if (!(error instanceof LatheError) || !(second || existsSync(first ?? ''))) throw error;
    throw new LatheError(`${error.message} \`lathe diff\` takes one commit, two commits or two files.`);
  });
}

async function showDiff(
  names: string[],
  flags: DiffFlags,
  client: Client,
  signal: AbortSignal,
): Promise<void> {
  const found = await review(client, names, signal);
  const behaviour: FunctionBehaviour[] = [];
  if (flags.behaviour) {
    const change = { review: found, files: found.files, isPast: names.length > 0 };
    for await (const result of (await compareBehaviour(client, change, signal)).results)
      behaviour.push(result);
    signal.throwIfAborted();
  }
  if (flags.html) {
    const { renderReviewPage } = await import('../../analysis/diff/html.ts');
    await writeFile(flags.html, renderReviewPage(found));
    report(`Wrote ${flags.html}`);
  }
  const { summarise, describeLooseMoves, toDiffData, writeLogicPatch } =
    await import('../../analysis/diff/summary.ts');
  if (flags.json) return printJson({ ...toDiffData(found), ...(flags.behaviour && { behaviour }) });
  print(
    flags.html ? summarise(found) : [found.title, summarise(found), ...describeLooseMoves(found)].join('\n'),
  );
  for (const file of flags.html ? [] : found.files.filter(({ needsReview }) => needsReview))
    process.stdout.write(`\n${paintPatch(writeLogicPatch(file), process.stdout)}\n`);
  if (flags.behaviour)
    print(
      `\n${behaviour.map(({ summary }) => summary).join('\n') || 'No Python, JavaScript or TypeScript function was compared.'}`,
    );
}

export function addDiff(program: Command): void {
  program
    .command('diff')
    .description('structural diff of the work tree, a commit, a range A..B or two files')
    .argument('[old]', 'a commit, a range or a file; the work tree if left out')
    .argument('[new]', 'the commit or file to compare it with')
    .option('--behaviour', 'also find inputs on which a changed function now behaves differently')
    .option('--json', 'print the result as JSON')
    .option('--html <file>', 'write a side-by-side page')
    .action((first: string | undefined, second: string | undefined, flags: DiffFlags) =>
      withProject({}, (client, signal) =>
        showDiff(
          [first, second].filter((name) => name !== undefined),
          flags,
          client,
          signal,
        ),
      ),
    );
}
