import path from 'node:path';
import type { Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import type { HealthReport } from '../../../shared/health.ts';
import { writeFileSafely } from '../../files/write.ts';
import { print, printJson, report } from '../output.ts';
import { withProject } from '../with-project.ts';

interface ReviewFlags {
  json?: boolean;
  html?: string;
}

async function review(folder: string, options: ReviewFlags): Promise<void> {
  const { result, metadata, success } = await withProject(
    {},
    (client, signal) => client.call('tools/call', { name: 'review_project', input: {} }, signal),
    folder,
  );
  if (!success) throw new LatheError(metadata.errors.join('\n'));
  const health = result as unknown as HealthReport;
  for (const warning of metadata.warnings) report(warning, 'yellow');
  const { describeReport, describeScore } = await import('../../tools/review/text.ts');
  if (options.html) {
    const { renderPage } = await import('../../tools/review/page.ts');
    writeFileSafely(path.resolve(options.html), Buffer.from(renderPage(path.basename(folder), health)));
    report(`Wrote ${options.html}`);
  }
  if (options.json) printJson(health);
  else print(options.html ? describeScore(health) : describeReport(health));
}

export function addReview(program: Command): void {
  program
    .command('review')
    .description('report on the health of the code: score, worst functions, hotspots, duplicates and cycles')
    .argument('[dir]', 'the folder to review', '.')
    .option('--json', 'print the whole report as JSON')
    .option('--html <file>', 'write it as one self-contained page')
    .action((dir: string, flags: ReviewFlags) => review(path.resolve(dir), flags));
}
