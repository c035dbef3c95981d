/** What has to be added or taken away around moved code, and is a part of the move. */
import path from 'node:path';
import type { Difference } from '../diff/align.ts';
import { listWidened } from './check-visibility.ts';
import type { Comparison } from './comparison.ts';
import type { StatementPair } from './pairing.ts';
import { effectOf, listReferences, type SourceFile, type Statement } from './source-file.ts';

export const tradesCode = (comparison: Comparison, file: SourceFile): boolean =>
  file.statements.some((statement) => comparison.pairOf.has(statement));

/** An empty file whose only job is to make a package of a folder that code moved into, or out of. */
export function marksPackage(comparison: Comparison, file: SourceFile): boolean {
  const other = file.view === comparison.after ? comparison.before : comparison.after;
  const folder = path.dirname(file.path);
  const isMarker = file.rules.layout
    .listEnclosing?.(path.join(folder, 'module'), file.view)
    .includes(file.path);
  const holdsMoved = comparison.pairs.some(({ before, after }) =>
    [before, after].some((side) => side.file.path.startsWith(folder + path.sep)),
  );
  return Boolean(isMarker) && holdsMoved && !other.filesIn(folder);
}

const listMoved = (comparison: Comparison, file: SourceFile): Statement[] =>
  file.statements.filter((statement) => comparison.pairOf.get(statement)?.moved);

/** True for a statement that only exports definitions which moved, after they have their values. */
function offersMoved(comparison: Comparison, statement: Statement): boolean {
  const { file, position } = statement;
  const ready = listMoved(comparison, file).filter(
    (moved) => moved.position < position || effectOf(moved) === 'none' || statement.name === '__all__',
  );
  const offered = listReferences(statement).filter(
    ({ form, use, binding }) =>
      form === 'name' && use === 'read' && file.facts.bindings[binding]?.scope === 0,
  );
  return offered.length > 0 && offered.every(({ name }) => ready.some((moved) => moved.name === name));
}

/** A statement with no partner that is there only for moved code: a file's opening lines, an export, or imports of types. */
export function isIncidental(comparison: Comparison, statement: Statement): boolean {
  const { file, node } = statement;
  const isLone = !comparison.twins.has(file);
  if (effectOf(statement) === 'preamble')
    return isLone && (tradesCode(comparison, file) || marksPackage(comparison, file));
  const plumbing = file.rules.layout.readPlumbing?.(node);
  if (plumbing === 'types') return listMoved(comparison, file).length > 0;
  const isNewWhole = plumbing === 'whole' && isLone && file.view === comparison.after;
  return (plumbing === 'offers' || isNewWhole) && offersMoved(comparison, statement);
}

/** A Java file's package follows its folder; `checkPlace` sees that it does. */
export const followsFolder = ({ before, after }: StatementPair): boolean =>
  before.node.type.startsWith('package') && path.dirname(before.file.path) !== path.dirname(after.file.path);

/** True for a name that came into a list of exports, or left it, with its definition; and for its comma. */
function followsExport(comparison: Comparison, pair: StatementPair, { before, after }: Difference): boolean {
  const { file } = before ? pair.before : pair.after;
  const isList = [pair.before, pair.after].every(
    ({ node }) => file.rules.layout.readPlumbing?.(node) === 'whole',
  );
  if (!isList || (before && after) || pair.moved) return false;
  const text = (before ?? after)?.node.text ?? '';
  return listMoved(comparison, file).some(({ name }) => text === ',' || text.slice(1, -1) === name);
}

/** The differences of a statement that no move accounts for. */
export function listDifferences(comparison: Comparison, pair: StatementPair): Difference[] {
  if (followsFolder(pair)) return [];
  return pair.differences.filter(
    (difference) =>
      !listWidened(comparison, pair, difference) && !followsExport(comparison, pair, difference),
  );
}
