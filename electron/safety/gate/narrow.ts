/** Holds a call to the tools that a subagent or a skill lists. Passing here allows nothing: the rules still decide. */
import { compilePathPattern, matchesCommand, matchesPattern } from '../rules/patterns.ts';
import type { AdmittedCall, GateDependencies } from './types.ts';

/** `tool`, or `tool(pattern)` for some of its commands or paths. `!tool` takes one off the list. */
const ENTRY = /^([^(]*)(?:\((.*)\))?$/s;

async function isWithin(patterns: string[], { touches, policy }: AdmittedCall): Promise<boolean> {
  const { command, reads, writes, subject } = touches;
  if (command) {
    const { parseScript } = await import('../shell/parse-script.ts');
    const { commands, unreadable } = await parseScript(command.text, command.cwd, policy.userFolder);
    const spelt = commands
      .filter((part) => !part.isTransparent)
      .map(({ words }) => words.map((word) => word.value).join(' '));
    const isListed = (text: string): boolean =>
      patterns.some((pattern) => matchesCommand(pattern.replace(/:\*$/, ' *'), text));
    return unreadable.length === 0 && spelt.every(isListed);
  }
  const files = [...reads, ...writes];
  if (files.length === 0)
    return patterns.some((pattern) => matchesPattern(pattern.replace(/^domain:/, ''), subject ?? ''));
  const places = patterns.map((pattern) => compilePathPattern(pattern, policy.workspace, false));
  return files.every((file) => places.some((place) => place.matches(file)));
}

async function isListed(
  list: readonly string[],
  admitted: AdmittedCall,
  { guard }: GateDependencies,
): Promise<boolean> {
  const { tool } = admitted;
  const covers = async (name: string): Promise<boolean> =>
    matchesPattern(name, tool.name) || (await guard.findMainName(name)) === (tool.twinOf ?? tool.name);
  for (const entry of list) if (entry.startsWith('!') && (await covers(entry.slice(1)))) return false;
  if (list.includes(tool.name)) return true;
  const patterns: string[] = [];
  for (const entry of list) {
    const [, name = '', pattern = '*'] = ENTRY.exec(entry) ?? [];
    if (name.startsWith('!') || !(await covers(name))) continue;
    if (pattern === '*') return true;
    patterns.push(pattern);
  }
  return patterns.length > 0 && isWithin(patterns, admitted);
}

/** Why the call is not allowed, unless every list has it. */
export async function findNarrowing(
  lists: readonly (readonly string[])[],
  admitted: AdmittedCall,
  dependencies: GateDependencies,
): Promise<string | undefined> {
  for (const list of lists) {
    if (!(await isListed(list, admitted, dependencies)))
      return `${admitted.tool.name} is not among the tools allowed here: ${list.join(', ') || 'none'}`;
  }
  return undefined;
}
