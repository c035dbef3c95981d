/** Ways to reach a name that no resolver sees: strings, other kinds of file, and reflection. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { isTestFile } from '../index/spelling.ts';
import { findAncestor, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { findReferenceAt, NONE, type Facts } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { locate, type Declared } from './comparison.ts';
import { rulesOf } from './source-file.ts';

const PROSE =
  /\.(md|markdown|rst|adoc|lock|sum|svg|map|po|pot|patch|diff)$|^(licen[cs]e|changes|changelog|release.?notes|history|news|readme|authors|notice|contributors|copying)\b|-lock\.\w+$|^\.(git\w+|mailmap)$/i;
const SETTINGS = /\.(jsonc?|ya?ml|toml|ini|cfg|properties)$/;
const FOREIGN_CODE = /\.(s|c|h|cc|cpp|tmpl|tpl|gotmpl|gohtml|html|j2|jinja|in)$/i;

export const escapePattern = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

const wordPattern = (word: string): RegExp =>
  new RegExp(`(?<![\\p{L}\\p{N}_])${escapePattern(word)}(?![\\p{L}\\p{N}_])`, 'gu');

export function listFilesWith(view: ProjectView, word: string): string[] {
  return view.remember(`files with ${word}`, () => {
    const pattern = wordPattern(word);
    return view.allFiles().filter((file) => {
      const text = view.text(file);
      return text?.includes(word) && text.search(pattern) >= 0;
    });
  });
}

export const listCodeWith = (view: ProjectView, word: string, rules: EquivalenceRules): string[] =>
  listFilesWith(view, word).filter((file) => rulesOf(file) === rules);

/** The word by which an import or a setting would name this file. */
export function stemOf(file: string): string {
  const name = path.basename(file).replace(/(\.d)?\.\w+$/, '');
  return /^(index|__init__|mod)$/.test(name) ? path.basename(path.dirname(file)) : name;
}

export interface Occurrence {
  file: string;
  facts: Facts;
  index: number;
}

/** Every reference with this name, in the files of one language. */
export function listOccurrences(view: ProjectView, name: string, rules: EquivalenceRules): Occurrence[] {
  return listCodeWith(view, name, rules).flatMap((file) => {
    const facts = view.facts(file);
    return (
      facts?.references.flatMap((reference, index) =>
        reference.name === name ? { file, facts, index } : [],
      ) ?? []
    );
  });
}

export const findToken = (view: ProjectView, file: string, offset: number): SyntaxNode | undefined =>
  view.tree(file)?.rootNode.descendantForIndex(offset);

const findEnclosing = (node: SyntaxNode, accept: (node: SyntaxNode) => boolean): SyntaxNode | undefined =>
  accept(node) ? node : findAncestor(node, accept);

/** Whether a string is only ever shown to someone. */
function isMessage(string: SyntaxNode, { naming }: EquivalenceRules): boolean {
  // In a test such as `'name' in object` it is the answer that is shown, and not the string.
  const operator = string.parent?.childForFieldName('operator')?.type;
  if (
    (operator && operator !== '+' && operator !== '%') ||
    /^(subscript|comparison)/.test(string.parent?.type ?? '')
  )
    return false;
  const holders = [string, string.parent, string.parent?.parent];
  const isArgument = /^(binary|keyword|concatenated)/.test(string.parent?.type ?? '');
  if (isArgument) holders.push(string.parent?.parent?.parent);
  return (
    holders.some((node) => node && (naming.isPrinting(node) || naming.isRaising(node))) ||
    Boolean(findAncestor(string, naming.isRaising) && /\s/.test(string.text))
  );
}

