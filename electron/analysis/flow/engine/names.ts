// Variables, imports and the members of modules.
import path from 'node:path';
import { FREE, type Name, type Span } from '../../ir/nodes.ts';
import { NONE, type Import } from '../../languages/facts.ts';
import { languageOf } from '../../languages/index.ts';
import type { ModuleRules } from '../../languages/language.ts';
import { applySources, nameExternal, readExternal } from './externals.ts';
import { createCell, createList, noteWrite, readField } from './heap.ts';
import { inFrame, type Machine } from './machine.ts';
import { NO_TAINTS } from './taint.ts';
import {
  isObject,
  isReference,
  join,
  joinAll,
  NOTHING,
  open,
  UNKNOWN,
  valueOf,
  type Cell,
  type Frame,
  type Unit,
  type Value,
} from './values.ts';

const MAX_LOOKUP_DEPTH = 12;
let lookupDepth = 0;

/** Modules can pass names on to each other in a circle. */
function withinDepth(look: () => Value | undefined): Value | undefined {
  if (lookupDepth > MAX_LOOKUP_DEPTH) return undefined;
  lookupDepth++;
  try {
    return look();
  } finally {
    lookupDepth--;
  }
}

const rulesOf = (unit: Unit): ModuleRules | undefined => languageOf(unit.file)?.modules;

function locate(machine: Machine, spelling: string): string[] {
  const { unit } = machine.frame;
  const found =
    unit.located.get(spelling) ?? rulesOf(unit)?.locate(spelling, unit.file, machine.project) ?? [];
  unit.located.set(spelling, found);
  return found;
}

function findCell(frame: Frame | undefined, binding: number): Cell | undefined {
  for (let at = frame; at; at = at.parent) {
    const cell = at.variables.get(binding);
    if (cell) return cell;
  }
  return undefined;
}

export function cellOf(machine: Machine, binding: number): Cell {
  const known = findCell(machine.frame, binding);
  if (known) return known;
  const { facts } = machine.frame.unit;
  const index = facts.bindings[binding]?.scope ?? 0;
  const scope = facts.scopes[index];
  let owner = machine.frame;
  while (
    owner.parent &&
    (index === 0 || !scope || scope.start < owner.span.start || scope.end > owner.span.end)
  ) {
    owner = owner.parent;
  }
  const cell = createCell(owner);
  owner.variables.set(binding, cell);
  return cell;
}

function readBinding(machine: Machine, binding: number, at: Span): Value | undefined {
  const { unit } = machine.frame;
  const cell = findCell(machine.frame, binding);
  let value = cell?.value;
  if (cell && cell.era !== machine.store.era && unit.volatile.has(binding)) {
    machine.noteSharedRead(cell.owner);
    value &&= open(value);
  }
  const imports =
    unit.facts.bindings[binding]?.kind === 'import' || !value ? unit.imports.get(binding) : undefined;
  if (!imports || (value && unit.ir.language === 'javascript')) return value;
  return imports.reduce((all, one) => join(all, readImport(machine, one, at)), value ?? NOTHING);
}

function nameModule(machine: Machine, spelling: string): Value {
  const { unit } = machine.frame;
  if (unit.located.get(spelling)?.length === 0 && unit.ir.language === 'python')
    return nameExternal(machine, spelling);
  const isLibrary = unit.ir.language === 'python' && unit.models.libraries.has(spelling.split('.')[0] ?? '');
  if (isLibrary) unit.located.set(spelling, []);
  const found = locate(machine, spelling);
  if (found.length > 0) return joinAll(found.map((file) => valueOf({ kind: 'module', path: file })));
  if (unit.ir.language === 'python') return nameExternal(machine, spelling);
  return nameExternal(machine, spelling.replace(/^node:|\/v\d+(?=$|\/)/, ''));
}

/** JavaScript's `require`. */
export function requireModule(machine: Machine, spelling: string): Value {
  const module = nameModule(machine, spelling);
  const [atom] = module.atoms;
  const unit = isReference(atom) && atom.kind === 'module' ? machine.load(atom.path) : undefined;
  return unit &&
    !unit.ir.main.body.some((statement) => statement.kind === 'import') &&
    unit.facts.exports.some(({ name }) => name === '=')
    ? (readField(machine, unit.module, 'exports') ?? module)
    : module;
}

