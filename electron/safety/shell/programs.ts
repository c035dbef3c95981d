/** What well-known programs do with their arguments. Any other may do anything. */
import { isSystemProgram, programName, type Word } from './words.ts';

/** They open no file, whatever their arguments. */
const WORDS_ONLY = new Set(
  'echo printf pwd true false : basename dirname tr seq sleep whoami uname nproc which type exit'.split(' '),
);

/** These open no file when they are used like this. */
const PLAIN_FORMS =
  /^(command -[vV] \S+|date( -u| -I\w*)?( \+\S+)?|set -[eux]*([eux]|o pipefail)|test -[defsx] \S+)$/;

const NOTHING = /(?!)/;
/** GNU programs take any unambiguous start of a long option, so the patterns match short starts. */
const READERS = new Map<string, RegExp>([
  ...'cat head tail nl tac rev cut paste comm cmp column stat df realpath readlink od cd'
    .split(' ')
    .map((name): [string, RegExp] => [name, NOTHING]),
  ...['md5sum', 'sha1sum', 'sha256sum', 'shasum'].map((name): [string, RegExp] => [name, /^-\w*c|^--c/]),
  ...['grep', 'egrep', 'fgrep'].map((name): [string, RegExp] => [name, /^-\w*[RS]|^--der/]),
  ['ls', /^-\w*L|^--der/],
  ['wc', /^--f/],
  ['du', /^-\w*L|^--(f|der)/],
  ['diff', /^-\w*[rl]|^--(rec|pag)/],
  ['file', /^-\w*[Cfz]|^--/],
  ['find', /^-(exec|ok|delete|fprint|fls|files0|follow|L)/],
  ['rg', /^-\w*[zL]|^--(pre|hostname-bin|search-zip|follow)/],
  ['sort', /^-\w*[oT]|^--(o|co|t|fil)/],
  ['tree', /^-\w*[oRl]/],
  ['jq', /\$ENV|\b(env|import|include)\b/],
]);

const GIT_LISTINGS = ['status', 'rev-parse', 'ls-files', 'ls-tree', 'merge-base', 'describe', 'rev-list'];
const GIT_CONTENTS = ['diff', 'log', 'show', 'blame', 'grep', 'shortlog'];
const GIT_UNSAFE = /^-\w*O|^--(ou|op|ext|textc|no-index|show-s|help)/;
const GIT_VALUED = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env))$/;
const GIT_PLAIN_FORMS =
  /^(branch( (-a|-r|-v|-vv|--all|--list|--show-current))*|tag( -l| --list)?|remote( -v)?|stash list|worktree list)$/;

/** Variables that change how a program speaks, and not what it runs. Lower case is by custom a script's own. */
const HARMLESS_VARIABLE =
  /^(CI|DEBUG|NODE_ENV|TZ|LANG|LC_[A-Z]+|NO_COLOR|FORCE_COLOR|COLUMNS|RUST_(LOG|BACKTRACE)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE)|(?!npm_|.*_proxy=)[a-z_][a-z\d_]*)=/;

export function isHarmlessAssignment(assignment: string): boolean {
  return HARMLESS_VARIABLE.test(assignment);
}

export function opensNoFiles([program]: readonly Word[]): boolean {
  return program !== undefined && WORDS_ONLY.has(programName(program));
}

/** `git -C lib push` without the options before `push`. */
export function skipGitOptions(args: readonly Word[]): Word[] {
  let at = 0;
  while (args[at]?.value.startsWith('-')) at += GIT_VALUED.test(args[at]?.value ?? '') ? 2 : 1;
  return args.slice(at);
}

/** `history` can show what any tracked file holds; `git` can run programs that the repository names. */
export type Reading = 'words' | 'files' | 'git' | 'history';

function classifyGit(args: readonly Word[]): Reading | undefined {
  const [subcommand = '', ...rest] = skipGitOptions(args).map((word) => word.value);
  const options = args.slice(0, args.length - rest.length - 1).map((word) => word.value);
  const isPlain = options.every((option) => !option.startsWith('-') || ['-C', '--no-pager'].includes(option));
  if (!isPlain || rest.some((value) => GIT_UNSAFE.test(value))) return undefined;
  if (
    GIT_CONTENTS.includes(subcommand) ||
    (subcommand === 'status' && rest.some((value) => /^(-\w*v|--v)/.test(value)))
  )
    return 'history';
  return GIT_LISTINGS.includes(subcommand) || GIT_PLAIN_FORMS.test([subcommand, ...rest].join(' '))
    ? 'git'
    : undefined;
}

