/** Splits a change into the part that is verified mechanical and the part that someone has to read. */
import { computeHunks, countChangedLines } from '../../../shared/hunks.ts';
import type { Operation, Residual, Review, ReviewFile } from '../../../shared/protocol/review.ts';
import { buildBase } from './base-text.ts';
import { listChangedFunctions, listMoves } from './changed-functions.ts';
import { compare, type Outcome, type Surroundings, type Texts } from './compare.ts';
import { unknown, type Finding, type Objection } from './comparison.ts';
import { listOperations } from './operations.ts';
import { rulesOf } from './source-file.ts';

/** Each attempt at a base gives up on the files that spoilt the one before. */
const MAX_ATTEMPTS = 5;
const MAX_RESIDUAL_LINES = 20_000;

export interface ChangedFile {
  /** Absolute. */
  path: string;
  before: string | null;
  after: string | null;
  /** What its texts do not show, such as a new mode or binary content. It keeps the whole file in the logic. */
  objection?: Objection;
  opaque?: true;
}

const textsOf = (files: readonly ChangedFile[], side: 'before' | 'after'): Texts =>
  new Map(files.map((file) => [file.path, file[side]]));

/** Everything that a move or a rename ties to one of these files. */
function spreadBlame(outcome: Outcome, blamed: Set<string>): void {
  const ties = [
    ...outcome.pairs.map(({ before, after }) => [before.file.path, after.file.path]),
    ...outcome.files.map(({ before, after }) => [before?.path ?? [], after?.path ?? []].flat()),
    ...[...outcome.renames.values()].map(({ before, uses }) => [
      before.file,
      ...uses.map(({ pair }) => pair.after.file.path),
    ]),
  ].filter((tie) => new Set(tie).size > 1);
  for (let size = 0; size !== blamed.size;) {
    size = blamed.size;
    for (const tie of ties)
      if (tie.some((file) => blamed.has(file))) for (const file of tie) blamed.add(file);
  }
}

async function findBase(
  first: Outcome,
  before: Texts,
  surroundings: Surroundings,
): Promise<{ base: Texts; verified?: Outcome }> {
  const withoutBlankLines = (text: string | null | undefined): string | undefined =>
    text
      ?.split('\n')
      .filter((line) => line.trim() !== '')
      .join('\n');
  // Blank lines that came and went with the logic are no operation of their own.
  const isWorthFolding = ([file, text]: [string, string | null]): boolean =>
    text === (first.after.text(file) ?? null)
      ? text !== before.get(file)
      : withoutBlankLines(text) !== withoutBlankLines(before.get(file));
  let base = new Map([...buildBase(first)].filter(isWorthFolding));
  let isRebuilt = false;
  for (let attempt = 0; attempt < MAX_ATTEMPTS && base.size > 0; attempt++) {
    const old = new Map([...base.keys()].map((file) => [file, before.get(file) ?? null]));
    // Files that are all logic are as they were in the base, whatever the surroundings hold.
    const load = async (): ReturnType<Surroundings['load']> => (await surroundings.load()).withFiles(before);
    const verified = await compare(old, base, { bare: surroundings.bare, load });
    const blamed = new Set([...verified.findings.map(({ file }) => file), ...verified.rejected.files]);
    if (blamed.size === 0) return { base, verified };
    // Putting one thing back can strand what followed it, such as the imports of a renamed file. That goes back too.
    const { slots, entries, pairs } = verified.rejected;
    if (!isRebuilt && slots.size + entries.size + pairs.size > 0) {
      base = new Map([...buildBase(verified)].filter(isWorthFolding));
      isRebuilt = true;
      continue;
    }
    if (![...blamed].some((file) => base.has(file))) {
      for (const { before: old, after, moved } of verified.pairs)
        if (moved || old.file.path !== after.file.path) blamed.add(old.file.path);
      for (const { before: renamed, objection } of verified.renames.values())
        if (objection) blamed.add(renamed.file);
      for (const { path } of verified.unsettled.keys()) blamed.add(path);
    }
    spreadBlame(verified, blamed);
    for (const file of blamed) base.delete(file);
  }
  return { base: new Map() };
}

