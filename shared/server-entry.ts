/** Makes an entry as in `.mcp.json` from what a person types. */
import { LatheError } from './errors.ts';

type ServerEntry = Record<string, string | string[] | Record<string, string>>;

export const isAddress = (target: string): boolean => /^https?:\/\//i.test(target);

function toTable(pairs: readonly string[], separator: string): Record<string, string> {
  const entries = pairs.map((pair): [string, string] => {
    const at = pair.indexOf(separator);
    if (at < 1) throw new LatheError(`Expected NAME${separator}VALUE, with "${separator}" between the two.`);
    return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
  });
  return Object.fromEntries(entries);
}

/** `pairs` are the headers of an address, or the variables of a command. */
export function describeServer(
  [first = '', ...args]: readonly string[],
  pairs: readonly string[],
): ServerEntry {
  const hasPairs = pairs.length > 0;
  if (!isAddress(first)) return { command: first, args, ...(hasPairs && { env: toTable(pairs, '=') }) };
  if (args.length > 0) throw new LatheError('An address takes no arguments.');
  return { url: first, ...(hasPairs && { headers: toTable(pairs, ':') }) };
}
