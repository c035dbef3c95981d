/** Judges each simple command, substitution and redirect of a shell command. */
import { existsSync } from 'node:fs';
import { abbreviate } from '../../../shared/text.ts';
import { parseScript, type Script, type SimpleCommand } from '../shell/parse-script.ts';
import { classifyReading, findBlocklisted, isHarmlessAssignment, skipGitOptions } from '../shell/programs.ts';
import { programName } from '../shell/words.ts';
import { judgeCommandReads, judgeCommandWrites, type CommandScene } from './judge-command-paths.ts';
import { matchesCommand, matchesPattern } from './patterns.ts';
import { listSettingsPaths } from './places.ts';
import { findRules, type Policy, type Rule, type ToolNames } from './policy.ts';
import { citeRule, type Finding } from './ruling.ts';
import { suggestPattern } from './suggest-pattern.ts';

export interface CommandJudgement {
  findings: Finding[];
  /** It plainly changes nothing. */
  isReadOnly: boolean;
  /** It names a place to write that the sandbox would refuse. */
  needsOutside: boolean;
}

/** A rule against the shell holds for every tool that runs a command. */
const SHELL_TOOL = { name: 'execute_command' };
const NAMES_SETTINGS = /\.(lathe|codeagent)(?![\w.-])|\.codeagentrc|\.mcp\.json|\.git\/(hooks|config)/;

interface Scene extends CommandScene {
  text: string;
  allowing: Rule[];
  /** The rule without a wildcard that spells out the whole command. */
  exact?: Rule;
}

const quote = (text: string): string => `\`${abbreviate(text, 120)}\``;
const spell = ({ assignments, words }: SimpleCommand): string =>
  [...assignments.filter((text) => !isHarmlessAssignment(text)), ...words.map((word) => word.value)].join(
    ' ',
  );

/** A deny rule sees through `/bin/`, assignments and git's leading options. */
function listSpellings(command: SimpleCommand): string[] {
  const [program, ...args] = command.words;
  const name = program ? programName(program) : '';
  const values = (words: typeof args): string[] => words.map((word) => word.value);
  return [
    [...command.assignments, ...values(command.words)],
    values(command.words),
    [name, ...values(args)],
    [name, ...values(name === 'git' ? skipGitOptions(args) : args)],
  ].map((parts) => parts.join(' '));
}

