// What declared types add to what is known of values.
import type { Expression, Type } from '../../ir/nodes.ts';
import { createInstance, isClass, listLineage } from './classes.ts';
import { createOpaque, listTypes } from './externals.ts';
import { createCell, createList, createObject, findTaints } from './heap.ts';
import { inFrame, type Machine } from './machine.ts';
import { writeName } from './names.ts';
import {
  isObject,
  isReference,
  open,
  UNKNOWN,
  unknownWith,
  valueOf,
  withImplication,
  withTaints,
  type Value,
} from './values.ts';

const WRAPPERS = /^(typing\.)?(Annotated|Final|Promise|Awaited|Readonly|Optional)$/;
const LISTS = /^(java\.util\.|typing\.)?(List|list|Set|set|Collection|Iterable|Sequence)$/;

function unwrap(type: Type): Type {
  if (type.kind === 'named' && WRAPPERS.test(type.name) && type.arguments[0])
    return unwrap(type.arguments[0]);
  if (type.kind !== 'union') return type;
  const options = type.options.filter((option) => option.kind !== 'constant');
  return options.length === 1 && options[0] ? unwrap(options[0]) : type;
}

/** Whether a value of the type can hold no text of an attacker's choosing. */
export function isHarmlessType(machine: Machine, written: Type): boolean {
  const type = unwrap(written);
  if (type.kind === 'union')
    return type.options.every((option) => option.kind === 'constant' || isHarmlessType(machine, option));
  return type.kind === 'constant' || (type.kind === 'named' && machine.catalog.harmlessTypes.test(type.name));
}

/** Gives the file's names for marked types their meaning, as `Database = Annotated[Session, Depends(connect)]`. */
export function defineAliases(machine: Machine): void {
  const { frame } = machine;
  for (const { name, type } of frame.unit.ir.aliases) {
    if (listMarkers(type).length === 0) continue;
    const alias = Object.assign(createObject(machine, 'opaque'), { alias: { type, frame } });
    writeName(machine, name, valueOf(alias));
  }
}

/** The expression that names the type, under whatever wraps it. */
export function findTypePath(written: Type | undefined): Expression | undefined {
  const type = written && unwrap(written);
  return type?.kind === 'named' ? type.path : undefined;
}

export function keepRandom(value: Value): Value {
  const taints = findTaints(value).filter((taint) => taint.origin.kind === 'random');
  return unknownWith(taints);
}

/** The expressions that mark a type, as `Query` does in `Annotated[str, Query()]`. */
export function listMarkers(type: Type | undefined): Expression[] {
  const markers = type?.kind === 'named' && /\bAnnotated$/.test(type.name) ? type.arguments.slice(1) : [];
  return markers.flatMap((marker) => (marker.kind === 'named' ? [marker.call ?? marker.path] : []));
}

const isVague = (machine: Machine, value: Value): boolean =>
  value.atoms.every((atom) =>
    isObject(atom)
      ? atom.form === 'opaque' && !machine.frame.unit.models.known.has(atom.type ?? '')
      : atom === null || atom === undefined,
  ) &&
  (value.isOpen || value.atoms.some(isReference));

/** Gives a value of which little is known the library type or class that is declared for it. */
export function conform(machine: Machine, value: Value, written: Type): Value {
  const { language } = machine.frame.unit.ir;
  const type = unwrap(written);
  const isEnforced = language === 'java' || language === 'go';
  if (isEnforced && value.taints.length > 0 && isHarmlessType(machine, type))
    return withImplication(keepRandom(value), value.implies);
  if (type.kind === 'array' && type.isChannel && isVague(machine, value))
    return createOpaque(machine, '$channel', value.taints);
  if (type.kind !== 'named' || value.text || value.implies || !isVague(machine, value)) return value;
  if (
    /^([sS]tring|str|Object|any|Any)$/.test(type.name) ||
    LISTS.test(type.name) ||
    isHarmlessType(machine, type)
  )
    return value;
  return retype(machine, value, machine.evaluate(type.path), isEnforced);
}

function retype(machine: Machine, value: Value, meaning: Value, isEnforced: boolean): Value {
  const alias = meaning.atoms.find(isObject)?.alias;
  if (alias) return inFrame(machine, alias.frame, () => conform(machine, value, alias.type));
  const [owner] = meaning.atoms.filter(isClass);
  if (owner?.ir.form === 'enum') return isEnforced ? UNKNOWN : value;
  const [name] = listTypes(meaning);
  const [object, other] = value.atoms.filter(isObject);
  if (owner) {
    const instance = createInstance(machine, owner);
    instance.isResult = true;
    instance.rest = object?.rest;
    return open(valueOf(instance, value.taints));
  }
  if (name === undefined || !machine.frame.unit.models.known.has(name)) return value;
  if (!object?.isResult || other) return createOpaque(machine, name, value.taints);
  object.type = name;
  return value;
}

/** A value of the type about which nothing else is known. */
export function createUnknown(machine: Machine, type: Type | undefined): Value {
  const value = createOpaque(machine);
  return type ? conform(machine, value, type) : value;
}

/** What a Go variable or literal starts as. */
export function createZero(machine: Machine, type: Type): Value {
  if (type.kind === 'array') {
    const list = createList(machine, []);
    if (type.isChannel) list.type = '$channel';
    return valueOf(list);
  }
  if (type.kind === 'map') return valueOf(createObject(machine, 'map'));
  if (type.kind === 'named' && type.name === 'string') return valueOf('');
  if (type.kind === 'named' && type.name === 'bool') return valueOf(false);
  if (type.kind === 'named' && /^u?int\d*$/.test(type.name)) return valueOf(0);
  const value = createUnknown(machine, type);
  for (const atom of value.atoms)
    if (isObject(atom) && atom.class?.ir.form === 'class') atom.isResult = false;
  return withTaints({ ...value, isOpen: false }, value.taints);
}

/** A list of a size that is not tracked, with nothing in it yet. */
export function createArray(machine: Machine): Value {
  const list = createList(machine, []);
  list.length = createCell(list, UNKNOWN);
  return valueOf(list);
}

function isEnumeration(machine: Machine, name: Expression): boolean {
  const lineage = machine
    .evaluate(name)
    .atoms.filter(isClass)
    .flatMap((owner) => listLineage(machine, owner));
  return lineage.some(
    ({ ir, bases = [] }) =>
      ir.form === 'enum' || bases.flatMap(listTypes).some((base) => base.startsWith('enum.')),
  );
}

/** Whether input that a framework has converted to the type is harmless: also an enumeration, or a list of such. */
export function isHarmlessOnceConverted(machine: Machine, written: Type): boolean {
  const type = unwrap(written);
  if (isHarmlessType(machine, type)) return true;
  if (type.kind === 'array') return !type.isChannel && isHarmlessOnceConverted(machine, type.element);
  if (type.kind !== 'named') return false;
  const [element] = LISTS.test(type.name) ? type.arguments : [];
  return element ? isHarmlessOnceConverted(machine, element) : isEnumeration(machine, type.path);
}
