/** Loading each changed file must run the same code, in the same order, as it did. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf } from '../index/resolver.ts';
import type { EquivalenceRules, LoadEffect } from '../languages/equivalence-rules.ts';
import { NONE, type Import } from '../languages/facts.ts';
import { logic, report, unknown, type Comparison } from './comparison.ts';
import { followModule } from './meanings.ts';
import type { StatementPair } from './pairing.ts';
import { isReadable, readSourceFile, type SourceFile } from './source-file.ts';

/** Something that can be seen to happen. Equal keys on the two sides are the same happening. */
interface Happening {
  key: string;
  description: string;
}

type Step = { offset: number } & ({ loads: string } | { happening: Happening; effect?: LoadEffect });

interface Side {
  comparison: Comparison;
  view: ProjectView;
  rules: EquivalenceRules;
  numbers: Map<StatementPair, number>;
}

const nameFile = ({ comparison, view }: Side, file: string): string =>
  view === comparison.before ? followModule(comparison, file) : file;

function listImportSteps(
  side: Side,
  file: string,
  imported: Import,
  index: number,
  isHoisted: boolean,
): Step[] {
  const { view, rules } = side;
  const offset = isHoisted ? -1 : imported.start;
  const resolver = resolverOf(view);
  const modules = resolver.locate(file, imported.module);
  const files =
    rules.layout.initialisation === 'folder'
      ? modules
      : [...modules.filter(view.has), ...resolver.importedFiles(file, index)];
  if (modules.length > 0)
    return files
      .flatMap((own) => [...(rules.layout.listEnclosing?.(own, view) ?? []), own])
      .map((loads) => ({ offset, loads }));
  // A package that is imported for what it gives is taken to do nothing else.
  const isUsed = view
    .facts(file)
    ?.references.some(
      ({ binding, use }) => binding !== NONE && binding === imported.binding && use !== 'declare',
    );
  if (
    isUsed ||
    imported.name !== undefined ||
    (rules.layout.isStandard(imported.module) && imported.binding !== NONE)
  )
    return [];
  const module = imported.module.startsWith('.')
    ? path.join(path.dirname(file), imported.module)
    : imported.module;
  return [{ offset, happening: { key: module, description: `loading ${imported.module}` } }];
}

function listOwnSteps(side: Side, file: string): Step[] {
  const { comparison, view, rules, numbers } = side;
  const root = view.tree(file)?.rootNode;
  if (!root) return [{ offset: 0, happening: { key: file, description: view.label(file) } }];
  const read = comparison.changed.has(file) ? readSourceFile(view, file) : undefined;
  const statements =
    read && isReadable(read)
      ? read.statements
      : root.namedChildren.filter((node) => !rules.layout.readLinkage(node)).map((node) => ({ node }));
  return statements.flatMap((statement): Step[] => {
    const { node } = statement;
    const effect = rules.layout.readEffect(node, view);
    const pair =
      'file' in statement ? comparison.pairOf.get(statement as StatementPair['before']) : undefined;
    // What was added, removed or put out of order has been reported already.
    if (
      !/^(runs|main|reads)$/.test(effect) ||
      ('file' in statement && (!pair || comparison.rejected.pairs.has(pair)))
    )
      return [];
    const key = pair ? `statement ${numbers.get(pair)}` : `${file} ${node.startIndex}`;
    return [
      {
        offset: node.startIndex,
        effect,
        happening: { key, description: `${view.label(file)}:${node.line}` },
      },
    ];
  });
}

function listFileSteps(side: Side, file: string, listOwn = listOwnSteps): Step[] {
  const { comparison, view, rules } = side;
  const read = comparison.changed.has(file) ? readSourceFile(view, file) : undefined;
  const rejected = new Set(
    read && isReadable(read)
      ? read.entries.filter((entry) => comparison.rejected.entries.has(entry)).map(({ imported }) => imported)
      : [],
  );
  const imports = (view.facts(file)?.imports ?? []).flatMap((imported, index) => {
    if (imported.deferred || rejected.has(imported)) return [];
    const statement = view.tree(file)?.rootNode.children.find(({ endIndex }) => endIndex > imported.start);
    return listImportSteps(
      side,
      file,
      imported,
      index,
      Boolean(statement && rules.layout.readLinkage(statement)?.hoisted),
    );
  });
  return [...imports, ...listOwn(side, file)].sort((a, b) => a.offset - b.offset);
}

/** A module is a file; or a folder, whose imports are loaded in order of path and then its files in order of name. */
function listSteps(side: Side, module: string): Step[] {
  return side.view.remember(`load steps ${module}`, () => {
    if (side.rules.layout.initialisation !== 'folder') return listFileSteps(side, module);
    const files = side.view.filesIn(module)?.filter((file) => file.endsWith('.go')) ?? [];
    const shipped = files.filter((file) => !file.endsWith('_test.go'));
    const keyOf = (step: Step): string => ('loads' in step ? step.loads : step.happening.key);
    const imports = shipped
      .flatMap((file) => listFileSteps(side, file, () => []))
      .sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
    return [...imports, ...files.flatMap((file) => listOwnSteps(side, file))];
  });
}

