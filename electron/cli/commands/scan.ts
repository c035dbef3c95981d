import { Option, type Command } from 'commander';
import { SEVERITIES } from '../../../shared/security.ts';
import type { ScanFlags } from '../scan.ts';

export function addScan(program: Command): void {
  program
    .command('scan')
    .description('follow untrusted data through the code, and report security findings')
    .argument('[path]', 'a folder or a file', '.')
    .addOption(
      new Option('--format <format>', 'how to print the findings')
        .choices(['text', 'json', 'sarif'])
        .default('text'),
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit 1 if a finding is this severe or worse').choices(SEVERITIES),
    )
    .option('--json', 'the same as --format json')
    .option('--since <revision>', 'report only the findings that this revision does not have')
    .option('--confidence <number>', 'the least confidence to report, from 0 to 1', '0.7')
    .addOption(
      new Option(
        '--write-baseline',
        'accept the present findings, so that later scans leave them out',
      ).conflicts('since'),
    )
    .action(async (target: string, flags: ScanFlags) =>
      (await import('../scan.ts')).scanAndPrint(target, flags),
    );
}
