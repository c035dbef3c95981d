// Classes and their instances.
import path from 'node:path';
import { listAnnotatedNames } from '../../ir/inspect.ts';
import type { ClassIr, Field, Span } from '../../ir/nodes.ts';
import { createCell, createObject, readField, writeField } from './heap.ts';
import { createFrame, inFrame, type Machine } from './machine.ts';
import { checkSecret } from './secrets.ts';
import {
  createClosure,
  isReference,
  UNKNOWN,
  valueOf,
  type Atom,
  type ClassRef,
  type Closure,
  type Frame,
  type HeapObject,
  type Value,
} from './values.ts';

const MAX_LINEAGE = 16;
const MAX_IMPLEMENTATIONS = 4;

export function isClass(atom: Atom): atom is ClassRef {
  return isReference(atom) && atom.kind === 'class';
}

export function capture(frame: Frame): void {
  for (let at: Frame | undefined = frame; at && !at.isCaptured; at = at.parent) at.isCaptured = true;
}

function runPythonBody(machine: Machine, created: ClassRef): void {
  const frame = createFrame(machine, machine.frame, { span: created.ir, class: created });
  inFrame(machine, frame, () => machine.execute(created.ir.body));
  for (const [binding, cell] of frame.variables) {
    (created.statics.fields ??= new Map()).set(
      frame.unit.facts.bindings[binding]?.name ?? '',
      createCell(created.statics, cell.value),
    );
  }
  created.isInitialized = true;
}

export function defineClass(machine: Machine, ir: ClassIr): Value {
  const { frame } = machine;
  capture(frame);
  const statics = createObject(machine, 'instance');
  const created: ClassRef = { kind: 'class', ir, frame, outer: frame.class, statics, methods: new Map() };
  machine.task.classes.push(created);
  if (ir.form === 'extension') frame.unit.extensions.push(created);
  if (frame.unit.ir.language === 'python') {
    runPythonBody(machine, created);
    return valueOf(created);
  }
  for (const method of ir.methods) {
    const closure = createClosure(method.function, frame, created);
    const name = method.function.role === 'constructor' ? '<constructor>' : method.function.name;
    created.methods.set(name, [...(created.methods.get(name) ?? []), closure]);
    machine.task.closures.push(closure);
  }
  for (const statement of ir.body) {
    if (statement.kind !== 'declare' || statement.value?.kind !== 'class' || statement.target.kind !== 'name')
      continue;
    const inner = createFrame(machine, frame, { class: created });
    inFrame(machine, inner, () => machine.execute([statement]));
    const { target } = statement;
    (statics.fields ??= new Map()).set(target.name, createCell(statics, machine.evaluate(target)));
  }
  return valueOf(created);
}

function initializeField(machine: Machine, object: HeapObject, field: Field): void {
  if (!field.value) return;
  const value = machine.evaluate(field.value);
  checkSecret(machine, field.name, field.value);
  writeField(machine, object, field.name, field.type ? machine.conform(value, field.type) : value);
}

export function initializeClass(machine: Machine, owner: ClassRef): void {
  if (owner.isInitialized) return;
  owner.isInitialized = true;
  const frame = createFrame(machine, owner.frame, { class: owner, self: valueOf(owner) });
  machine.runApart(frame, () => {
    for (const field of owner.ir.fields) if (field.isStatic) initializeField(machine, owner.statics, field);
    machine.execute(
      owner.ir.body.filter((statement) => statement.kind !== 'declare' || statement.value?.kind !== 'class'),
    );
  });
}

/** Go writes a type's methods apart from it, in any file of its package. */
function attachExtensions(machine: Machine, owner: ClassRef): void {
  const { name } = owner.ir;
  const files = machine.project.filesIn(path.dirname(owner.frame.unit.file)) ?? [];
  for (const file of files) {
    if (
      !file.endsWith('.go') ||
      !new RegExp(`\\b${name}(\\[.*\\])?\\s*\\)`).test(machine.project.text(file) ?? '')
    )
      continue;
    for (const extension of machine.load(file)?.extensions ?? []) {
      if (extension.ir.name === name)
        for (const [method, closures] of extension.methods) owner.methods.set(method, closures);
    }
  }
}

