/** What one file holds, for the tools that describe it. */
import type { Issue } from '../../../shared/health.ts';
import { abbreviate } from '../../../shared/text.ts';
import type { JobContext } from '../jobs/job.ts';
import { NONE, type Definition, type Facts, type Import } from '../languages/facts.ts';
import { languageOf } from '../languages/index.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { DEFAULT_LIMITS, findIssues, rankIssues } from '../metrics/issues.ts';
import { complexityOfFile } from '../metrics/measure.ts';
import { findMeasured } from './navigate.ts';
import type { ProjectView } from './project-view.ts';
import { openCode, type CodeInput } from './snippet.ts';
import { describeSignature, requireSource } from './symbols.ts';

const MAX_SUMMARY_LENGTH = 160;
/** Finding a definition's comment takes time in proportion to the number of its siblings. */
const MAX_DOCUMENTED = 3000;

export interface SymbolInfo extends Pick<
  Definition,
  'name' | 'kind' | 'line' | 'exported' | 'decorators' | 'bases'
> {
  qualified_name: string;
  end_line: number;
  /** How many named definitions it is inside. */
  depth: number;
  signature: string;
  parameters?: string[];
  is_async?: boolean;
  complexity?: number;
  /** The first line of its documentation. */
  doc?: string;
}

export interface ImportInfo {
  module: string;
  name?: string;
  alias?: string;
  line: number;
}

export interface FileStructure {
  file: string;
  language: string;
  lines: number;
  codeLines: number;
  complexity: number;
  doc?: string;
  symbols: SymbolInfo[];
  imports: ImportInfo[];
  exports: string[];
  issues: Issue[];
  errorLine?: number;
}

function summarise(documentation: string | undefined): string | undefined {
  const lines = documentation
    ?.split('\n')
    .map((line) => line.replace(/^\s*([rub]?["']+|[/*#!]+)|(["']+|\*\/)\s*$/gi, '').trim());
  const first = lines?.find(Boolean);
  return first && abbreviate(first, MAX_SUMMARY_LENGTH);
}

/** The first of the comments that stand directly above an offset. */
function findCommentAbove(root: SyntaxNode, offset: number): SyntaxNode | undefined {
  let node = root.descendantForIndex(offset);
  while (node.parent?.startIndex === offset && node.parent !== root) node = node.parent;
  const siblings = node.parent?.children ?? [];
  let comment: SyntaxNode | undefined;
  for (let at = siblings.indexOf(node) - 1; at >= 0; at--) {
    const [candidate, before] = [siblings[at], siblings[at - 1]];
    if (
      !candidate?.isComment ||
      candidate.endLine < (comment ?? node).line - 1 ||
      before?.endLine === candidate.line
    )
      break;
    comment = candidate;
  }
  return comment;
}

function findDoc(
  project: ProjectView,
  file: string,
  { start, nameOffset, scope }: Definition,
): string | undefined {
  const root = project.tree(file)?.rootNode;
  const node = scope === NONE ? undefined : root?.descendantForIndex(nameOffset).parent;
  const own = node ? languageOf(file)?.shape.findDocumentation?.(node) : undefined;
  return summarise((own ?? (root && findCommentAbove(root, start)))?.text);
}

function listSymbols(project: ProjectView, file: string, { definitions }: Facts): SymbolInfo[] {
  const depths: number[] = [];
  return definitions.flatMap((definition): SymbolInfo[] => {
    const { name, kind, line, exported, decorators, bases, parameters, parent } = definition;
    const depth = depths[parent] ?? 0;
    depths.push(name.startsWith('<') ? depth : depth + 1);
    if (name.startsWith('<')) return [];
    const place = {
      name,
      qualified_name: definition.qualifiedName,
      kind,
      line,
      end_line: definition.endLine,
      depth,
    };
    const details = parameters && {
      parameters: parameters.map((each) => each.name),
      is_async: definition.async === true,
      complexity: findMeasured(project, file, definition)?.complexity,
    };
    const signature = name + describeSignature(definition);
    return [
      {
        ...place,
        signature,
        exported,
        decorators,
        bases,
        ...details,
        doc: depths.length <= MAX_DOCUMENTED ? findDoc(project, file, definition) : undefined,
      },
    ];
  });
}

export function describeImport({ bindings }: Facts, { module, name, binding, line }: Import): ImportInfo {
  const local = bindings[binding]?.name;
  const isImplied = local === name || (name === undefined && module.split(/[./]/).includes(local ?? ''));
  return { module, name, alias: isImplied ? undefined : local, line };
}

function listExports({ exports, definitions }: Facts): string[] {
  const listed = exports.map(({ name }) => (name === '=' ? 'default' : name));
  const declared = definitions.filter(
    (each) => each.exported && each.parent === NONE && each.name === each.qualifiedName,
  );
  return [...new Set(listed.length > 0 ? listed : declared.map(({ name }) => name))];
}

export function describeStructure(input: CodeInput, job: JobContext): FileStructure {
  const { project, path } = openCode(job.project, input);
  const { rootNode } = requireSource(project, path, project.tree(path));
  const facts = requireSource(project, path, project.facts(path));
  const metrics = requireSource(project, path, project.get('metrics', path));
  const [file, language] = [project.label(path), languageOf(path)];
  return {
    file,
    language: language?.name ?? '',
    lines: metrics.lines,
    codeLines: metrics.codeLines,
    complexity: complexityOfFile(metrics),
    doc: summarise(language?.shape.findDocumentation?.(rootNode)?.text),
    symbols: listSymbols(project, path, facts),
    imports: facts.imports.map((each) => describeImport(facts, each)),
    exports: listExports(facts),
    issues: rankIssues(findIssues(file, metrics, DEFAULT_LIMITS)),
    errorLine: metrics.errorLine,
  };
}

/** Null when nothing was found but the scan did not cover the whole file. */
export async function checkSecurity({ path }: { path: string }, job: JobContext): Promise<boolean | null> {
  const { scanFiles } = await import('../flow/scan.ts');
  const { vulnerabilities, skipped, limits } = scanFiles(job.project, [path], {
    isOutOfTime: job.isOutOfTime,
  });
  if (vulnerabilities.length > 0) return true;
  return skipped.length + limits.length > 0 ? null : false;
}
