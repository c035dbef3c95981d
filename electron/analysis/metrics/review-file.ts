/** The jobs that review one file, or compare two versions of one. */
import { LatheError } from '../../../shared/errors.ts';
import type {
  Extraction,
  FunctionChange,
  FunctionMetrics,
  Issue,
  IssueKind,
} from '../../../shared/health.ts';
import { suggestNames } from '../../../shared/near-matches.ts';
import type { ProjectView } from '../index/project-view.ts';
import { chooseLanguage, cleanText, snippetPath } from '../index/snippet.ts';
import { matchesName } from '../index/spelling.ts';
import { requireSource } from '../index/symbols.ts';
import type { JobContext } from '../jobs/job.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { describeExtractions, suggestExtractions } from './extraction.ts';
import { isToken } from './fingerprint.ts';
import { computeScore, DEFAULT_LIMITS, findFunctionIssues, findIssues, rankIssues } from './issues.ts';
import { toPublic, type MeasuredFunction } from './measure.ts';
import type { MeasuredFile } from './measure-project.ts';

/** Each costs a parse of its file. */
const MAX_ADVISED_FUNCTIONS = 60;
const EASED_BY_EXTRACTION = new Set<IssueKind>([
  'long-function',
  'complex-function',
  'many-locals',
  'hard-to-follow',
]);

/** Makes the advice of the first issues concrete. */
export function addExtractions(project: ProjectView, files: MeasuredFile[], issues: Issue[]): void {
  const byLabel = new Map(files.map((each) => [each.file, each]));
  const advised = new Map<string, Extraction[]>();
  for (const issue of issues.filter(({ kind }) => EASED_BY_EXTRACTION.has(kind))) {
    const key = `${issue.file} ${issue.line} ${issue.function}`;
    if (!advised.has(key) && advised.size < MAX_ADVISED_FUNCTIONS) {
      const holder = byLabel.get(issue.file);
      const measured = holder?.metrics.functions.find(
        ({ line, name }) => line === issue.line && name === issue.function,
      );
      advised.set(key, holder && measured ? suggestExtractions(project, holder.path, measured) : []);
    }
    const extractions = advised.get(key);
    if (extractions?.length) Object.assign(issue, { extractions, advice: describeExtractions(extractions) });
  }
}

function measure(project: ProjectView, path: string): MeasuredFile {
  return {
    path,
    file: project.label(path),
    metrics: requireSource(project, path, project.get('metrics', path)),
  };
}

interface FileReview {
  file: string;
  lines: number;
  score: number;
  /** The most complex first. */
  functions: FunctionMetrics[];
  issues: Issue[];
}

export function reviewFile(
  { path }: { path: string },
  { project }: JobContext,
): FileReview & { errorLine?: number } {
  const measured = measure(project, path);
  const { file, metrics } = measured;
  const issues = rankIssues(findIssues(file, metrics, DEFAULT_LIMITS));
  addExtractions(project, [measured], issues);
  const functions = metrics.functions
    .map(toPublic)
    .sort((a, b) => b.complexity - a.complexity || b.lines - a.lines);
  return {
    file,
    lines: metrics.lines,
    score: computeScore(issues, functions.length),
    functions,
    issues,
    errorLine: metrics.errorLine,
  };
}

interface FunctionReview extends FunctionMetrics {
  file: string;
  issues: Issue[];
  extractions: Extraction[];
  /** Functions that the name fits as well. */
  others: { name: string; line: number }[];
  errorLine?: number;
}