function readImportedModule(machine: Machine, one: Import, at: Span): Value {
  const { unit } = machine.frame;
  if (unit.ir.language !== 'java') return nameModule(machine, one.module);
  const [first = '', ...rest] = one.module.split('.');
  return rest.reduce((value, name) => machine.readMember(value, name, at), nameExternal(machine, first));
}

function readImport(machine: Machine, one: Import, at: Span): Value {
  const { unit } = machine.frame;
  if (one.name === undefined) {
    // `import a.b` binds `a`.
    const bound = unit.facts.bindings[one.binding]?.name;
    return nameModule(
      machine,
      unit.ir.language === 'python' && one.module.startsWith(`${bound}.`) ? (bound ?? '') : one.module,
    );
  }
  const module = readImportedModule(machine, one, at);
  return one.name === 'default' && module.atoms.some(isObject)
    ? module
    : machine.readMember(module, one.name, at);
}

function inUnit(machine: Machine, unit: Unit | undefined, read: () => Value | undefined): Value | undefined {
  const frame = unit?.frame;
  return frame && withinDepth(() => inFrame(machine, frame, read));
}

function readFromStars(machine: Machine, name: string, at: Span): Value | undefined {
  const { unit } = machine.frame;
  for (const one of unit.imports.get(NONE) ?? []) {
    if (one.name !== '*') continue;
    const module = readImportedModule(machine, one, at);
    for (const atom of module.atoms) {
      if (!isReference(atom)) continue;
      let found: Value | undefined;
      if (atom.kind === 'module') found = readModuleMember(machine, atom.path, name, at);
      else if (atom.kind === 'class')
        found =
          atom.methods.has(name) || atom.ir.fields.some((field) => field.name === name)
            ? machine.readMember(module, name, at)
            : undefined;
      else if (atom.kind === 'object') {
        const isKnown = unit.models.known.has(`${atom.type}.${name}`);
        found = isKnown
          ? readExternal(machine, atom, name, at, NO_TAINTS)
          : findJavaClass(machine, atom.type ?? '', name, at);
      }
      if (found) return found;
    }
  }
  return undefined;
}

function readExport(machine: Machine, name: string, at: Span): Value | undefined {
  const { unit } = machine.frame;
  const assigned = readField(machine, unit.module, 'exports');
  const [holder] = assigned?.atoms ?? [];
  const field = isObject(holder) && readField(machine, holder, name);
  if (field) return field;
  const { value } = unit.facts.exports.findLast((one) => one.name === name) ?? {};
  const reference = value?.kind === 'reference' ? unit.facts.references[value.reference] : undefined;
  const origin = reference?.form === 'imported' ? reference.receiver : value;
  const one = origin?.kind === 'import' ? unit.facts.imports[origin.import] : undefined;
  if (one) return readImport(machine, one, at);
  if (reference && reference.binding !== NONE) return readBinding(machine, reference.binding, at);
  if (name === 'default') return assigned;
  const isReplaced = assigned && unit.facts.exports.some((other) => other.name === '=');
  return isReplaced ? machine.readMember(assigned, name, at) : readFromStars(machine, name, at);
}

function readGlobal(machine: Machine, name: string, at: Span): Value | undefined {
  const { unit } = machine.frame;
  if (unit.ir.language === 'javascript') return readExport(machine, name, at);
  const binding = unit.globals.get(name);
  if (unit.ir.language === 'python')
    return binding === undefined ? readFromStars(machine, name, at) : readBinding(machine, binding, at);
  return binding === undefined || unit.imports.has(binding) ? undefined : readBinding(machine, binding, at);
}

/** The files of a package that declare a name at their top level. */
function findDeclaringFiles(machine: Machine, folder: string, name: string): string[] {
  const { unit } = machine.frame;
  return machine.project.remember(`flow declaring ${unit.ir.language} ${folder} ${name}`, () =>
    (rulesOf(unit)?.filesDeclaring?.(folder, name, machine.project) ?? []).filter((file) =>
      machine.project
        .facts(file)
        ?.bindings.some(
          (binding) => binding.scope === 0 && binding.name === name && binding.kind !== 'import',
        ),
    ),
  );
}

