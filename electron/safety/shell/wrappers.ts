/** Programs that run another command, and where in their arguments that command is. */
import { literalWord, programName, UNKNOWN_WORD, type Word } from './words.ts';

export interface Wrapped {
  /** The wrapper adds no power of its own, so only what it runs needs to be allowed. */
  isTransparent: boolean;
  commands?: Word[][];
  /** `NAME=value` words that the inner command gets. */
  assignments?: string[];
  /** Shell text that it runs. */
  script?: Word;
  /** It is a shell that takes its script from standard input. */
  readsScript?: boolean;
  /** The inner command runs in a folder that is not known. */
  moves?: boolean;
}

interface Prefix {
  /** The options that take the next word as their value. */
  valued?: RegExp;
  /** How many operands come before the command. */
  operands?: number;
  /** The options with which it stays transparent. Without this it never is. */
  harmless?: RegExp;
}

const NONE = /^--$/;

const PREFIXES = new Map<string, Prefix>([
  ['builtin', { harmless: NONE }],
  ['busybox', {}],
  ['caffeinate', { valued: /^-[tw]$/ }],
  ['chroot', { operands: 1 }],
  ['command', { harmless: /^-p$/ }],
  ['coproc', {}],
  ['doas', { valued: /^-[uC]$/ }],
  ['env', { valued: /^(-[uCa]|--unset|--chdir|--argv0)$/, harmless: /^(-u|--unset.*|--)$/ }],
  ['exec', { valued: /^-a$/, harmless: NONE }],
  ['flock', { valued: /^(-[wE]|--timeout|--wait|--conflict-exit-code)$/, operands: 1 }],
  ['ionice', { valued: /^(-[cn]|--class|--classdata)$/ }],
  ['nice', { valued: /^(-n|--adjustment)$/, harmless: /^-/ }],
  ['nohup', { harmless: NONE }],
  ['setsid', {}],
  ['stdbuf', { valued: /^(-[ioe]|--input|--output|--error)$/, harmless: /^-/ }],
  ['sudo', { valued: /^(-[a-zA-Z]*[ugChpRrtTUD]|--(user|group|host|prompt|role|type|chdir))$/ }],
  ['taskset', { operands: 1 }],
  ['time', { valued: /^(-[fo]|--format|--output)$/, harmless: /^-[pv]$/ }],
  ['timeout', { valued: /^(-[sk]|--signal|--kill-after)$/, operands: 1, harmless: /^-/ }],
  ['watch', { valued: /^(-n|--interval)$/ }],
  ['xargs', { valued: /^(-[0rtx]*[adEILnPsJ]|--(arg-file|delimiter|max-args|max-procs|max-chars))$/ }],
]);

const SHELLS = ['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'fish'];

function joinWords(words: readonly Word[]): Word {
  const value = words.map((word) => word.value).join(' ');
  return { ...literalWord(value), isKnown: words.every((word) => word.isKnown && !word.isGlob) };
}

/** The options that `args` start with, without their values, and the words after them. */
function splitOptions(args: readonly Word[], valued?: RegExp): { options: string[]; rest: Word[] } {
  const values = args.map((word) => word.value);
  const options: string[] = [];
  let at = 0;
  for (let value = values[0]; value && /^[-+]/.test(value) && options.at(-1) !== '--'; value = values[at]) {
    options.push(value);
    at += valued?.test(value) ? 2 : 1;
  }
  return { options, rest: args.slice(at) };
}

function unwrapPrefix(name: string, args: readonly Word[], prefix: Prefix): Wrapped | undefined {
  const { options, rest } = splitOptions(args, prefix.valued);
  if (name === 'command' && options.some((option) => /^-[vV]$/.test(option))) return undefined;
  if (name === 'env' && options.some((option) => /^(-\w*S|--s)/.test(option)))
    return { isTransparent: false, script: UNKNOWN_WORD };

  const start = args.length - rest.length + (prefix.operands ?? 0);
  let at = start;
  while (/^\w+=/.test(args[at]?.value ?? '')) at++;
  const inner = args.slice(at);
  if (inner.length === 0) return undefined;
  if (name === 'watch') return { isTransparent: false, script: joinWords(inner) };
  if (name === 'flock' && inner[0]?.value === '-c') return { isTransparent: false, script: inner[1] };
  const isPlain = args.slice(0, start).every((word) => word.isKnown && !word.isGlob);
  const { harmless } = prefix;
  return {
    isTransparent: isPlain && harmless !== undefined && options.every((option) => harmless.test(option)),
    commands: [name === 'xargs' ? [...inner.map(markPlaceholder), UNKNOWN_WORD] : inner],
    assignments: args.slice(start, at).map((word) => word.value),
    moves: ['env', 'sudo'].includes(name) && options.some((option) => /^(-[CD]|--chdir)/.test(option)),
  };
}

/** find and xargs put a file's name in place of `{}`. */
function markPlaceholder(word: Word): Word {
  return word.value.includes('{}') ? { ...word, isKnown: false, isGuessed: false } : word;
}

function unwrapShell(args: readonly Word[]): Wrapped | undefined {
  const { options, rest } = splitOptions(args, /^([-+][a-zA-Z]*[oO]|--rcfile|--init-file)$/);
  const has = (letter: string): boolean =>
    options.some((option) => /^-\w+$/.test(option) && option.includes(letter));
  if (has('c'))
    return { isTransparent: options.every((option) => /^-[ceuxo]+$/.test(option)), script: rest[0] };
  if (options.some((option) => ['--version', '--help'].includes(option)) || has('n')) return undefined;
  const file = rest[0]?.value;
  if (file === undefined || has('s') || file === '/dev/stdin')
    return { isTransparent: false, readsScript: true };
  return file.startsWith('<(') ? { isTransparent: false, script: UNKNOWN_WORD } : undefined;
}

function unwrapFind(args: readonly Word[]): Wrapped | undefined {
  const commands = args.flatMap((word, index) => {
    if (!/^-(exec|ok)(dir)?$/.test(word.value)) return [];
    const rest = args.slice(index + 1);
    const end = rest.findIndex(({ value }) => value === ';' || value === '+');
    return [(end < 0 ? rest : rest.slice(0, end)).map(markPlaceholder)];
  });
  const moves = args.some((word) => /^-(exec|ok)dir$/.test(word.value));
  return commands.length > 0 ? { isTransparent: false, commands, moves } : undefined;
}

/** Undefined when the command runs no other that its arguments show. */
export function unwrap([program, ...args]: readonly Word[]): Wrapped | undefined {
  if (!program) return undefined;
  const name = programName(program);
  const prefix = PREFIXES.get(name);
  if (prefix) return unwrapPrefix(name, args, prefix);
  if (SHELLS.includes(name)) return unwrapShell(args);
  if (name === 'find') return unwrapFind(args);
  if (name === 'eval') return { isTransparent: true, script: joinWords(args) };
  const code = args.find((word) => !word.value.startsWith('-'));
  if (name === 'trap' && args.length > 1 && args[0]?.value !== '-')
    return { isTransparent: true, script: code };
  if (name === 'alias' && code?.value.includes('='))
    return { isTransparent: false, script: { ...code, value: code.value.replace(/^[^=]*=/, '') } };
  const isPiped = /^(<\(|\/dev\/stdin$)/.test(code?.value ?? '');
  return ['source', '.'].includes(name) && isPiped
    ? { isTransparent: false, script: UNKNOWN_WORD }
    : undefined;
}
