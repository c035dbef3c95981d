/** Takes a shell script apart into all that it would run, read and write, without running any of it. */
import { statSync } from 'node:fs';
import path from 'node:path';
import { describeError } from '../../../shared/errors.ts';
import { parseWithGrammar } from '../../analysis/languages/grammars.ts';
import type { SyntaxNode } from '../../analysis/languages/syntax.ts';
import { loadBashGrammar } from './bash-grammar.ts';
import { findBlindSpot, isQuotedHeredoc } from './blind-spots.ts';
import { isSystemProgram, literalWord, readWord, UNKNOWN_WORD, type Word } from './words.ts';
import { unwrap } from './wrappers.ts';

/** Linux starts no command that is longer. */
const MAX_LENGTH = 128 * 1024;
const MAX_NESTING = 8;
const MAX_FOLDERS = 16;

/** The folders that a part of the script may run in. Undefined when there is no telling. */
export type Folders = readonly string[] | undefined;

export interface SimpleCommand {
  /** `NAME=value`, before the command or standing alone. */
  assignments: string[];
  words: Word[];
  folders: Folders;
  /** It only starts another command of the script, as `timeout` does. */
  isTransparent: boolean;
}

export interface Redirect {
  kind: 'read' | 'write';
  target: Word;
  folders: Folders;
}

export interface Script {
  commands: SimpleCommand[];
  redirects: Redirect[];
  /** Why it may run something that is not among `commands`. */
  unreadable: string[];
  /** Constructs that can run what a variable holds, or change what a name means. */
  subtle: string[];
}

interface Walk {
  script: Script;
  userFolder: string;
  guesses: Map<string, string>;
  folders: Folders;
  nesting: number;
}

