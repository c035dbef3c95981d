import { buffer } from 'node:stream/consumers';
import { isatty } from 'node:tty';
import { Option, type Command } from 'commander';
import { LatheError } from '../../../shared/errors.ts';
import { isSlipFor } from '../../../shared/near-matches.ts';
import { decodeText } from '../../files/text.ts';
import { runRequest, type RequestFlags } from '../run-request.ts';
import { toSettings, withHost } from '../with-project.ts';

async function openTerminal(flags: RequestFlags): Promise<void> {
  if (flags.json) throw new LatheError('--json needs a request: lathe --json "request"');
  if (!isatty(0) || !isatty(1) || process.env.TERM === 'dumb')
    throw new LatheError(
      'With no request, lathe is interactive and needs a terminal. For one turn, run lathe "request". `lathe --help` lists the other commands.',
    );
  const { runTerminal } = await import('../terminal/index.ts');
  await withHost({ flags: toSettings(flags), showsNotices: true }, undefined, async ({ client }, signal) =>
    runTerminal(
      client,
      signal,
      flags.worktree ? (await client.call('sessions/create', { worktree: true })).id : flags.resume,
    ),
  );
}

/** A slip such as `lathe verfy HEAD` would otherwise be paid for as a request. A quoted request is one word. */
function refuseMisspeltCommand(
  [word = '', ...rest]: string[],
  { commands }: Command,
  flags: RequestFlags,
): void {
  if (flags.resume || rest.length > 1 || !/^[a-z-]{4,}$/.test(word)) return;
  const meant = commands
    .map((command) => command.name())
    .find((name) => name.length > 4 && isSlipFor(word, name));
  if (meant)
    throw new LatheError(
      `There is no command "${word}". Did you mean ${meant}? To send it as a request, put it in a sentence.`,
    );
}

/** Standard input is read only for `-`, since a script that leaves it open would otherwise wait for ever. */
async function readRequest(words: string[]): Promise<string> {
  if (words.at(-1) !== '-') return words.join(' ').trim();
  const piped = decodeText(await buffer(process.stdin)).text;
  if (piped.trim() === '') throw new LatheError('Standard input was empty.');
  return `${words.slice(0, -1).join(' ')}\n\n${piped}`.trim();
}

export function addRequest(program: Command): void {
  program
    .argument('[request...]', 'what to do, in one turn; a last - adds standard input')
    .option('--yolo', 'do not ask before edits and commands in the workspace')
    .option('--review-after', 'let edits and sandboxed commands go ahead, to review or undo afterwards')
    .option('--plan', 'describe changes instead of making them')
    .option('--provider <name>', 'the provider for this run')
    .option('--model <name>', 'the model for this run')
    .option('--resume <id>', 'go on with a session, or with "last"')
    .addOption(new Option('--worktree', 'work in a new git worktree, to merge later').conflicts('resume'))
    .option('--json', 'print one JSON object when the turn ends')
    .action(async (words: string[], flags: RequestFlags) => {
      if (words[0] === 'help' && words.length <= 2 && !flags.resume)
        return (program.commands.find((command) => command.name() === words[1]) ?? program).outputHelp();
      const text = await readRequest(words);
      if (text === '') return openTerminal(flags);
      refuseMisspeltCommand(words, program, flags);
      await runRequest(text, flags);
    });
}