/** In a circle of imports a module is seen half loaded, so what it has defined by then matters. */
function describeProgress(side: Side, module: string, offset: number): string {
  const { comparison, view, numbers } = side;
  const read = comparison.changed.has(module) ? readSourceFile(view, module) : undefined;
  if (!read || !isReadable(read)) return '';
  const done = read.statements
    .filter(({ shape }) => shape.start < offset)
    .flatMap((statement) => comparison.pairOf.get(statement) ?? []);
  return done
    .filter(({ moved }) => !moved)
    .map((pair) => numbers.get(pair) ?? 0)
    .sort((a, b) => a - b)
    .join(' ');
}

interface Trace {
  happenings: Happening[];
  /** For each statement that only reads, how much had happened by then. */
  readings: Map<string, Happening & { after: number }>;
}

function trace(side: Side, root: string, first: string[]): Trace {
  const readings: Trace['readings'] = new Map();
  const happenings = new Map<string, Happening>();
  const loaded = new Set<string>();
  const loading = new Map<string, number>();
  const load = (module: string, from?: string): void => {
    const offset = loading.get(module);
    const isOwnPackage =
      from !== undefined && side.rules.layout.listEnclosing?.(from, side.view).includes(module);
    if (offset !== undefined && module !== from && !isOwnPackage) {
      const key = `circle ${nameFile(side, module)} ${nameFile(side, from ?? '')} ${describeProgress(side, module, offset)}`;
      happenings.set(key, { key, description: `a circular import of ${side.view.label(module)}` });
    }
    if (loaded.has(module)) return;
    loaded.add(module);
    for (const step of listSteps(side, module)) {
      loading.set(module, step.offset);
      if ('loads' in step) load(step.loads, module);
      else if (step.effect === 'reads')
        readings.set(step.happening.key, { ...step.happening, after: happenings.size });
      else if (step.effect !== 'main' || module === root) happenings.set(step.happening.key, step.happening);
    }
    loading.delete(module);
  };
  for (const module of [...first, root]) load(module);
  return { happenings: [...happenings.values()], readings };
}

function compareTraces(
  comparison: Comparison,
  numbers: Side['numbers'],
  before: SourceFile,
  after: SourceFile,
): void {
  const traces = [before, after].map(({ view, rules, path: file }) => {
    const root = rules.layout.initialisation === 'folder' ? path.dirname(file) : file;
    return trace({ comparison, view, rules, numbers }, root, rules.layout.listEnclosing?.(file, view) ?? []);
  });
  const [old = [], current = []] = traces.map(({ happenings }) => happenings);
  const at = [...old, undefined].findIndex((happening, index) => happening?.key !== current[index]?.key);
  const offset = after.entries[0]?.node.startIndex ?? 0;
  if (at < 0) {
    const shifted = [...(traces[1]?.readings.values() ?? [])].find(
      ({ key, after: count }) => (traces[0]?.readings.get(key)?.after ?? count) !== count,
    );
    if (shifted)
      report(
        comparison,
        unknown(`${shifted.description} now reads its value at another point in loading`),
        after,
        offset,
      );
    return;
  }
  const gained = current.find(({ key }) => !old.some((other) => other.key === key));
  const lost = old.find(({ key }) => !current.some((other) => other.key === key));
  const file = after.view.label(after.path);
  const objection =
    (gained ?? lost)
      ? unknown(
          gained
            ? `loading ${file} now involves ${gained.description}`
            : `loading ${file} no longer involves ${lost?.description}`,
        )
      : logic(`loading ${file} now runs ${current[at]?.description} before ${old[at]?.description}`);
  report(comparison, objection, after, offset);
}

export function checkLoading(comparison: Comparison): void {
  const numbers = new Map(comparison.pairs.map((pair, at) => [pair, at]));
  const seen = new Set<string>();
  for (const { before, after } of comparison.files) {
    const file = after ?? before;
    if (!file || file.rules.layout.initialisation === 'none') continue;
    if (file.rules.layout.initialisation === 'source') {
      if (before && after) compareTraces(comparison, numbers, before, after);
    } else if (!seen.has(path.dirname(file.path))) {
      seen.add(path.dirname(file.path));
      const old = before ?? { ...file, view: comparison.before };
      const current = after ?? { ...file, view: comparison.after };
      if ([old, current].every(({ view, path: own }) => view.filesIn(path.dirname(own))?.length))
        compareTraces(comparison, numbers, old, current);
    }
  }
}