const SUBTLE_NODES: Record<string, string> = {
  arithmetic_expansion: 'arithmetic',
  c_style_for_statement: 'arithmetic',
  '((': 'arithmetic',
  subscript: 'an array subscript',
  function_definition: 'a function definition',
};
const PLAIN_EXPANSION = /^\$\{#?(\w+|[@*?#$!])(\}|:?[-+?]|[#%/^,])/;
const ARITHMETIC_TEST = /^-(eq|ne|lt|le|gt|ge|v|R)$/;
const LOOPS = ['for_statement', 'c_style_for_statement', 'while_statement', 'function_definition'];
const SUBSHELLS = ['subshell', 'command_substitution', 'process_substitution'];

function unite(first: Folders, second: Folders): Folders {
  const both = first && second && [...new Set([...first, ...second])];
  return both && both.length <= MAX_FOLDERS ? both : undefined;
}

function isFolder(folder: string): boolean {
  try {
    return statSync(folder).isDirectory();
  } catch {
    return false;
  }
}

function changeFolder(walk: Walk, [name, ...args]: readonly Word[]): void {
  if (!['cd', 'pushd', 'popd'].includes(name?.value ?? '')) return;
  const [target = literalWord(walk.userFolder), extra] = args.filter((word) => word.value !== '--');
  const isClear = name?.value !== 'popd' && target.isKnown && !target.isGlob && !/^[-+]/.test(target.value);
  walk.folders =
    isClear && !extra ? walk.folders?.map((folder) => path.resolve(folder, target.value)) : undefined;
}

function addScript(walk: Walk, text: string): void {
  if (walk.nesting >= MAX_NESTING) return void walk.script.unreadable.push('commands nested too deeply');
  const tree = parseWithGrammar('bash', text);
  const blindSpot = findBlindSpot(tree);
  if (blindSpot) walk.script.unreadable.push(blindSpot);
  const inner = { ...walk, nesting: walk.nesting + 1 };
  visit(inner, tree.rootNode);
  walk.folders = unite(walk.folders, inner.folders);
}

function addCommand(walk: Walk, assignments: string[], words: Word[], input?: Word): void {
  const wrapped = unwrap(words);
  const [name] = words;
  const isTransparent = Boolean(wrapped?.isTransparent && name && isSystemProgram(name));
  walk.script.commands.push({ assignments, words, folders: walk.folders, isTransparent });
  if (name && (!name.isKnown || name.isGlob) && !/\/[\w.-]+$/.test(name.value))
    walk.script.unreadable.push('a program whose name is only known when it runs');
  changeFolder(walk, words);
  if (!wrapped) return;

  const inner = wrapped.moves ? { ...walk, folders: undefined } : walk;
  for (const command of wrapped.commands ?? [])
    addCommand(inner, [...assignments, ...(wrapped.assignments ?? [])], command, input);
  const code = wrapped.readsScript ? (input ?? UNKNOWN_WORD) : wrapped.script;
  if (!code) return;
  if (!code.isKnown) walk.script.unreadable.push('a script that is only known when it runs');
  if (assignments.length > 0) addCommand(walk, assignments, []);
  if (code !== UNKNOWN_WORD) addScript(walk, code.value);
}

/** What redirects give to their command. The grammar files later arguments under the redirect before them. */
interface Attached {
  args: SyntaxNode[];
  input?: Word;
  /** What follows a here-document's marker on its line, such as `| sort`. */
  followers: SyntaxNode[];
}

function addFileRedirect(walk: Walk, node: SyntaxNode, attached: Attached): void {
  const operator = node.children.find((child) => !child.isNamed)?.type ?? '';
  const destinations = node.childrenForFieldName('destination');
  const destination = operator.endsWith('&-') ? undefined : destinations.shift();
  attached.args.push(...destinations);
  if (!destination) return;
  visit(walk, destination);
  const isDescriptor = operator.endsWith('&') && /^(\d+-?|-)$/.test(destination.text);
  if (isDescriptor || destination.type === 'process_substitution') return;
  const kind = operator.includes('>') ? 'write' : 'read';
  walk.script.redirects.push({ kind, target: readWord(destination.text, walk), folders: walk.folders });
}

function addRedirect(walk: Walk, node: SyntaxNode, attached: Attached): void {
  if (node.type === 'file_redirect') return addFileRedirect(walk, node, attached);
  for (const child of node.namedChildren) {
    if (child.field === 'redirect') addRedirect(walk, child, attached);
    else if (child.field === 'argument') attached.args.push(child);
    else if (child.field === 'right' || child.type === 'pipeline') attached.followers.push(child);
    else visit(walk, child);
    if (child.type === 'heredoc_body')
      attached.input = {
        ...literalWord(child.text),
        isKnown: isQuotedHeredoc(node) || !/[$`\\]/.test(child.text),
      };
    else if (node.type === 'herestring_redirect') attached.input = readWord(child.text, walk);
  }
}

function readAssignment(walk: Walk, node: SyntaxNode): string {
  visitChildren(walk, node);
  const name = node.childForFieldName('name')?.text ?? '';
  const word = readWord(node.childForFieldName('value')?.text ?? '', walk);
  if (word.isKnown || word.isGuessed) walk.guesses.set(name, word.value);
  else walk.guesses.delete(name);
  return `${name}=${word.value}`;
}

/** Neighbours with nothing between them are one word, whatever the grammar made of them. */
function readWords(walk: Walk, nodes: SyntaxNode[]): Word[] {
  const texts: string[] = [];
  nodes.forEach((node, index) => {
    visit(walk, node);
    texts.push((nodes[index - 1]?.endIndex === node.startIndex ? (texts.pop() ?? '') : '') + node.text);
  });
  return texts.map((text) => readWord(text, walk));
}

function visitCommand(walk: Walk, node: SyntaxNode, redirects: readonly SyntaxNode[]): void {
  const attached: Attached = { args: [], followers: [] };
  const own = node.children.filter((child) => child.type.endsWith('_redirect'));
  for (const redirect of [...own, ...redirects]) addRedirect(walk, redirect, attached);
  const assigned = node.children.filter((child) => child.type === 'variable_assignment');
  const rest = node.children.filter((child) => !own.includes(child) && !assigned.includes(child));
  const words = readWords(
    walk,
    [...rest, ...attached.args].sort((a, b) => a.startIndex - b.startIndex),
  );
  const assignments = assigned.map((child) => readAssignment(walk, child));
  // The grammar takes the keywords of `time { …; }` and `coproc { …; }` for programs.
  if (words.some(({ value }, index) => /^[{}]$/.test(value) && index === 0))
    walk.script.unreadable.push('syntax that could not be parsed');
  addCommand(walk, assignments, words, attached.input);
  for (const follower of attached.followers) visit(walk, follower);
}

/** `[ a > b ]` writes to b, although the grammar sees a comparison. */
function visitTest(walk: Walk, node: SyntaxNode): void {
  const isPlain = node.children[0]?.type === '[';
  node.walk((inner) => {
    if (SUBSHELLS.includes(inner.type)) return false;
    if (isPlain && !inner.isNamed && /[<>|&;]/.test(inner.type))
      walk.script.unreadable.push('an operator inside [ ]');
    if (inner.type === 'test_operator' && (isPlain ? /^-[vR]$/ : ARITHMETIC_TEST).test(inner.text))
      walk.script.subtle.push('arithmetic');
    return true;
  });
  visitChildren(walk, node);
}

function visitList(walk: Walk, node: SyntaxNode, redirects: readonly SyntaxNode[]): void {
  const before = walk.folders;
  const parts = node.namedChildren;
  parts.forEach((part, index) => {
    if (node.type === 'pipeline') walk.folders = before;
    else if (index > 0 && node.childOfType('||')) walk.folders = unite(before, walk.folders);
    const reached = walk.folders;
    visit(walk, part, index === parts.length - 1 ? redirects : []);
    if (index > 0 && !node.childOfType('&&')) walk.folders = unite(reached, walk.folders);
  });
}

/** After each statement the script may be wherever it was before or during it, unless a `cd` surely worked. */
function visitChildren(walk: Walk, node: SyntaxNode): void {
  node.children.forEach((child, index) => {
    const before = walk.folders;
    const first = walk.script.commands.length;
    visit(walk, child);
    if (walk.folders === before) return;
    const isSure =
      child.type === 'command' && node.children[index + 1]?.type !== '&' && walk.folders?.every(isFolder);
    if (isSure && ['program', ...SUBSHELLS].includes(node.type)) return;
    const passed = walk.script.commands.slice(first).map((command) => command.folders);
    walk.folders = [before, ...passed].reduce(unite, walk.folders);
  });
}

function visitCompound(walk: Walk, node: SyntaxNode): void {
  const before = walk.folders;
  if (LOOPS.includes(node.type) && /\b(cd|pushd|popd)\b/.test(node.text)) walk.folders = undefined;
  const variable = node.type === 'for_statement' ? node.childForFieldName('variable') : null;
  if (variable) {
    walk.guesses.delete(variable.text);
    addCommand(walk, [`${variable.text}=`], []);
  }
  if (node.type === 'expansion' && !PLAIN_EXPANSION.test(node.text)) walk.script.subtle.push(node.text);
  if (Object.hasOwn(SUBTLE_NODES, node.type)) walk.script.subtle.push(SUBTLE_NODES[node.type] ?? '');
  visitChildren(walk, node);
  if (SUBSHELLS.includes(node.type)) walk.folders = before;
}

/** The grammar hangs a redirect on a whole list or pipeline, where Bash gives it to the last command. */
function visit(walk: Walk, node: SyntaxNode, redirects: readonly SyntaxNode[] = []): void {
  if (['command', 'declaration_command', 'unset_command'].includes(node.type))
    return visitCommand(walk, node, redirects);
  if (['list', 'pipeline', 'negated_command'].includes(node.type)) return visitList(walk, node, redirects);
  if (node.type === 'redirected_statement') {
    const body = node.childForFieldName('body');
    const all = [...node.namedChildren.filter((child) => child !== body), ...redirects];
    if (body) return visit(walk, body, all);
    return visitRedirects(walk, all);
  }
  visitRedirects(walk, redirects);
  if (node.type.endsWith('_redirect')) visitRedirects(walk, [node]);
  else if (node.type === 'variable_assignment') addCommand(walk, [readAssignment(walk, node)], []);
  else if (node.type === 'test_command') visitTest(walk, node);
  else visitCompound(walk, node);
}

/** For redirects that belong to no simple command. A word after one is then a command of its own. */
function visitRedirects(walk: Walk, redirects: readonly SyntaxNode[]): void {
  const attached: Attached = { args: [], followers: [] };
  for (const redirect of redirects) addRedirect(walk, redirect, attached);
  if (attached.args.length > 0) addCommand(walk, [], readWords(walk, attached.args), attached.input);
  for (const follower of attached.followers) visit(walk, follower);
}

/** Never fails on bad text: what it cannot read, it lists as `unreadable`. */
export async function parseScript(text: string, cwd: string, userFolder: string): Promise<Script> {
  const script: Script = { commands: [], redirects: [], unreadable: [], subtle: [] };
  if (text.length > MAX_LENGTH) return { ...script, unreadable: ['more than 128 KB of text'] };
  await loadBashGrammar();
  try {
    addScript({ script, userFolder, guesses: new Map(), folders: [cwd], nesting: 0 }, text);
  } catch (error) {
    script.unreadable.push(`syntax that could not be parsed (${describeError(error)})`);
  }
  return script;
}
