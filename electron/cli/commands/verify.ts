import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import type { Review } from '../../../shared/protocol/review.ts';
import { paint, print, printJson, report, type Style } from '../output.ts';
import { withProject, type SettingFlags } from '../with-project.ts';

interface OutputFlags {
  json?: boolean;
  html?: string;
}

const LINE_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', ' ': 'dim' };

const loadSummary = (): Promise<typeof import('../../analysis/diff/summary.ts')> =>
  import('../../analysis/diff/summary.ts');

async function printDiff(review: Review): Promise<void> {
  const { summarise, describeLooseMoves, writeLogicPatch } = await loadSummary();
  print([review.title, summarise(review), ...describeLooseMoves(review)].join('\n'));
  for (const file of review.files.filter(({ needsReview }) => needsReview)) {
    const lines = writeLogicPatch(file)
      .split('\n')
      .map((line, at) => paint((at > 0 && LINE_STYLES[line.charAt(0)]) || 'bold', line, process.stdout));
    process.stdout.write(`\n${lines.join('\n')}\n`);
  }
}

async function showDiff(
  first: string | undefined,
  second: string | undefined,
  { json, html }: OutputFlags,
): Promise<void> {
  const review = await withProject({}, (client, signal) =>
    first && second
      ? client.call('review/files', { before: first, after: second }, signal)
      : client.call('review/revision', { revision: first }, signal),
  );
  if (html) {
    const { renderReviewPage } = await import('../../analysis/diff/html.ts');
    await writeFile(html, renderReviewPage(review));
    report(`Wrote ${html}.`);
  }
  const { summarise, toDiffData } = await loadSummary();
  if (json) printJson(toDiffData(review));
  else if (html) print(summarise(review));
  else await printDiff(review);
}

function verify(revision: string | undefined, { json }: OutputFlags): Promise<void> {
  return withProject({}, async (client, signal) => {
    const result = revision?.includes('..')
      ? await client.call('review/tags', { range: revision }, signal)
      : await client.call('review/revision', { revision }, signal);
    const { summarise, describeAudit, toVerification } = await loadSummary();
    if (json) printJson('commits' in result ? result : toVerification(result));
    else print('commits' in result ? describeAudit(result) : summarise(result));
    process.exitCode = result.verdict === 'mechanical' ? 0 : 1;
  });
}

function split({ message, json, ...flags }: SettingFlags & OutputFlags & { message: string }): Promise<void> {
  return withProject(flags, async (client, signal) => {
    const { success, result, metadata } = await client.call(
      'tools/call',
      { name: 'commit_two_phase', input: { message } },
      signal,
    );
    if (!success) throw new LatheError(metadata.errors.join('\n') || 'Nothing was committed.');
    if (json) return printJson(result);
    const { length } = (result as { commits: string[] }).commits;
    const commits = await client.call('review/commits', { limit: length }, signal);
    for (const { hash, subject } of commits.reverse()) print(`${hash.slice(0, 7)} ${subject}`);
  });
}

export function addVerify(program: Command): void {
  program
    .command('diff')
    .description('structural diff of the work tree, a commit, a range A..B or two files')
    .argument('[revision or file]')
    .argument('[file]')
    .option('--json', 'print the result as JSON')
    .option('--html <file>', 'write a side-by-side page')
    .action((first: string | undefined, second: string | undefined, _options: unknown, command: Command) =>
      showDiff(first, second, command.optsWithGlobals<OutputFlags>()),
    );

  program
    .command('verify')
    .description(
      'exit 0 only if the work tree or a commit is mechanical; for A..B, if every tagged commit is',
    )
    .argument('[revision]', 'a commit or a range; the work tree if left out')
    .option('--json', 'print the result as JSON')
    .action((revision: string | undefined, _options: unknown, command: Command) =>
      verify(revision, command.optsWithGlobals<OutputFlags>()),
    );

  program
    .command('split')
    .description("commit the work tree's changes in two phases: the verified mechanical part, then the rest")
    .requiredOption('-m, --message <message>', 'what the change is for')
    .option('--yolo', 'skip the preview')
    .option('--json', 'print the result as JSON')
    .action((_options: unknown, command: Command) => split(command.optsWithGlobals()));
}
