import type { Command } from 'commander';
import { paint, print, printJson } from '../output.ts';
import { withHost } from '../with-project.ts';

const MARKS = {
  ok: ['green', 'ok     '],
  warning: ['yellow', 'warning'],
  fault: ['red', 'fault  '],
} as const;

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description('check the installation, and say how to mend each fault; exit 1 if there is one')
    .option('--json', 'print JSON')
    .action(async ({ json }: { json?: boolean }) => {
      const findings = await withHost({ attended: false }, undefined, ({ client }, signal) =>
        client.call('app/doctor', {}, signal),
      );
      process.exitCode = findings.some(({ state }) => state === 'fault') ? 1 : 0;
      if (json) return printJson(findings);
      for (const { name, state, detail, remedy } of findings) {
        const [style, mark] = MARKS[state];
        process.stdout.write(paint(style, mark, process.stdout));
        print(`  ${name.padEnd(9)} ${detail}${remedy ? `\n${' '.repeat(19)}${remedy}` : ''}`);
      }
    });
}