function couldName(string: SyntaxNode, offset: number, word: string): boolean {
  const { text } = string;
  if (/^\w*(["'`])[\w.:/#$@*\\-]+\1$/.test(text) || text.includes('>>>')) return true;
  // A statement that is only a string is documentation.
  if (string.parent?.type === 'expression_statement') return false;
  const at = offset - string.startIndex;
  return (
    /(\w[.:]|\{\{?\s*\.?|import )$/.test(text.slice(Math.max(0, at - 8), at)) ||
    /^(\(|\.\w)/.test(text.slice(at + word.length))
  );
}

export interface MentionOptions {
  /** The language of the thing named. */
  rules: EquivalenceRules;
  /** Counts only in a string or a file that also has this word. */
  beside?: string;
  /** Tokens of code that are no reference, such as those of attributes, do not count. */
  onlyText?: boolean;
  /** The word names a definition, which the key of a mapping cannot reach without reflection. */
  isCode?: boolean;
  /** Counts in a string only after `.` or `::`. */
  isQualified?: boolean;
  /** False for a string of the same language that cannot name it, although it has the word at `offset`. */
  acceptString?(this: void, string: SyntaxNode, file: string, offset: number): boolean;
  /** The same for a file that is not code in that language. */
  acceptText?(this: void, file: string, offset: number): boolean;
}

/** In a settings file a word counts as a value, a call or part of a dotted path, and not as a key or in prose. */
function findInText(
  file: string,
  text: string,
  word: string,
  { acceptText }: MentionOptions,
): number | undefined {
  return [...text.matchAll(wordPattern(word))].find(({ index }) => {
    if (acceptText?.(file, index) === false) return false;
    if (!SETTINGS.test(file) || word.includes('.')) return true;
    const [before, after] = [
      text.slice(Math.max(0, index - 8), index),
      text.slice(index + word.length, index + word.length + 8),
    ];
    const isValue = /(["'=[,]|[:=,-] +|^ *|\n *)$/.test(before) && /^["']? *([\n,\]}#]|$)/.test(after);
    return isValue || /\w[.:#/]$|-m $|\{\{ ?$/.test(before) || /^(\(|[.:]\w)/.test(after);
  })?.index;
}

const isBeside = ({ text, parent }: SyntaxNode, word: string, beside: string | undefined): boolean =>
  !beside ||
  text.includes(beside) ||
  (text.length === word.length + 2 && Boolean(parent?.text.includes(beside)));

function isPlainKey(view: ProjectView, string: SyntaxNode, word: string, rules: EquivalenceRules): boolean {
  const { keys } = rules.naming;
  if (!keys?.isKey(string) || string.text.slice(1, -1) !== word) return false;
  return !view.remember(`lookups ${keys.lookups.source}`, () =>
    findReflection(view, listCode(view, rules), keys.lookups),
  );
}

function findInCode(
  view: ProjectView,
  file: string,
  word: string,
  options: MentionOptions,
): number | undefined {
  const { rules, beside, onlyText, isCode, isQualified, acceptString, acceptText } = options;
  const [own, facts, text] = [rulesOf(file), view.facts(file), view.text(file) ?? ''];
  if (!own || !facts) return findInText(file, text, word, options);
  if (own !== rules && rules.naming.compiled) return undefined;
  const isImported = (offset: number): boolean =>
    facts.imports.some(({ moduleStart, moduleEnd }) => moduleStart <= offset && offset < moduleEnd);
  const isInString = (string: SyntaxNode, index: number): boolean => {
    if (isQualified && !/[.:]/.test(text.charAt(index - 1))) return false;
    if (isCode && own === rules && isPlainKey(view, string, word, rules)) return false;
    if (!isBeside(string, word, beside) || isMessage(string, own) || !couldName(string, index, word))
      return false;
    return (own === rules ? acceptString?.(string, file, index) : acceptText?.(file, index)) !== false;
  };
  return [...text.matchAll(wordPattern(word))].find(({ index }) => {
    const token =
      findReferenceAt(facts, index) === NONE && !isImported(index) && findToken(view, file, index);
    if (!token) return false;
    // The text of a Rust documentation comment is a comment inside the one that has its marks.
    const comment = findEnclosing(token, ({ isComment, parent }) => isComment && !parent?.isComment);
    if (comment) return own === rules && !beside && own.form.readDirective(comment) !== undefined;
    const string = findEnclosing(token, own.naming.isString);
    if (!string)
      return (
        own === rules &&
        !onlyText &&
        token.type === 'identifier' &&
        !findAncestor(token, ({ type }) => type.startsWith('package'))
      );
    return isInString(string, index);
  })?.index;
}

/** Where `word` stands in a string or in a file that is not code, as `path:line`. */
export function findMention(view: ProjectView, word: string, options: MentionOptions): string | undefined {
  const { rules, beside } = options;
  for (const file of listFilesWith(view, word)) {
    const text = view.text(file) ?? '';
    if (beside && !text.includes(beside)) continue;
    const name = path.basename(file);
    const isInert = PROSE.test(name) || (rules.naming.compiled && !FOREIGN_CODE.test(name));
    if (!rulesOf(file) && isInert) continue;
    const offset = findInCode(view, file, word, options);
    if (offset !== undefined) return locate(view, file, offset);
  }
  return undefined;
}

/** Where a build tool is told the name of a top-level definition, as `path:line`. */
export function findBuildMention(
  view: ProjectView,
  { binding: { name, kind, scope } }: Declared,
  { naming }: EquivalenceRules,
): string | undefined {
  const pattern = scope === 0 && naming.describeBuildMention?.(name, kind);
  if (!pattern) return undefined;
  for (const file of listFilesWith(view, name)) {
    const match = PROSE.test(path.basename(file)) ? null : pattern.exec(view.text(file) ?? '');
    if (match) return locate(view, file, match.index);
  }
  return undefined;
}

/** Where code, and not a comment, matches one of a language's patterns. The token is undefined in a file that was not parsed. */
export function* listMatches(
  view: ProjectView,
  files: readonly string[],
  pattern: RegExp | undefined,
): Generator<{ file: string; offset: number; token?: SyntaxNode }> {
  if (!pattern) return;
  for (const file of files) {
    for (const { index: offset, 0: matched } of view.text(file)?.matchAll(pattern) ?? []) {
      const token = findToken(view, file, offset);
      // Only a format's verb, such as `%T`, acts from inside a string.
      const isText =
        token &&
        (findEnclosing(token, ({ isComment }) => isComment) ??
          (/string_(content|fragment)$/.test(token.type) && !/^(%|\{funcName)/.test(matched)));
      if (!isText) yield { file, offset, token };
    }
  }
}

/** The first of those matches that is accepted, as `path:line`. */
export function findReflection(
  view: ProjectView,
  files: readonly string[],
  pattern: RegExp | undefined,
  accept: (token: SyntaxNode, file: string) => boolean = () => true,
): string | undefined {
  for (const { file, offset, token } of listMatches(view, files, pattern))
    if (!token || accept(token, file)) return locate(view, file, offset);
  return undefined;
}

export const listCode = (view: ProjectView, rules: EquivalenceRules): string[] =>
  view.files().filter((file) => rulesOf(file) === rules);

export const listCodeOutsideTests = (view: ProjectView, rules: EquivalenceRules): string[] =>
  listCode(view, rules).filter((file) => !isTestFile(view.label(file)));