export function reviewFunction(
  { path, name }: { path: string; name: string },
  { project }: JobContext,
): FunctionReview {
  const measured = measure(project, path);
  const { file, metrics } = measured;
  const [best, ...others] = metrics.functions
    .filter((each) => matchesName(each.name, name))
    .sort((a, b) => a.name.length - b.name.length || b.lines - a.lines);
  if (!best) {
    const names = metrics.functions.flatMap((each) => [
      each.name,
      each.name.slice(each.name.lastIndexOf('.') + 1),
    ]);
    const hint =
      suggestNames(name, names) ||
      suggestNames(name.slice(name.lastIndexOf('.') + 1), names) ||
      ' Use review_file to list its functions.';
    throw new LatheError(`${file} has no function named ${name}.${hint}`, { code: 'not-found' });
  }
  const issues = rankIssues(findFunctionIssues(file, best, DEFAULT_LIMITS));
  addExtractions(project, [measured], issues);
  return {
    file,
    ...toPublic(best),
    issues,
    extractions: issues.find(({ extractions }) => extractions)?.extractions ?? [],
    others: others.map((other) => ({ name: other.name, line: other.line })),
    errorLine: metrics.errorLine,
  };
}

interface Version {
  measured: MeasuredFunction;
  /** Its tokens, so that layout and comments make no difference. */
  text: string;
}

function listVersions(project: ProjectView, path: string): Map<string, Version[]> {
  const versions = new Map<string, Version[]>();
  const root = project.tree(path)?.rootNode;
  for (const measured of project.get('metrics', path)?.functions ?? []) {
    const text = root ? spellTokens(root.descendantForIndex(measured.start, measured.end)) : '';
    // A function with no name is known by its line, which any edit above it changes.
    const key = measured.name.replace(/<anonymous:\d+>/g, '<anonymous>');
    versions.set(key, [...(versions.get(key) ?? []), { measured, text }]);
  }
  return versions;
}

function spellTokens(node: SyntaxNode): string {
  if (node.isComment) return '';
  return isToken(node) ? `${node.text} ` : `(${node.children.map(spellTokens).join('')})`;
}

function pairVersions(before: Version[], after: Version[]): FunctionChange[] {
  const old = before.filter(({ text }) => !after.some((other) => other.text === text));
  const changes = after
    .filter(({ text }) => !before.some((other) => other.text === text))
    .map(({ measured }): FunctionChange => {
      const was = old.shift();
      return {
        name: measured.name,
        change: was ? 'changed' : 'added',
        before: was && toPublic(was.measured),
        after: toPublic(measured),
      };
    });
  return [
    ...changes,
    ...old.map(({ measured }): FunctionChange => ({
      name: measured.name,
      change: 'removed',
      before: toPublic(measured),
    })),
  ];
}

export interface FileVersions {
  path: string;
  before: string | null;
  after: string | null;
}

interface Comparison {
  path: string;
  functions: FunctionChange[];
  /** Why the list may be incomplete. */
  warnings: string[];
}

function compareVersions(project: ProjectView, versions: FileVersions): Comparison {
  const { path } = versions;
  const warnings: string[] = [];
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const text = versions[side];
    const view = project.withFiles(new Map([[path, text && cleanText(text)]]));
    const listed = listVersions(view, path);
    const [errorLine, reason] = [view.get('metrics', path)?.errorLine, view.whySkipped(path)];
    const subject = side === 'before' ? 'The old code' : 'The new code';
    if (errorLine) warnings.push(`${subject} has a syntax error at line ${errorLine}.`);
    if (reason) warnings.push(`${subject} was skipped: ${reason}.`);
    return listed;
  }) as [Map<string, Version[]>, Map<string, Version[]>];
  const names = new Set([...after.keys(), ...before.keys()]);
  const functions = [...names].flatMap((name) => pairVersions(before.get(name) ?? [], after.get(name) ?? []));
  return { path, functions, warnings };
}

export function compareFunctions(
  { files }: { files: FileVersions[] },
  { project }: JobContext,
): Comparison[] {
  return files.map((versions) => compareVersions(project, versions));
}

export function compareSnippets(
  { before, after, language: name }: { before: string; after: string; language?: string },
  job: JobContext,
): Omit<Comparison, 'path'> & { language: string } {
  const language = chooseLanguage(job.project, [before, after], name);
  const { functions, warnings } = compareVersions(job.project, {
    path: snippetPath(job.project, language),
    before,
    after,
  });
  return { language: language.name, functions, warnings };
}
