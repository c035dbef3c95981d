/** The functions that a change touched and the code that it moved, with both ends of each. */
import type { ChangedFunction, FunctionSide, Move, Place } from '../../../shared/protocol/review.ts';
import { nameOf } from '../diff/align.ts';
import { NONE, type Definition } from '../languages/facts.ts';
import type { Shape } from '../languages/shapes.ts';
import type { Outcome } from './compare.ts';
import type { StatementPair } from './pairing.ts';
import type { SourceFile } from './source-file.ts';

function placeOf({ view, path, source }: SourceFile, { start, end }: Pick<Shape, 'start' | 'end'>): Place {
  return {
    file: view.label(path),
    line: source.lineAt(start),
    endLine: source.lineAt(Math.max(start, end - 1)),
  };
}

export function listMoves(outcome: Outcome, verified: Outcome | undefined): Move[] {
  const verifiedStarts = new Set(
    [...(verified?.pairs.filter(({ moved }) => moved) ?? []), ...(verified?.reordered ?? [])].map(
      ({ before }) => `${before.file.path} ${before.shape.start}`,
    ),
  );
  const edited = new Set(outcome.rejected.slots.values());
  const isDisplaced = (pair: StatementPair): boolean =>
    pair.moved ||
    outcome.reordered.includes(pair) ||
    (outcome.rejected.pairs.has(pair) && pair.before.file.path === pair.after.file.path);
  return outcome.pairs.flatMap((pair) => {
    const { before, after } = pair;
    const members = pair.reordered.map(([old, current]): Move => ({
      name: nameOf(current) ?? 'a member',
      from: placeOf(before.file, old),
      to: placeOf(after.file, current),
      edited: old.hash !== current.hash,
      verified: Boolean(verified?.changed.has(after.file.path)),
    }));
    if (!isDisplaced(pair)) return members;
    const isVerified = verifiedStarts.has(`${before.file.path} ${before.shape.start}`);
    const ends = { from: placeOf(before.file, before.shape), to: placeOf(after.file, after.shape) };
    return [
      { name: after.name ?? 'top-level code', ...ends, edited: edited.has(pair), verified: isVerified },
      ...members,
    ];
  });
}

function listFunctions({ facts }: SourceFile): Definition[] {
  const isNested = ({ parent }: Definition): boolean =>
    parent !== NONE &&
    (facts.definitions[parent]?.parameters !== undefined ||
      isNested(facts.definitions[parent] as Definition));
  return facts.definitions.filter(
    (definition) => definition.parameters && !isNested(definition) && !definition.name.startsWith('<'),
  );
}

const describe = (file: SourceFile, definition: Definition): FunctionSide => ({
  name: definition.qualifiedName,
  ...placeOf(file, definition),
});

/** By the path of the file that has the function now, or had it last. */
export function listChangedFunctions(outcome: Outcome): Map<string, ChangedFunction[]> {
  const isTouched = (file: SourceFile, { line, endLine }: Definition): boolean =>
    outcome.findings.some(
      (finding) =>
        finding.file === file.path &&
        Boolean(finding.removed) === (file.view === outcome.before) &&
        finding.line <= endLine &&
        line <= (finding.endLine ?? finding.line),
    );
  const [old = [], current = []] = (['before', 'after'] as const).map((side) =>
    outcome.files.flatMap(({ [side]: file }) =>
      file ? listFunctions(file).map((definition) => ({ file, definition })) : [],
    ),
  );
  const partners = new Map<string, number>();
  for (const pair of outcome.pairs)
    for (const link of pair.links)
      partners.set(
        `${pair.after.file.path} ${link.after.children.at(-1)?.start}`,
        link.before.children.at(-1)?.start ?? NONE,
      );
  const changed = new Map<string, ChangedFunction[]>();
  const add = (path: string, entry: ChangedFunction): void =>
    void changed.set(path, [...(changed.get(path) ?? []), entry]);
  const unpaired = new Set(old);
  for (const { file, definition } of current) {
    const owner = file.statements.find(
      ({ shape }) => shape.start <= definition.nameOffset && definition.nameOffset < shape.end,
    );
    const home = owner && outcome.pairOf.get(owner)?.before.file;
    const offset = partners.get(`${file.path} ${definition.nameOffset}`);
    const partner = [...unpaired].find(
      (each) =>
        each.file === home &&
        (offset === undefined
          ? each.definition.qualifiedName === definition.qualifiedName
          : each.definition.nameOffset === offset),
    );
    if (partner) unpaired.delete(partner);
    if (isTouched(file, definition) || (partner && isTouched(partner.file, partner.definition))) {
      add(file.path, {
        before: partner ? describe(partner.file, partner.definition) : null,
        after: describe(file, definition),
      });
    }
  }
  for (const { file, definition } of unpaired)
    if (isTouched(file, definition)) add(file.path, { before: describe(file, definition), after: null });
  return changed;
}
