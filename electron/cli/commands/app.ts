import type { Command } from 'commander';

export function addApp(program: Command): void {
  program
    .command('app')
    .description('open the desktop window, or hand folders to the one that is open')
    .argument('[folders...]', 'the project, and any more folders for its workspace')
    .action(async (folders: string[]) => {
      const { launchDesktop } = await import('../launch-desktop.ts');
      process.exitCode = await launchDesktop(folders);
    });
}
