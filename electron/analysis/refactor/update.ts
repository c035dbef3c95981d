/** Replaces the whole of one definition. */
import { LatheError } from '../../../shared/errors.ts';
import { rulesOf } from '../equivalence/source-file.ts';
import type { JobContext } from '../jobs/job.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { Definition } from '../languages/facts.ts';
import { languageOf, parse } from '../languages/index.ts';
import type { Language } from '../languages/language.ts';
import type { SyntaxNode, SyntaxTree } from '../languages/syntax.ts';
import { findWhole, readIndent, refactorRulesOf, reindent, spanWithComments } from './code.ts';
import { findDefinition, type SymbolInput } from './find-symbol.ts';
import { listRewritten, requireParsed, type RewrittenFile } from './outcome.ts';

export interface Update {
  name: string;
  line: number;
  files: RewrittenFile[];
  linesBefore: number;
  linesAfter: number;
  warnings: string[];
}

function findFirstToken(node: SyntaxNode): SyntaxNode {
  return node.children[0] && !node.isComment ? findFirstToken(node.children[0]) : node;
}

/** Code that was cut from its first token on has lost the indent of its first line only. */
function findOwnIndent(code: string, indent: string): string {
  const own = /^[ \t]*/.exec(code)?.[0] ?? '';
  const [first = '', ...rest] = code.split('\n').filter((line) => line.trim());
  const isCut = own === '' && rest.length > 0 && rest.every((line) => line.startsWith(indent));
  const isBodyOnly =
    first.trimEnd().endsWith(':') && rest.some((line) => !/^\s/.test(line.slice(indent.length)));
  return isCut && !isBodyOnly ? indent : own;
}

export function updateSymbol(input: SymbolInput & { code: string }, { project }: JobContext): Update {
  const { path: file } = input;
  const definition = findDefinition(project, input);
  const { rootNode, source } = project.tree(file) as SyntaxTree;
  const { naming } = rulesOf(file) as EquivalenceRules;
  const given = input.code
    .replace(/^\uFEFF/, '')
    .replace(/\r\n/g, '\n')
    .replace(/^\s*\n/, '')
    .trimEnd();
  if (given === '') throw new LatheError('new_code is empty. To delete a definition, use edit_file.');
  const indent = readIndent(source, definition.start);
  const fragment = parse(languageOf(file) as Language, given.trimStart()).rootNode;
  const code = reindent(
    fragment,
    { start: 0, end: fragment.source.text.length },
    findOwnIndent(given, indent),
    indent,
    naming.isString,
  );

  const warnings: string[] = [];
  const { readExportPrefix } = refactorRulesOf(project, file);
  const codeStart = findFirstToken(fragment).isComment
    ? (fragment.firstNamedChild?.startIndex ?? Infinity)
    : 0;
  const prefix = readExportPrefix?.(source.text.slice(definition.start, definition.end)) ?? '';
  const body = code
    .slice(code.split('\n', fragment.source.lineAt(codeStart) - 1).join('\n').length)
    .trimStart();
  const keepsExport = prefix !== '' && !readExportPrefix?.(body) && !body.startsWith('@');
  if (keepsExport) warnings.push(`new_code had no "${prefix.trim()}", so the old one was kept.`);
  const text = keepsExport ? code.slice(0, code.length - body.length) + prefix + body : code;
  // A comment at the top of the new code stands in for the one above the old.
  const start =
    codeStart > 0
      ? Math.min(definition.start, spanWithComments(findWhole(rootNode, definition)).start)
      : definition.start;

  const texts = new Map([[file, source.text.slice(0, start) + text + source.text.slice(definition.end)]]);
  const after = requireParsed(project, texts);
  const isWritten = ({ nameOffset, qualifiedName }: Definition): boolean =>
    start <= nameOffset && nameOffset < start + text.length && qualifiedName === definition.qualifiedName;
  const written = after.facts(file)?.definitions.find(isWritten);
  if (!written) {
    throw new LatheError(
      `Nothing was changed: new_code does not define ${definition.qualifiedName}. Give the whole definition; to change its name, use rename_symbol.`,
    );
  }
  const neighbour = project
    .facts(file)
    ?.definitions.find(
      (other) =>
        other !== definition &&
        other.start === definition.start &&
        other.end === definition.end &&
        !after.facts(file)?.definitions.some(({ qualifiedName }) => qualifiedName === other.qualifiedName),
    );
  if (neighbour)
    throw new LatheError(
      `Nothing was changed: the same statement defines ${neighbour.name}, which new_code leaves out.`,
    );
  const lost = definition.decorators?.filter((decorator) => !written.decorators?.includes(decorator)) ?? [];
  if (lost.length > 0)
    warnings.push(`These were part of the old definition, and are gone: ${lost.join(', ')}.`);
  return {
    name: definition.qualifiedName,
    line: written.line,
    files: listRewritten(project, texts),
    linesBefore: source.text.slice(start, definition.end).split('\n').length,
    linesAfter: text.split('\n').length,
    warnings,
  };
}
