/** What every refactoring goes through before it is offered: a parse, a check of meanings, and verification. */
import { LatheError } from '../../../shared/errors.ts';
import type { Review } from '../../../shared/protocol/review.ts';
import { isInReach } from '../equivalence/meanings.ts';
import { reviewChange } from '../equivalence/review.ts';
import { isReadable, readSourceFile } from '../equivalence/source-file.ts';
import type { ProjectView } from '../index/project-view.ts';
import { Confidence, resolverOf, targetKey, type Target } from '../index/resolver.ts';
import { findReferenceAt, NONE, type Reference } from '../languages/facts.ts';
import { describePlace, refusal } from './code.ts';
import type { Rendered } from './draft.ts';
import type { BindingTarget } from './find-symbol.ts';

export interface Doubt {
  file: string;
  line: number;
  reason: string;
}

export interface RewrittenFile {
  path: string;
  before: string | null;
  after: string | null;
  /** For a new file: the one whose encoding and line ends it takes. */
  like?: string;
}

export interface Refactoring extends Pick<Review, 'verdict' | 'notes'> {
  /** A sentence without its full stop. */
  summary: string;
  files: RewrittenFile[];
  uncertain: Doubt[];
}

export function listRewritten(
  project: ProjectView,
  texts: Rendered['texts'],
  like?: string,
): RewrittenFile[] {
  return [...texts]
    .map(([path, after]) => ({ path, before: project.text(path) ?? null, after, like }))
    .filter(({ before, after }) => before !== after);
}

/** A file that the grammar could not read before may keep its errors, but gains none. */
export function requireParsed(project: ProjectView, texts: Rendered['texts']): ProjectView {
  const after = project.withFiles(texts);
  for (const [file, text] of texts) {
    const read = text === null ? undefined : readSourceFile(after, file);
    if (!read || isReadable(read)) continue;
    const [old = 0, current = 0] = [project, after].map((view) => view.tree(file)?.errorOffsets.length);
    if (old > 0 && current <= old && current > 0) continue;
    const line = after.source(file)?.lines(read.line).trim().slice(0, 120);
    throw new LatheError(
      `Nothing was changed: ${project.label(file)} would not parse at line ${read.line}${line ? `: ${line}` : '.'}`,
      { code: 'syntax' },
    );
  }
  return after;
}

function describeTarget(view: ProjectView, target: Target | undefined): string {
  if (target?.kind === 'module') return `the module ${view.label(target.path)}`;
  if (target?.kind !== 'binding') return target ? `${target.name} from outside the workspace` : 'nothing';
  return `the one at ${describePlace(view, target.file, view.facts(target.file)?.bindings[target.binding]?.offset ?? 0)}`;
}

interface MeaningCheck {
  before: ProjectView;
  after: ProjectView;
  files: Iterable<string>;
  follow: Rendered['follow'];
  /** The same binding on the new side. */
  carry(this: void, target: BindingTarget): Target | undefined;
  isWatched(this: void, reference: Reference, file: string): boolean;
}

function isKept({ carry }: MeaningCheck, old: Target[], current: Target[]): boolean {
  // What is outside the workspace is named by a path that an import may now spell differently.
  const keyOf = (target: Target | undefined): string =>
    target?.kind === 'external' ? (target.name.split(/\W/).at(-1) ?? '') : target ? targetKey(target) : '';
  const expected = new Set(old.map((target) => keyOf(target.kind === 'binding' ? carry(target) : target)));
  return current.length > 0 && current.every((target) => expected.has(keyOf(target)));
}

/** Refuses a change after which a name would mean something else, or be out of reach. */
export function requireSameMeanings(check: MeaningCheck): void {
  const { before, after, follow } = check;
  const [oldResolver, newResolver] = [resolverOf(before), resolverOf(after)];
  for (const file of new Set(check.files)) {
    before.facts(file)?.references.forEach((reference, index) => {
      const place = check.isWatched(reference, file) && follow({ file, offset: reference.offset });
      const facts = place && after.facts(place.file);
      if (!facts || (reference.shorthand === 'property' && reference.form === 'member')) return;
      const old = oldResolver.resolve(file, index);
      const first = findReferenceAt(facts, place.offset);
      if (old.confidence < Confidence.inferred || first === NONE) return;
      const twins = [first, first + 1].filter((at) => facts.references[at]?.offset === place.offset);
      const meanings = twins.map((at) => newResolver.resolve(place.file, at).targets);
      const where = `${facts.references[first]?.name} at ${describePlace(before, file, reference.offset)}`;
      const targets = meanings.find((each) => isKept(check, old.targets, each));
      const isForeignMember =
        reference.form !== 'name' && old.targets.every(({ kind }) => kind === 'external');
      if (!targets && !isForeignMember)
        throw refusal(
          `Nothing was changed: ${where} means ${describeTarget(before, old.targets[0])}, and would mean ${describeTarget(after, meanings[0]?.[0])}.`,
        );
      if (
        targets &&
        isInReach(before, { file, targets: old.targets }) &&
        !isInReach(after, { file: place.file, targets })
      )
        throw refusal(`Nothing was changed: ${where} would no longer be visible from there.`);
    });
  }
}

/** What verification objects to is added to the doubts, once for each reason. */
export async function conclude(
  project: ProjectView,
  summary: string,
  files: RewrittenFile[],
  doubts: Doubt[] = [],
): Promise<Refactoring> {
  const { verdict, notes, residual } = await reviewChange(summary, files, {
    bare: project,
    load: () => Promise.resolve(project),
  });
  const objections = new Map(
    residual.toReversed().map(({ file, line, reason }) => [reason, { file, line, reason }]),
  );
  return { summary, files, verdict, notes, uncertain: [...doubts, ...[...objections.values()].reverse()] };
}
