/** Plans auto_refactor: long files are split by verified moves, then long functions by extraction. */
import path from 'node:path';
import { LatheError } from '../../../shared/errors.ts';
import { isReadable, readSourceFile, type SourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { isTestFile } from '../index/spelling.ts';
import type { JobContext } from '../jobs/job.ts';
import { languageOf } from '../languages/index.ts';
import { groupBy } from '../languages/refactor-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { refactorRulesOf, spanWithComments, splitWords } from './code.ts';
import { Draft } from './draft.ts';
import { extractFrom } from './extract.ts';
import { completeGroup, listDeclared, listNamesOf } from './move-group.ts';
import { moveStatements } from './move.ts';
import { listRewritten, requireParsed, type Refactoring, type RewrittenFile } from './outcome.ts';

const MAX_FAILURES = 8;
/** A new file is worth having if it holds this share of the limit. */
const LEAST_SHARE = 0.1;
/** The rest of the limit is left for imports. */
const GREATEST_SHARE = 0.9;
const GENERATED = /@generated|DO NOT EDIT|auto-?generated/i;

export interface PlanInput {
  folder: string;
  maxFunctionLines: number;
  maxFileLines: number;
}

export interface Plan {
  moves: { file: string; destination: string; symbols: string[]; lines: number }[];
  extractions: { file: string; function: string; name: string; line: number; lines: number }[];
  /** What is still too long, and why. */
  skipped: { file: string; function?: string; lines: number; reason: string }[];
  /** The files after the moves alone, and after everything. */
  moved: RewrittenFile[];
  files: RewrittenFile[];
}

interface Work extends PlanInput {
  job: JobContext;
  view: ProjectView;
  plan: Plan;
  texts: Map<string, string | null>;
  /** The file that each new one was split from. */
  origins: Map<string, string>;
}

function countLines({ source }: SourceFile, statements: SyntaxNode[]): number {
  const spans = statements.map(spanWithComments);
  return spans.reduce((sum, { start, end }) => sum + source.lineAt(end) - source.lineAt(start) + 2, 0);
}

/** Each definition with all that it needs from its file, so that the new file never imports the old. The largest first. */
function listClusters(file: SourceFile, banned: Set<string>, limit: number): SyntaxNode[][] {
  const { layout } = file.rules;
  const { move } = refactorRulesOf(file.view, file.path);
  const isFree = move.sharesFolder === true || move.allowsCycles === true;
  const canMove = (node: SyntaxNode): boolean =>
    /^(none|binds)$/.test(layout.readEffect(node, file.view)) &&
    !move.isTrailer?.(node) &&
    !listNamesOf(file, [node]).some(
      (name) =>
        banned.has(name) || name === 'main' || name === path.parse(file.path).name || name.startsWith('__'),
    );
  const isDefinition = (node: SyntaxNode): boolean =>
    listDeclared(file, node).length > 0 || layout.initialisation === 'folder';
  return file.statements
    .filter(({ node }) => isDefinition(node))
    .map(({ node }) => completeGroup(file, [node], () => !isFree))
    .filter((group) => group.every(canMove) && countLines(file, group) <= limit)
    .sort((a, b) => countLines(file, b) - countLines(file, a));
}

const nameGroup = (file: SourceFile, group: SyntaxNode[]): string[] =>
  group.flatMap((node) => file.statements.find((statement) => statement.node === node)?.name ?? []);

/** The largest cluster, and then those that share words with it or stand near it, until enough would go. */
function gather(file: SourceFile, clusters: SyntaxNode[][], wanted: number, limit: number): SyntaxNode[] {
  const [seed = [], ...rest] = clusters;
  const words = new Set(nameGroup(file, seed).flatMap((name) => splitWords(name.split('.').at(-1) ?? '')));
  const distance = (group: SyntaxNode[]): number =>
    Math.abs((group.at(-1)?.line ?? 0) - (seed.at(-1)?.line ?? 0)) -
    (nameGroup(file, group).some((name) => splitWords(name).some((word) => words.has(word)))
      ? file.source.lineCount
      : 0);
  let group = seed;
  for (const cluster of rest.sort((a, b) => distance(a) - distance(b))) {
    if (countLines(file, group) >= wanted) break;
    const wider = [...new Set([...group, ...cluster])];
    if (countLines(file, wider) <= limit) group = wider;
  }
  return group.sort((a, b) => a.startIndex - b.startIndex);
}

/** After the word that most of its names share, or else its longest definition. */
function chooseDestination(file: SourceFile, group: SyntaxNode[]): string {
  const { dir, name: stem, ext } = path.parse(file.path);
  const names = nameGroup(
    file,
    group.toSorted((a, b) => b.text.length - a.text.length),
  ).map((name) => name.split('.').at(-1) ?? name);
  if (refactorRulesOf(file.view, file.path).move.namesFileAfterType)
    return path.join(dir, `${names[0]}${ext}`);
  const own = /^(index|__init__|mod|lib|main)$/.test(stem) ? [] : splitWords(stem);
  const counts = groupBy(
    names
      .flatMap((name) => [...new Set(splitWords(name))])
      .filter((word) => word.length > 3 && !own.includes(word)),
    (word) => word,
  );
  const [common] = [...counts.values()]
    .filter(({ length }) => length >= Math.max(2, names.length / 2))
    .sort((a, b) => b.length - a.length);
  const words = [
    ...own,
    ...(common?.slice(0, 1) ?? splitWords(names[0] ?? 'part').filter((word) => !own.includes(word))),
  ];
  const nameFile = languageOf(file.path)?.modules.nameFile ?? ((parts: string[]) => parts.join('_'));
  for (let count = 1; ; count++) {
    const name = nameFile(count > 1 ? [...words, String(count)] : words);
    const isTaken = file.view
      .allFiles()
      .some(
        (other) =>
          other.startsWith(path.join(dir, `${name}.`)) || other.startsWith(path.join(dir, name, path.sep)),
      );
    if (!isTaken && !file.facts.bindings.some((binding) => binding.scope === 0 && binding.name === name))
      return path.join(dir, name + ext);
  }
}

function keep(work: Work, texts: ReadonlyMap<string, string | null>): void {
  for (const [file, text] of texts) work.texts.set(file, text);
  work.view = work.job.project.withFiles(new Map(work.texts));
}

/** The move, or why it is not made. */
async function tryMove(
  file: SourceFile,
  group: SyntaxNode[],
  destination: string,
): Promise<Refactoring | string> {
  try {
    const moved = await moveStatements(
      file,
      group,
      destination,
      refactorRulesOf(file.view, file.path).move.forward !== undefined,
    );
    return moved.verdict === 'mechanical'
      ? moved
      : `a move is not verified: ${moved.uncertain[0]?.reason ?? moved.verdict}`;
  } catch (error) {
    if (error instanceof LatheError && error.code !== 'cancelled')
      return error.message.replace('Nothing was changed: ', '').replace(/\.$/, '');
    throw error;
  }
}

async function splitFile(work: Work, source: string): Promise<void> {
  const { job, plan, maxFileLines } = work;
  const banned = new Set<string>();
  const limit = maxFileLines * GREATEST_SHARE;
  let reason = 'no part of it can stand in a file of its own';
  let goesAlone = false;
  for (let failures = 0; failures < MAX_FAILURES && !job.isOutOfTime();) {
    const file = readSourceFile(work.view, source);
    if (!isReadable(file)) reason = `it ${file.reason}`;
    if (!isReadable(file) || file.source.lineCount <= maxFileLines) break;
    const clusters = listClusters(file, banned, limit);
    const isSingle = goesAlone || refactorRulesOf(work.view, source).move.namesFileAfterType;
    const group = gather(
      file,
      clusters,
      isSingle ? 0 : Math.max(file.source.lineCount - limit, limit / 3),
      limit,
    );
    const lines = countLines(file, group);
    if (group.length === 0 || lines < maxFileLines * LEAST_SHARE) break;
    const destination = chooseDestination(file, group);
    const result = await tryMove(file, group, destination);
    if (typeof result === 'string') {
      const names = nameGroup(file, group);
      const blamed = names.filter((name) => splitAtPunctuation(result).includes(name));
      const isAlone = group.length === clusters[0]?.length;
      for (const name of blamed.length > 0 ? blamed : isAlone ? names : []) banned.add(name);
      goesAlone = blamed.length === 0 && !isAlone;
      reason = result;
      failures++;
      continue;
    }
    goesAlone = false;
    plan.moves.push({
      file: work.view.label(source),
      destination: work.view.label(destination),
      symbols: nameGroup(file, group),
      lines,
    });
    work.origins.set(destination, source);
    keep(work, new Map(result.files.map(({ path: changed, after }) => [changed, after])));
  }
  const lines = work.view.source(source)?.lineCount ?? 0;
  if (lines > maxFileLines)
    plan.skipped.push({
      file: work.view.label(source),
      lines,
      reason: job.isOutOfTime() ? 'time ran out' : reason,
    });
}

const splitAtPunctuation = (text: string): string[] => text.split(/[^\p{L}\p{N}_$]+/u);

function shortenFunctions(work: Work, source: string, taken: Set<string>): Map<string, string | null> {
  const { view, plan, job, maxFunctionLines } = work;
  const long = view.get('metrics', source)?.functions.filter(({ lines }) => lines > maxFunctionLines) ?? [];
  const file = long.length > 0 ? readSourceFile(view, source) : undefined;
  const draft = new Draft(view);
  const label = view.label(source);
  for (const measured of long) {
    const extractions =
      file && isReadable(file) && !job.isOutOfTime()
        ? extractFrom(file, measured, maxFunctionLines, taken)
        : [];
    for (const { name, line, lines, edits } of extractions) {
      plan.extractions.push({ file: label, function: measured.name, name, line, lines });
      for (const edit of edits) draft.edit(source, edit);
    }
    const lines = extractions.reduce((left, each) => left - each.lines + 1, measured.lines);
    const reason = job.isOutOfTime()
      ? 'time ran out'
      : `no ${extractions.length > 0 ? 'other ' : ''}run of its statements is safe to extract`;
    if (lines > maxFunctionLines) plan.skipped.push({ file: label, function: measured.name, lines, reason });
  }
  const { texts } = draft.render();
  try {
    requireParsed(view, texts);
    return texts;
  } catch (error) {
    if (!(error instanceof LatheError) || error.code !== 'syntax') throw error;
    plan.extractions = plan.extractions.filter((each) => each.file !== label);
    plan.skipped.push({
      file: label,
      lines: view.source(source)?.lineCount ?? 0,
      reason: 'extracting from its functions gives code that does not parse',
    });
    return new Map();
  }
}

export async function planRefactoring(input: PlanInput, job: JobContext): Promise<Plan> {
  const { project } = job;
  const plan: Plan = { moves: [], extractions: [], skipped: [], moved: [], files: [] };
  const work: Work = { ...input, job, view: project, plan, texts: new Map(), origins: new Map() };
  const isOwnCode = (file: string): boolean =>
    !isTestFile(project.label(file)) &&
    !/\.(d\.[cm]?ts|pyi)$/.test(file) &&
    !GENERATED.test(project.text(file)?.slice(0, 1000) ?? '');
  const files = project.filesUnder(input.folder).filter(isOwnCode);
  project.prepare('metrics', files);
  const long = files.filter((file) => (project.source(file)?.lineCount ?? 0) > input.maxFileLines);
  for (const [done, file] of long.entries()) {
    job.progress(`Splitting ${project.label(file)}`, done, long.length);
    await splitFile(work, file);
  }
  const listChanged = (): RewrittenFile[] =>
    listRewritten(project, work.texts).map((file) => ({ ...file, like: work.origins.get(file.path) }));
  plan.moved = listChanged();
  const taken = new Set<string>();
  keep(
    work,
    new Map([...files, ...work.origins.keys()].flatMap((file) => [...shortenFunctions(work, file, taken)])),
  );
  plan.files = listChanged();
  return plan;
}
