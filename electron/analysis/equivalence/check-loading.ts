/** Loading each changed file must run the same code, in the same order, as it did. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import { resolverOf, targetKey } from '../index/resolver.ts';
import type { EquivalenceRules, LoadEffect } from '../languages/equivalence-rules.ts';
import { NONE, Space, type Import } from '../languages/facts.ts';
import { isSetElsewhere } from './check-order.ts';
import { locate, logic, report, unknown, type Comparison, type Objection } from './comparison.ts';
import { followModule, readMeaning } from './meanings.ts';
import { listOccurrences, stemOf } from './mentions.ts';
import type { StatementPair } from './pairing.ts';
import { isReadable, readSourceFile, type SourceFile } from './source-file.ts';

/** Something that can be seen to happen. Equal keys on the two sides are the same happening. */
interface Happening {
  key: string;
  description: string;
  /** For an import that copies a value: its name. */
  copies?: string;
}

type Step = { offset: number } & (
  | { loads: string; takes?: string }
  | { happening: Happening; effect?: LoadEffect }
);

interface Side {
  comparison: Comparison;
  view: ProjectView;
  rules: EquivalenceRules;
  numbers: Map<StatementPair, number>;
  /** Imports that are used only for types are dropped, as TypeScript does unless it is told not to. */
  dropsTypes: boolean;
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
  const uses = (view.facts(file)?.references ?? []).filter(
    ({ binding, use }) => binding !== NONE && binding === imported.binding && use !== 'declare',
  );
  const isForTypes = imported.binding !== NONE && uses.every(({ space }) => space === Space.type);
  if (side.dropsTypes && isForTypes && rules.layout.dropsTypeImports?.(file)) return [];
  const modules = resolver.locate(file, imported.module);
  const files =
    rules.layout.initialisation === 'folder'
      ? modules
      : [...modules.filter(view.has), ...resolver.importedFiles(file, index)];
  const read = (subject: string, copies?: string): Step => ({
    offset,
    effect: 'reads',
    happening: {
      key: `${nameFile(side, file)} ${subject}`,
      description: `the import of ${subject} in ${view.label(file)}`,
      copies,
    },
  });
  const copy = imported.name && !isHoisted ? [read(imported.name, imported.name)] : [];
  if (modules.length > 0) {
    const loads = files.flatMap((own) => [
      ...(rules.layout.listEnclosing?.(own, view) ?? []).map((outer) => ({ offset, loads: outer })),
      { offset, loads: own, takes: imported.name },
    ]);
    return [...loads, ...copy];
  }
  // A package that is imported for what it gives is taken to do nothing else, but it may read what others have set.
  const isStandard = rules.layout.isStandard(imported.module);
  if (uses.length > 0 || imported.name !== undefined || (isStandard && imported.binding !== NONE))
    return isStandard || rules.layout.initialisation === 'folder' ? copy : [read(imported.module), ...copy];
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
  return side.view.remember(`load steps ${side.dropsTypes} ${module}`, () => {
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
  /** The names that were taken from a half-loaded module before it had them, as the new side spells them. */
  early: Set<string>;
  loaded: Set<string>;
}

function findUnready(
  side: Side,
  module: string,
  name: string | undefined,
  offset: number,
): string | undefined {
  const { comparison, view, rules } = side;
  const bindings = view.facts(module)?.bindings ?? [];
  const index = bindings.findIndex((each) => each.scope === 0 && each.name === name && each.offset > offset);
  const isHoisted = offset < 0 && bindings[index]?.kind === 'function' && !rules.layout.listEnclosing;
  if (index === NONE || isHoisted) return undefined;
  const key = targetKey({ kind: 'binding', file: module, binding: index });
  return (view === comparison.before && comparison.renames.get(key)?.after.binding.name) || name;
}

function trace(side: Side, root: string, first: string[]): Trace {
  const readings: Trace['readings'] = new Map();
  const happenings = new Map<string, Happening>();
  const [early, loaded] = [new Set<string>(), new Set<string>()];
  const loading = new Map<string, number>();
  let count = 0;
  const load = (module: string, from?: string, takes?: string): void => {
    const offset = loading.get(module);
    const isOwnPackage =
      from !== undefined && side.rules.layout.listEnclosing?.(from, side.view).includes(module);
    if (offset !== undefined && module !== from && !isOwnPackage) {
      const key = `circle ${nameFile(side, module)} ${nameFile(side, from ?? '')} ${describeProgress(side, module, offset)}`;
      happenings.set(key, { key, description: `a circular import of ${side.view.label(module)}` });
    }
    const unready = offset !== undefined && findUnready(side, module, takes, offset);
    if (unready) early.add(`${unready} from ${side.view.label(nameFile(side, module))}`);
    if (loaded.has(module)) return;
    loaded.add(module);
    for (const step of listSteps(side, module)) {
      loading.set(module, step.offset);
      if ('loads' in step) load(step.loads, module, step.takes);
      else if (step.effect === 'reads') {
        if (!readings.has(step.happening.key))
          readings.set(step.happening.key, { ...step.happening, after: count });
      } else if ((step.effect !== 'main' || module === root) && !happenings.has(step.happening.key)) {
        happenings.set(step.happening.key, step.happening);
        count++;
      }
    }
    loading.delete(module);
  };
  for (const module of [...first, root]) load(module);
  return { happenings: [...happenings.values()], readings, early, loaded };
}

function judgeHappenings(file: string, old: Happening[], current: Happening[]): Objection | undefined {
  const at = [...old, undefined].findIndex((happening, index) => happening?.key !== current[index]?.key);
  if (at < 0) return undefined;
  const gained = current.find(({ key }) => !old.some((other) => other.key === key));
  if (gained) return unknown(`loading ${file} now involves ${gained.description}`);
  const lost = old.find(({ key }) => !current.some((other) => other.key === key));
  return lost
    ? unknown(`loading ${file} no longer involves ${lost.description}`)
    : logic(`loading ${file} now runs ${current[at]?.description} before ${old[at]?.description}`);
}

function judgeReadings({ view, rules }: SourceFile, old: Trace, current: Trace): Objection | undefined {
  const shifted = [...current.readings.values()].find(
    ({ key, after, copies }) =>
      (old.readings.get(key)?.after ?? after) !== after && (!copies || isSetElsewhere(view, copies, rules)),
  );
  if (shifted) return unknown(`${shifted.description} now reads its value at another point in loading`);
  const early = [...current.early].find((name) => !old.early.has(name));
  return early ? unknown(`a circle of imports takes ${early} before it is there`) : undefined;
}

/** A package has a submodule only once something has imported it, and any file may have relied on this one to. */
function judgeSubmodules({ view, rules }: SourceFile, old: Trace, current: Trace): Objection | undefined {
  const resolver = resolverOf(view);
  const dropped = [...old.loaded].filter(
    (module) =>
      !current.loaded.has(module) && view.has(module) && rules.layout.listEnclosing?.(module, view).length,
  );
  for (const module of dropped) {
    const use = listOccurrences(view, stemOf(module), rules).find(
      ({ file, facts, index }) =>
        facts.references[index]?.form === 'member' &&
        readMeaning(view, file, index).targets.some(
          (target) => target.kind === 'module' && target.path === module,
        ) &&
        !facts.imports.some((_, at) => resolver.importedFiles(file, at).includes(module)),
    );
    const place = use && locate(view, use.file, use.facts.references[use.index]?.offset ?? 0);
    if (place) return unknown(`${place} uses ${view.label(module)}, which this file no longer loads`);
  }
  return undefined;
}

function compareTraces(
  comparison: Comparison,
  numbers: Side['numbers'],
  before: SourceFile,
  after: SourceFile,
): void {
  for (const dropsTypes of after.rules.layout.dropsTypeImports?.(after.path) ? [true, false] : [false]) {
    const [old, current] = [before, after].map(({ view, rules, path: file }) => {
      const root = rules.layout.initialisation === 'folder' ? path.dirname(file) : file;
      const side = { comparison, view, rules, numbers, dropsTypes };
      return trace(side, root, rules.layout.listEnclosing?.(file, view) ?? []);
    }) as [Trace, Trace];
    const objection =
      judgeHappenings(after.view.label(after.path), old.happenings, current.happenings) ??
      judgeReadings(after, old, current) ??
      judgeSubmodules(after, old, current);
    if (objection) return report(comparison, objection, after, after.entries[0]?.node.startIndex ?? 0);
  }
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