/** Whether an argument that is only known when it runs could make the command one that the rule denies. */
function couldMatch({ pattern }: Rule, command: SimpleCommand): boolean {
  const unknown = command.words.findIndex((word) => !word.isKnown || word.isGlob);
  if (unknown < 1) return false;
  const cut = { ...command, words: command.words.slice(0, unknown) };
  const start = command.words[unknown]?.isGuessed
    ? ''
    : command.words[unknown]?.value.replace(/[$`{*?[<].*/s, '');
  const fixed = pattern.split('*')[0] ?? '';
  return listSpellings(cut).some((spelling) => fixed.startsWith(`${spelling} ${start}`));
}

function findDenials({ commands }: Script, text: string, denying: readonly Rule[]): Finding[] {
  return denying.flatMap((rule): Finding | Finding[] => {
    const subject = [...commands.flatMap(listSpellings), text].find((spelling) =>
      matchesCommand(rule.pattern, spelling),
    );
    if (subject !== undefined) return citeRule(rule, quote(subject));
    return commands
      .filter((command) => couldMatch(rule, command))
      .map((command) => ({
        verdict: 'insist',
        reason: `${quote(spell(command))} may turn out to be "${rule.pattern}", which is denied`,
        remedy: 'Spell its arguments out',
      }));
  });
}

function isReading(command: SimpleCommand, { policy, isSandboxed }: Scene): boolean {
  if (!command.assignments.every(isHarmlessAssignment)) return false;
  if (command.words.length === 0 || command.isTransparent) return true;
  const reading = classifyReading(command.words);
  if (reading === undefined || reading === 'words') return reading === 'words';
  const hidesFiles = policy.readDenials.length > 0;
  if (isSandboxed) return reading !== 'history' || !hidesFiles;
  // Nothing would stop a walk from meeting a hidden file, a file's name from being an option, or git's settings from running a program.
  return reading === 'files' && !hidesFiles && !command.words.some((word) => word.isGlob);
}

function judgeBlocklisted(command: SimpleCommand, scene: Scene): Finding | undefined {
  const text = spell(command);
  const kind = findBlocklisted(command.words, scene.policy.userFolder);
  if (!kind) return undefined;
  if (kind === 'machine')
    return { verdict: 'deny', reason: `${quote(text)} acts on the whole machine, and is never run` };
  const isLiteral = command.words.every((word) => word.isKnown && !word.isGlob);
  const exact = scene.exact ?? (isLiteral ? scene.allowing.find((rule) => rule.pattern === text) : undefined);
  if (exact) return citeRule(exact, quote(text));
  const remedy = 'Allow this exact command, with no wildcard, in permissions.json';
  return { verdict: 'insist', reason: `${quote(text)} can destroy data`, remedy };
}

function judgeSimpleCommand(command: SimpleCommand, scene: Scene): Finding[] {
  const text = spell(command);
  const blocklisted = judgeBlocklisted(command, scene);
  const reads = judgeCommandReads(command, scene);
  const denials = reads.filter((finding) => finding.verdict === 'deny');
  if (blocklisted) return [blocklisted, ...denials];
  if (command.isTransparent) return denials;

  const spellings = [text, listSpellings(command)[0] ?? ''];
  const rule =
    scene.exact ??
    scene.allowing.find(({ pattern }) => spellings.some((spelling) => matchesCommand(pattern, spelling)));
  if (rule) return [citeRule(rule, quote(text)), ...denials];
  if (isReading(command, scene))
    return text === '' ? [] : [{ verdict: 'allow', reason: `${quote(text)} only reads` }, ...reads];
  const pattern = suggestPattern(command, text);
  const suggestion = pattern ? { tool: SHELL_TOOL.name, pattern, behavior: 'allow' as const } : undefined;
  return [{ verdict: 'ask', reason: `No rule allows ${quote(text)}`, suggestion }, ...denials];
}

/** The sandbox guards the settings of a project that has them. Elsewhere, naming them is reason enough to ask. */
function judgeMention({ text, policy, isSandboxed }: Scene): Finding[] {
  const [name] = NAMES_SETTINGS.exec(text) ?? [];
  const isGuarded = (file: string): boolean => file.endsWith(name ?? '') && existsSync(file);
  if (
    !name ||
    (isSandboxed && (name.startsWith('.git/') || listSettingsPaths(policy.workspace.root).some(isGuarded)))
  )
    return [];
  return [
    {
      verdict: 'insist',
      reason: `May change ${name}`,
      remedy: 'Approve it in Lathe, or make the change yourself',
    },
  ];
}

export async function judgeCommand(
  command: { text: string; cwd: string },
  tool: ToolNames,
  policy: Policy,
  isSandboxed: boolean,
): Promise<CommandJudgement> {
  const text = command.text.trim();
  const script = await parseScript(command.text, command.cwd, policy.userFolder);
  const [allowing = [], denying = []] = (['allow', 'deny'] as const).map((behavior) => [
    ...new Set([tool, SHELL_TOOL].flatMap((names) => findRules(policy, names, behavior))),
  ]);
  const exact = allowing.find(({ pattern }) => pattern === text && !pattern.includes('*'));
  const allowsAll = Boolean(exact) || allowing.some(({ pattern }) => matchesPattern(pattern, ''));
  const scene: Scene = { text, policy, isSandboxed, allowing, exact, allowsAll };

  const writes = await judgeCommandWrites(script, scene);
  const isReadOnly =
    !writes.isWriting &&
    script.unreadable.length + script.subtle.length === 0 &&
    script.commands.every((part) => isReading(part, scene));
  const doubts = (reasons: string[], verdict: Finding['verdict']): Finding[] =>
    reasons.map((reason) => ({
      verdict,
      reason: `Lathe cannot tell what this runs: it has ${reason}`,
      remedy: 'Write it more plainly, or allow this exact command in permissions.json',
    }));
  const findings = [
    ...findDenials(script, text, denying),
    ...doubts(exact ? [] : script.unreadable, 'insist'),
    ...doubts(allowsAll ? [] : script.subtle, 'ask'),
    ...script.commands.flatMap((part) => judgeSimpleCommand(part, scene)),
    ...writes.findings,
    ...(isReadOnly || exact || writes.needsOutside ? [] : judgeMention(scene)),
  ];
  return { findings, isReadOnly, needsOutside: writes.needsOutside };
}
