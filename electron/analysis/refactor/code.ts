/** Reading the file that is to be changed, and finding things in it. */
import { LatheError } from '../../../shared/errors.ts';
import { isReadable, readSourceFile, type SourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { requireSource } from '../index/symbols.ts';
import { findAncestor } from '../languages/equivalence-rules.ts';
import { languageOf } from '../languages/index.ts';
import type { RefactorRules } from '../languages/refactor-rules.ts';
import { REFACTOR_RULES } from '../languages/refactor.ts';
import type { SourceText, SyntaxNode } from '../languages/syntax.ts';
import type { Span } from './draft.ts';

export const refusal = (message: string): LatheError => new LatheError(message, { code: 'unsafe' });

export const refactorRulesOf = (project: ProjectView, file: string): RefactorRules =>
  REFACTOR_RULES[requireSource(project, file, languageOf(file)).family];

export function openSource(project: ProjectView, file: string): SourceFile {
  requireSource(project, file, project.facts(file));
  const read = readSourceFile(project, file);
  if (isReadable(read)) return read;
  throw new LatheError(`${project.label(file)} ${read.reason}. Mend that first.`, { code: 'syntax' });
}

export const describePlace = (project: ProjectView, file: string, offset: number): string =>
  `${project.label(file)}:${project.source(file)?.lineAt(offset) ?? 1}`;

export const findLineStart = (source: SourceText, offset: number): number =>
  source.offsetAt(source.lineAt(offset));

export const readIndent = (source: SourceText, offset: number): string =>
  /^[ \t]*/.exec(source.lines(source.lineAt(offset)))?.[0] ?? '';

const startsLine = ({ source, startIndex }: SyntaxNode): boolean =>
  source.text.slice(findLineStart(source, startIndex), startIndex).trim() === '';

export const isLicence = ({ isComment, text }: SyntaxNode): boolean =>
  isComment && /copyright|SPDX-|@license|licensed under/i.test(text);

/** With the comments and attributes directly above it, and a comment at the end of its last line. */
export function spanWithComments(node: SyntaxNode): Span {
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  let first = node;
  for (let at = index - 1; at >= 0; at--) {
    const above = siblings[at] as SyntaxNode;
    const isForFile = isLicence(above) || /^(#!|\/\/!|\/\*!|#.*coding[:=])/.test(above.text);
    const isAttached = above.isComment && above.endLine >= first.line - 1 && startsLine(above) && !isForFile;
    if (!isAttached && above.type !== 'attribute_item') break;
    first = above;
  }
  const next = siblings[index + 1];
  const last = next?.isComment && next.line === node.endLine ? next : node;
  // Where semicolons are left out, one that opens a line guards the statement after it, and stays with that.
  const isGuard = /\n\s*;$/.test(node.text) && next?.line === node.endLine && !next.isComment;
  const text = isGuard ? node.text.slice(0, -1) : last.text;
  return { start: first.startIndex, end: last.startIndex + text.trimEnd().length };
}

/** The largest node that starts where a definition does and ends with it. */
export function findWhole(root: SyntaxNode, { start, end }: Span): SyntaxNode {
  let node = root.descendantForIndex(end - 1);
  while (node.parent?.parent && node.parent.startIndex >= start && node.parent.endIndex <= end)
    node = node.parent;
  return node.type === 'block' && node.namedChildren.length === 1 ? (node.firstNamedChild ?? node) : node;
}

/** Gives lines after the first another indent, except inside strings, where white space is content. */
export function reindent(
  root: SyntaxNode,
  { start, end }: Span,
  from: string,
  to: string,
  isString: (node: SyntaxNode) => boolean,
): string {
  return root.source.text
    .slice(start, end)
    .replace(/\n([ \t]*)(?=[^\n])/g, (whole: string, indent: string, at: number) => {
      const node = root.descendantForIndex(start + at);
      const string = isString(node) ? node : findAncestor(node, isString);
      const isDocumentation = string?.parent?.type === 'expression_statement';
      if (string && !isDocumentation) return whole;
      return `\n${to}${indent.startsWith(from) ? indent.slice(from.length) : ''}`;
    });
}

export const splitWords = (name: string): string[] =>
  name
    .split(/[^\p{L}\p{N}]+|(?<=[a-z\d])(?=[A-Z])/u)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
