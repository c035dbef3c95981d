/** The pattern that "Always allow" offers for a command: general enough to be of use, and no more. */
import type { SimpleCommand } from '../shell/parse-script.ts';
import { isHarmlessAssignment } from '../shell/programs.ts';
import { programName } from '../shell/words.ts';

const WITH_SUBCOMMANDS =
  /^(git|gh|npm|npx|pnpm|yarn|bun|bunx|deno|cargo|go|pip3?|uv|uvx|poetry|pipenv|bundle|dotnet|mvnw?|gradlew?|make|just|docker|kubectl|terraform|brew|apt(-get)?|composer|mix|swift|rake|rails)$/;
/** After these, the next word says what is run. */
const RUNNERS = /^(run|run-script|exec|x|dlx|compose|pr|issue|stash|tool|-m)$/;
const INTERPRETERS = /^(python[\d.]*|node|ruby|perl|php|java|tsx|sh|bash|zsh|source|\.)$/;
/** With other arguments these do something else entirely. */
const OPEN_ENDED =
  /^(sudo|doas|su|env|xargs|find|awk|sed|ssh|scp|rsync|curl|wget|nc|kill|pkill|killall|chmod|chown|export|declare|mv|tar|watch)$/;
const RISKY_SUBCOMMANDS =
  /^(push|reset|clean|checkout|restore|rebase|config|publish|delete|destroy|rm|prune)$/;

function countFixedWords(name: string, args: readonly string[]): number | undefined {
  const [first = ''] = args;
  if (OPEN_ENDED.test(name)) return undefined;
  if (!WITH_SUBCOMMANDS.test(name) && !INTERPRETERS.test(name)) return 1;
  const count = RUNNERS.test(first) ? 2 : 1;
  const last = args[count - 1];
  const isGeneral = last !== undefined && !last.startsWith('-') && !RISKY_SUBCOMMANDS.test(last);
  return isGeneral && !(count === 2 && INTERPRETERS.test(last)) ? count + 1 : undefined;
}

/** Undefined when no rule could name the command safely. */
export function suggestPattern({ assignments, words }: SimpleCommand, text: string): string | undefined {
  const [program, ...args] = words;
  const values = args.map((word) => word.value);
  const count =
    program && assignments.every(isHarmlessAssignment)
      ? countFixedWords(programName(program), values)
      : undefined;
  const fixed = words.slice(0, count);
  const pattern = count ? fixed.map((word) => word.value).join(' ') : text;
  if (fixed.some((word) => !word.isKnown) || /[*\n$]/.test(pattern)) return undefined;
  return count ? `${pattern} *` : pattern;
}