function listBases(machine: Machine, owner: ClassRef): Value[] {
  if (owner.bases) return owner.bases;
  owner.bases = [];
  const { ir } = owner;
  if (owner.frame.unit.ir.language === 'go') attachExtensions(machine, owner);
  const types = [
    ...ir.interfaces,
    ...ir.fields.flatMap((field) => (field.isEmbedded && field.type ? [field.type] : [])),
  ];
  const written = [...ir.bases, ...types.flatMap((type) => (type.kind === 'named' ? [type.path] : []))];
  // `Base[T]` is `Base`.
  const plain = written.map((base) => (base.kind === 'index' ? base.object : base));
  return (owner.bases = inFrame(machine, owner.frame, () => plain.map((base) => machine.evaluate(base))));
}

/** The class, and then the project's classes that it inherits from. */
export function listLineage(machine: Machine, owner: ClassRef): ClassRef[] {
  if (owner.lineage) return owner.lineage;
  const lineage = [owner];
  for (const one of lineage) {
    for (const base of listBases(machine, one).flatMap((value) => value.atoms.filter(isClass))) {
      if (lineage.length < MAX_LINEAGE && !lineage.includes(base)) lineage.push(base);
    }
  }
  return (owner.lineage = lineage);
}

/** The name of the library class that it inherits from, preferring one that the models know. */
export function findLibraryBase(machine: Machine, owner: ClassRef): string | undefined {
  const names = listLineage(machine, owner)
    .flatMap((one) => one.bases ?? [])
    .flatMap((base) => base.atoms)
    .flatMap((atom) => (isReference(atom) && atom.kind === 'object' && atom.type ? [atom.type] : []));
  return names.find((name) => owner.frame.unit.models.known.has(name)) ?? names[0];
}

/** The overloads of a method, nearest class first. `skip` leaves out that many classes, for `super`. */
export function findMethods(machine: Machine, owner: ClassRef, name: string, skip = 0): Closure[] {
  const isOverloadable = owner.frame.unit.ir.language === 'java' && name !== '<constructor>';
  const found: Closure[] = [];
  for (const one of listLineage(machine, owner).slice(skip)) {
    const own = (one.methods.get(name) ?? []).filter((method) => !method.ir.isAbstract);
    if (!isOverloadable && own.length > 0) return own;
    found.push(
      ...own.filter(
        (method) => !found.some((other) => other.ir.parameters.length === method.ir.parameters.length),
      ),
    );
  }
  return found;
}

export function findStatic(machine: Machine, owner: ClassRef, name: string, skip = 0): Value | undefined {
  for (const one of listLineage(machine, owner).slice(skip)) {
    if (!one.statics.fields?.has(name)) {
      if (!one.ir.fields.some((field) => field.isStatic && field.name === name)) continue;
    }
    initializeClass(machine, one);
    const isConstant = !one.frame.unit.assignedMembers.has(name);
    const value = isConstant ? one.statics.fields?.get(name)?.value : readField(machine, one.statics, name);
    if (value) return value;
  }
  return undefined;
}

export function findField(
  machine: Machine,
  owner: ClassRef,
  name: string,
): { field: Field; owner: ClassRef } | undefined {
  for (const one of listLineage(machine, owner)) {
    const field = listDeclaredFields(one.ir).find((candidate) => candidate.name === name);
    if (field) return { field, owner: one };
  }
  return undefined;
}

const pythonFields = new WeakMap<ClassIr, Field[]>();