export function readModuleMember(
  machine: Machine,
  module: string,
  name: string,
  at: Span,
): Value | undefined {
  const files = machine.project.has(module) ? [module] : findDeclaringFiles(machine, module, name);
  const submodule = machine.project.remember(`flow submodule ${module} ${name}`, () =>
    rulesOf(machine.frame.unit)?.submodule?.(module, name, machine.project),
  );
  for (const file of files) {
    const unit = machine.load(file);
    // `from . import name` in a package's own file means the submodule.
    if (submodule && unit?.imports.get(unit.globals.get(name) ?? NaN)?.some((one) => one.module === '.'))
      break;
    const found = inUnit(machine, unit, () => readGlobal(machine, name, at));
    if (found) return found;
  }
  return submodule ? valueOf({ kind: 'module', path: submodule }) : undefined;
}

export function writeModuleMember(machine: Machine, module: string, name: string, value: Value): void {
  const [file] = machine.project.has(module) ? [module] : findDeclaringFiles(machine, module, name);
  const unit = file === undefined ? undefined : machine.load(file);
  const binding = unit?.globals.get(name);
  if (unit?.frame && binding !== undefined)
    inFrame(machine, unit.frame, () => writeCell(machine, cellOf(machine, binding), value));
}

/** The project's class of that name in a Java package, if there is one. */
export function findJavaClass(
  machine: Machine,
  packageName: string,
  name: string,
  at: Span,
): Value | undefined {
  if (machine.frame.unit.ir.language !== 'java' || !/^[A-Z]/.test(name) || /[A-Z$]/.test(packageName))
    return undefined;
  return readPackageMember(machine, packageName, name, at);
}

function readPackageMember(machine: Machine, spelling: string, name: string, at: Span): Value | undefined {
  for (const folder of locate(machine, spelling)) {
    const found = readModuleMember(machine, folder, name, at);
    if (found) return found;
  }
  return undefined;
}

/** What a name that its file does not declare stands for in the project or an import of every name. */
function findFreeName(machine: Machine, name: string, at: Span): Value | undefined {
  const { unit } = machine.frame;
  const { language } = unit.ir;
  if (language === 'javascript') {
    if (name === 'module') return valueOf(unit.module);
    return name === 'exports' ? readField(machine, unit.module, name) : undefined;
  }
  const isInPackage =
    language === 'go'
      ? !unit.models.known.has(name)
      : language === 'java' && /^[A-Z]/.test(name) && !unit.models.known.has(`java.lang.${name}`);
  return (
    (isInPackage ? readPackageMember(machine, '', name, at) : undefined) ?? readFromStars(machine, name, at)
  );
}

export function readName(machine: Machine, name: Name): Value {
  if (name.binding !== FREE) return readBinding(machine, name.binding, name) ?? UNKNOWN;
  const found = findFreeName(machine, name.name, name);
  if (found) return found;
  const { ir, models, facts } = machine.frame.unit;
  const { given } = machine.frame;
  if (given && name.name === 'arguments') return valueOf(createList(machine, given.values, given.spread));
  const assigned = machine.task.undeclared.get(name.name)?.value;
  if (assigned) return assigned;
  const inLanguage =
    ir.language === 'java' && /^[A-Z]/.test(name.name) ? `java.lang.${name.name}` : name.name;
  const spelling = (facts.imports.length === 0 && models.shortNames.get(name.name)) || inLanguage;
  return applySources(
    machine,
    models.rules.get(spelling),
    spelling,
    nameExternal(machine, spelling),
    name,
    spelling,
  );
}

export function readImportedName(machine: Machine, name: string, at: Span): Value | undefined {
  const binding = machine.frame.unit.globals.get(name);
  return binding === undefined ? findFreeName(machine, name, at) : readBinding(machine, binding, at);
}

function writeCell(machine: Machine, cell: Cell, value: Value): void {
  noteWrite(machine, cell.owner, value);
  machine.store.write(cell, value);
}

export function writeName(machine: Machine, name: Name, value: Value): void {
  if (name.binding !== FREE) return writeCell(machine, cellOf(machine, name.binding), value);
  const { unit } = machine.frame;
  if (unit.ir.language === 'go') return writeModuleMember(machine, path.dirname(unit.file), name.name, value);
  const cell = machine.task.undeclared.get(name.name) ?? createCell({ born: 0, era: machine.store.era });
  machine.task.undeclared.set(name.name, cell);
  machine.store.write(cell, value);
}