function onlyReadsFiles(name: string, values: readonly string[]): boolean {
  const operands = values.filter((value) => !/^-./.test(value));
  if (name === 'uniq') return operands.length <= 1;
  if (name === 'sed') {
    const isPrinting = /^(\d+|\$)(,(\d+|\$))?p$/.test(values[1] ?? '');
    return values[0] === '-n' && isPrinting && operands.length === values.length - 1;
  }
  const unsafe = READERS.get(name);
  return unsafe !== undefined && !values.some((value) => unsafe.test(value));
}

/** Undefined unless the command plainly changes nothing. */
export function classifyReading([program, ...args]: readonly Word[]): Reading | undefined {
  if (!program || !isSystemProgram(program)) return undefined;
  const name = programName(program);
  const values = args.map((word) => word.value);
  // `printf -v` assigns to a variable, PATH included.
  if (name === 'printf' && (args[0]?.isKnown !== true || values[0]?.startsWith('-'))) return undefined;
  if (WORDS_ONLY.has(name)) return 'words';
  if (args.some((word) => !word.isKnown)) return undefined;
  if (PLAIN_FORMS.test([name, ...values].join(' '))) return 'words';
  if (name === 'git') return classifyGit(args);
  return onlyReadsFiles(name, values) ? 'files' : undefined;
}

const WRITES_ALL = ['touch', 'mkdir', 'rmdir', 'rm', 'unlink', 'tee', 'mv', 'truncate', 'shred'];
const WRITES_LAST = ['cp', 'ln', 'install'];
const VALUED_OPTIONS = new Map([
  ['touch', /^-[rdt]$/],
  ['truncate', /^-[rs]$/],
  ['mkdir', /^-m$/],
  ['install', /^-[mog]$/],
  ['sed', /^-[ef]$/],
]);

/** The arguments that name what a well-known program writes to. */
export function listWrittenWords([program, ...args]: readonly Word[]): Word[] {
  const name = program ? programName(program) : '';
  const valued = VALUED_OPTIONS.get(name);
  const operands = args.filter(
    (word, index) => !word.value.startsWith('-') && !valued?.test(args[index - 1]?.value ?? ''),
  );
  if (WRITES_ALL.includes(name)) return operands;
  if (WRITES_LAST.includes(name)) {
    const named = args.find((_word, index) => args[index - 1]?.value === '-t');
    return named ? [named] : operands.slice(1).slice(-1);
  }
  if (['chmod', 'chown', 'chgrp'].includes(name)) return operands.slice(1);
  if (name === 'dd')
    return args
      .filter((word) => word.value.startsWith('of='))
      .map((word) => ({ ...word, value: word.value.slice(3) }));
  if (name !== 'sed' || !args.some((word) => /^(-[a-zA-Z]*i|--in)/.test(word.value))) return [];
  const files = operands.filter((word) => word.value !== '');
  return args.some((word) => valued?.test(word.value)) ? files : files.slice(1);
}

const MACHINE_LEVEL = /^(mkfs(\..+)?|shutdown|reboot|halt|poweroff)$/;

/** `machine` is always refused, and `destructive` always asks. */
export function findBlocklisted(
  words: readonly Word[],
  userFolder: string,
): 'machine' | 'destructive' | undefined {
  const [program, ...args] = words;
  if (!program) return undefined;
  const name = programName(program);
  const values = args.map((word) => word.value);
  // A project's own ./scripts/format is another thing.
  const isFormat = name === 'format' && (isSystemProgram(program) || /system32/i.test(program.value));
  const isEverything = (value: string): boolean =>
    value !== '' && value !== '*' && ['', userFolder].includes(value.replace(/[/*]+$/, ''));
  const isMachineLevel =
    MACHINE_LEVEL.test(name) ||
    isFormat ||
    (name === 'systemctl' && values.some((value) => MACHINE_LEVEL.test(value))) ||
    (name === 'dd' && values.some((value) => /^of=\/dev\/(?!null$|std|shm\/)/.test(value))) ||
    (name === 'rm' && values.some((value) => isEverything(value) && !value.startsWith('*')));
  if (isMachineLevel) return 'machine';
  return ['rm', 'del', 'dd'].includes(name) ? 'destructive' : undefined;
}
