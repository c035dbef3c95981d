import { once } from 'node:events';
import type { Command } from 'commander';
import { parseWholeNumber } from '../options.ts';
import { print, report } from '../output.ts';
import { withHost } from '../with-project.ts';

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('use Lathe in a browser, as on a remote machine through an SSH tunnel')
    .argument(
      '[folders...]',
      'the project, and any more folders for its workspace; the current folder if none',
    )
    .option('--port <number>', 'the port on 127.0.0.1; 0 is any free one', parseWholeNumber(0, 65_535), 8000)
    .action(async ([project, ...others]: string[], { port }: { port: number }) => {
      const { startWebServer } = await import('../../web/server.ts');
      const { loadServing } = await import('../../mcp/load.ts');
      await withHost({ loadServing }, project, async (host, signal) => {
        for (const path of others) await host.client.call('workspace/add', { path });
        const server = await startWebServer(host, port);
        const used = new URL(server.url).port;
        print(server.url);
        report(
          `Open that link, and keep it to yourself. From another machine: ssh -L ${used}:127.0.0.1:${used} HOST. Ctrl+C stops Lathe.`,
        );
        if (!signal.aborted) await once(signal, 'abort');
        server.close();
      });
    });
}