/** One finding for each run of changed lines in a file that is compared only as text. */
function listTextFindings(file: ChangedFile, objection: Objection): Finding[] {
  const hunks = computeHunks(file.before ?? '', file.after ?? '');
  if (hunks.length === 0) return [{ ...objection, file: file.path, line: 1 }];
  return hunks.map(({ oldStart, oldCount, newStart, newCount }) =>
    newCount > 0
      ? { ...objection, file: file.path, line: newStart, endLine: newStart + newCount - 1 }
      : { ...objection, file: file.path, line: oldStart, endLine: oldStart + oldCount - 1, removed: true },
  );
}

function listResidual({ before, after }: Outcome, findings: Finding[]): Residual[] {
  const lines = new Map<string, Residual>();
  for (const { file, line: first, endLine = first, reason, kind, removed } of findings) {
    const source = (removed ? before : after).source(file);
    for (let line = first; line <= endLine && lines.size < MAX_RESIDUAL_LINES; line++) {
      const key = `${file} ${line} ${removed}`;
      if (lines.has(key) || (line > first && source?.lines(line).trim() === '')) continue;
      lines.set(key, { file: after.label(file), line, reason, kind, ...(removed && { removed }) });
    }
  }
  return [...lines.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}

/** Line ends and byte order marks are not in the texts, so a file can change while its text does not. */
function describeRespelling(label: string): Operation {
  return {
    kind: 'formatted',
    subject: label,
    detail: 'line ends or byte order mark',
    files: [label],
    lines: 0,
  };
}

export async function reviewChange(
  title: string,
  changed: readonly ChangedFile[],
  surroundings: Surroundings,
): Promise<Review> {
  const isRespelt = (file: ChangedFile): boolean =>
    !file.objection && file.before === file.after && Boolean(rulesOf(file.path));
  const readable = changed.filter((file) => !file.opaque && !isRespelt(file));
  const [before, after] = [textsOf(readable, 'before'), textsOf(readable, 'after')];
  const first = await compare(before, after, surroundings);
  const findings = [...first.findings];
  for (const file of changed) {
    const fallback = first.fallbacks.get(file.path);
    if (file.objection) findings.unshift({ ...file.objection, file: file.path, line: 1 });
    if (file.objection) first.rejected.files.add(file.path);
    if (fallback) findings.push(...listTextFindings(file, unknown(fallback)));
  }
  const { base, verified } =
    findings.length === 0 ? { base: after, verified: first } : await findBase(first, before, surroundings);
  const functions = findings.length > 0 ? listChangedFunctions(first) : undefined;
  const files = changed.map((file): ReviewFile => {
    const text = base.has(file.path) ? (base.get(file.path) ?? null) : file.before;
    const fallback = file.objection?.reason ?? first.fallbacks.get(file.path);
    return {
      path: file.path,
      label: first.after.label(file.path),
      before: file.before,
      base: text,
      after: file.after,
      logic: countChangedLines(computeHunks(text ?? '', file.after ?? '')),
      needsReview: text !== file.after || fallback !== undefined,
      functions: functions?.get(file.path) ?? [],
      ...(fallback && { fallback }),
      ...(file.opaque && { opaque: true }),
    };
  });
  const operations = [
    ...(verified ? listOperations(verified) : []),
    ...changed.filter(isRespelt).map(({ path }) => describeRespelling(first.after.label(path))),
  ];
  return {
    title,
    verdict:
      findings.length === 0
        ? 'mechanical'
        : findings.some(({ kind }) => kind === 'logic')
          ? 'logic'
          : 'unknown',
    operations,
    residual: listResidual(first, findings),
    notes: changed.length === 0 ? ['Nothing changed.'] : [...(verified?.notes ?? [])],
    lines: {
      logic: files.reduce((total, { logic }) => total + logic.added + logic.removed, 0),
      mechanical: operations.reduce((total, { lines }) => total + lines, 0),
    },
    files: files.sort(
      (a, b) => Number(b.needsReview) - Number(a.needsReview) || a.label.localeCompare(b.label),
    ),
    moves: listMoves(first, verified),
  };
}