/** With Python's annotated names, which are the fields of a data class. */
export function listDeclaredFields(ir: ClassIr): Field[] {
  if (ir.fields.length > 0 || ir.body.length === 0) return ir.fields;
  const fields = pythonFields.get(ir) ?? listAnnotatedNames(ir);
  pythonFields.set(ir, fields);
  return fields;
}

export function createInstance(machine: Machine, owner: ClassRef): HeapObject {
  const instance = createObject(machine, 'instance', findLibraryBase(machine, owner));
  instance.class = owner;
  return instance;
}

export function initializeInstance(machine: Machine, owner: ClassRef, instance: HeapObject): void {
  for (const one of listLineage(machine, owner).toReversed()) {
    if (one.ir.fields.length === 0 && one.ir.initializer.length === 0) continue;
    // A field that makes another instance of its own class would never end.
    if (machine.task.initializing.has(one)) continue;
    machine.task.initializing.add(one);
    inFrame(machine, createFrame(machine, one.frame, { class: one, self: valueOf(instance) }), () => {
      for (const field of one.ir.fields) if (!field.isStatic) initializeField(machine, instance, field);
      machine.execute(one.ir.initializer);
    });
    machine.task.initializing.delete(one);
  }
}

function findImplementingFiles(machine: Machine, owner: ClassRef, method: string): string[] {
  const { language } = owner.frame.unit.ir;
  const extension = path.extname(owner.frame.unit.file);
  const written = new RegExp(
    language === 'go' ? `\\)\\s*${method}\\(` : `\\b(implements|extends)\\b[^{;]*\\b${owner.ir.name}\\b`,
  );
  return machine.project.remember(`flow implementing ${owner.ir.id} ${written.source}`, () =>
    machine.project.files().filter((file) => {
      const text =
        file.endsWith(extension) && !/(_test\.go|Tests?\.java|\.(test|spec)\.tsx?)$/.test(file)
          ? machine.project.text(file)
          : '';
      return text?.includes(method) && written.test(text);
    }),
  );
}

/** The project's classes that give a body to a method which `owner` only declares. The text narrows the search. */
export function findImplementations(machine: Machine, owner: ClassRef, method: string): ClassRef[] {
  const required = [...owner.methods.keys()];
  if (!/^\w+$/.test(method + owner.ir.name)) return [];
  const found: ClassRef[] = [];
  for (const file of findImplementingFiles(machine, owner, method).slice(0, 2 * MAX_IMPLEMENTATIONS)) {
    const unit = machine.load(file);
    for (const candidate of unit?.classes ?? []) {
      if (candidate.ir.form !== 'class') continue;
      const fits =
        unit?.ir.language === 'go'
          ? required.every((name) => findMethods(machine, candidate, name).length > 0)
          : listLineage(machine, candidate).includes(owner);
      if (fits && findMethods(machine, candidate, method).length > 0) found.push(candidate);
    }
  }
  return found.slice(0, MAX_IMPLEMENTATIONS);
}

/** One instance, made with unknown arguments, that stands for all those that are made out of sight. */
export function sampleOf(machine: Machine, owner: ClassRef, at: Span): Value {
  if (owner.sample) return owner.sample;
  owner.sample = UNKNOWN;
  machine.runApart(owner.frame, () => {
    const made = machine.call(valueOf(owner), { values: [], spread: UNKNOWN }, at);
    owner.sample = made.atoms.length > 0 ? made : valueOf(createInstance(machine, owner));
  });
  return owner.sample;
}

/** A function in a field, as in `save = (req, res) => …`, exists only once an instance is made, so this makes one. */
export function defineFieldFunctions(machine: Machine, owner: ClassRef): void {
  const { ir, frame } = owner;
  const isInField = ({ start, end }: Span): boolean =>
    ir.fields.some((field) => !field.isStatic && field.start <= start && end <= field.end);
  if (ir.fields.some(({ value }) => value) && frame.unit.ir.functions.some(isInField))
    sampleOf(machine, owner, ir);
}
