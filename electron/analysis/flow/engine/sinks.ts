// Matches the models' sinks, flaws and conditions against one call.
import type { Span } from '../../ir/nodes.ts';
import { BIT, type FlowKind, type Kind } from '../models/kinds.ts';
import type { Rules } from '../models/load.ts';
import type { Condition, Place } from '../models/schema.ts';
import { findTruth } from './constants.ts';
import { findOwnTaints, findTaints, hasFlag, listFields, listItems, readAny, readKey } from './heap.ts';
import { siteAt, type Machine } from './machine.ts';
import { findSafety, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import { isObject, isReference, joinAll, NOTHING, open, type Arguments, type Value } from './values.ts';

/** A call of code that the models stand in for. An assignment is a call of `member=`, or of `[]=` with the key. */
export interface LibraryCall {
  /** In full, when the receiver's type is known. */
  name?: string;
  method?: string;
  receiver?: Value;
  given: Arguments;
  at: Span;
  /** For a source that puts its data in an argument. */
  result?: Value;
}

const SHELL =
  /(^|[/\\])((ba|z|k|da|c)?sh|cmd|powershell|pwsh|python\d?|node|perl|ruby|env|sudo|ssh)(\.exe)?$/i;

function readPath(machine: Machine, from: Value, path: string[]): Value | undefined {
  let value = from;
  for (const key of path) {
    const inner = value.atoms
      .filter(isObject)
      .flatMap((object) => readKey(machine, object, /^\d+$/.test(key) ? Number(key) : key) ?? []);
    if (inner.length === 0) return undefined;
    value = joinAll(inner);
  }
  return value;
}

function selectRoots(
  { receiver, given, result }: LibraryCall,
  { root, position, andLater }: Place,
): (Value | undefined)[] {
  if (root === 'this') return [receiver];
  if (root === 'result') return [result];
  if (root === '*') return [...given.values, ...(given.named?.values() ?? []), given.spread];
  if (position === undefined) return [given.named?.get(root)];
  return andLater
    ? [...given.values.slice(position), given.spread]
    : [given.values.at(position) ?? given.spread];
}

export function select(machine: Machine, call: LibraryCall, places: Place[]): Value[] {
  return places.flatMap((place) =>
    selectRoots(call, place).flatMap((root) => (root && readPath(machine, root, place.path)) ?? []),
  );
}

function listSpellings(value: Value): string[] {
  const spellings = value.atoms.flatMap((atom) =>
    isReference(atom) ? (isObject(atom) && atom.type) || [] : String(atom),
  );
  return value.text ? [...spellings, `${value.text.head}…${value.text.tail}`] : spellings;
}

function holdsFor(value: Value, { matches, flag, is }: Condition): boolean {
  if (flag !== undefined && !value.atoms.some((atom) => isObject(atom) && hasFlag(atom, flag))) return false;
  if (matches && !listSpellings(value).some((spelling) => matches.test(spelling))) return false;
  if (is === 'untrusted') return findTaints(value).length > 0;
  if (is === 'verified') return value.taints.some((taint) => findSafety(taint) & BIT.verified);
  if (is === 'unknown')
    return (
      findTruth(value) === undefined &&
      !value.atoms.some((atom) => isObject(atom) && atom.form !== 'opaque' && !atom.rest)
    );
  const isLiteral =
    value.atoms.length > 0 && value.atoms.every((atom) => typeof atom === 'string' && atom !== '');
  return is !== 'constant' || (isLiteral && value.taints.length === 0);
}

export function applies(
  machine: Machine,
  call: LibraryCall,
  rule: { when?: Condition[]; unless?: Condition[] },
): boolean {
  const holds = (condition: Condition): boolean =>
    select(machine, call, condition.at).some((value) => holdsFor(value, condition));
  return (rule.when?.every(holds) ?? true) && !rule.unless?.some(holds);
}

/** Without a shell, only the choice of program is dangerous; with one, all that follows is. */
function findCommandTaints(machine: Machine, values: Value[]): readonly Taint[] {
  const [program, ...rest] = values.flatMap((value) => {
    const [list] = value.atoms;
    const isList = isObject(list) && list.form === 'list';
    const first = isList ? value.atoms.filter(isObject).flatMap((one) => readKey(machine, one, 0) ?? []) : [];
    return listItems(machine, value) ?? (isList ? [open(joinAll(first)), readAny(machine, value)] : [value]);
  });
  if (!program) return NO_TAINTS;
  const names = program.atoms.filter((atom) => typeof atom === 'string');
  const runsText =
    names.some((name) => SHELL.test(name)) ||
    rest.some((word) => word.atoms.some((atom) => atom === '-c' || atom === '/c'));
  const isShell = runsText && (names.length === 0 || names.some((name) => SHELL.test(name)));
  return (isShell ? rest : []).reduce(
    (all, word) => uniteTaints(all, findTaints(word)),
    findOwnTaints(program),
  );
}

/** Data that may be an object can smuggle in operators, unless it stands under one that takes it literally. */
function findQueryTaints(value: Value, depth = 0): readonly Taint[] {
  let taints: readonly Taint[] = value.taints.filter((taint) => !(findSafety(taint) & BIT.text));
  for (const object of depth < 4 ? value.atoms.filter(isObject) : []) {
    taints = uniteTaints(taints, findQueryTaints(object.rest?.value ?? NOTHING, depth + 1));
    for (const [key, inner] of listFields(object)) {
      if (key === '$where' || (key === 'body' && depth > 0)) taints = uniteTaints(taints, inner.taints);
      else if (!/^\$(eq|in|ne|nin|[gl]te?|regex|search)$/.test(key))
        taints = uniteTaints(taints, findQueryTaints(inner, depth + 1));
    }
  }
  return taints;
}

export function reportTaints(
  machine: Machine,
  kind: Kind,
  taints: readonly Taint[],
  name: string,
  at: Span,
  confidence = 0.95,
): void {
  for (const taint of taints) {
    const isRelevant = (kind === 'random') === (taint.origin.kind === 'random');
    // An origin that is echoed is safe only once it has been compared with those allowed.
    if (!isRelevant || findSafety(taint) & BIT[kind === 'cors' ? 'trust' : (kind as FlowKind)]) continue;
    machine.report({
      kind,
      site: siteAt(machine, at),
      name,
      confidence: Math.min(confidence, taint.confidence),
      taint,
    });
  }
}

/** Returns whether the call is a sink, whose result is then not made of what it was given. */
export function checkCall(machine: Machine, call: LibraryCall, rules: Rules): boolean {
  const name = call.name ?? call.method ?? '';
  for (const flaw of rules.flaws) {
    if (applies(machine, call, flaw))
      machine.report({
        kind: flaw.kind,
        site: siteAt(machine, call.at),
        name,
        confidence: flaw.confidence ?? 0.9,
      });
  }
  for (const sink of rules.sinks) {
    const values = select(machine, call, sink.at);
    const find = { value: findOwnTaints, deep: findTaints, 'query-object': findQueryTaints };
    const { look } = sink;
    const isListed =
      machine.options.listsSinks && values.length > 0 && sink.kind !== 'random' && sink.kind !== 'cors';
    if (isListed && applies(machine, call, sink)) {
      machine.report({
        kind: sink.kind,
        site: siteAt(machine, call.at),
        name,
        confidence: sink.confidence ?? 0.95,
      });
    }
    const taints =
      look === 'command-line'
        ? findCommandTaints(machine, values)
        : values.flatMap((value) => find[look](value));
    if (taints.length > 0 && applies(machine, call, sink))
      reportTaints(machine, sink.kind, taints, name, call.at, sink.confidence);
  }
  // A method that is known only by its name may as well be one of the input's own.
  return (
    rules.sinks.length > 0 &&
    (call.name !== undefined || !call.receiver || findTaints(call.receiver).length === 0)
  );
}

/** A handler's result is sent as it is if it is a text, or the first item of a tuple. */
export function checkResult(machine: Machine, kind: Kind, value: Value, at: Span): void {
  const body = listItems(machine, value)?.[0] ?? value;
  // What a function with no model returns is more likely a response than a text.
  const texts = findOwnTaints(body).filter(
    (taint) =>
      (findSafety(taint) & BIT.text || taint.datum.parent?.parent) && (body.text ?? taint.confidence === 1),
  );
  reportTaints(machine, kind, texts, 'the response', at, 0.9);
}
