// Matches the models' sinks, flaws and conditions against one call.
import type { Span } from '../../ir/nodes.ts';
import { BIT, type FlowKind, type Kind } from '../models/kinds.ts';
import type { Rules } from '../models/load.ts';
import { applies, select, type LibraryCall } from './conditions.ts';
import { findOwnTaints, findTaints, listFields, listItems, readAny, readKey } from './heap.ts';
import { siteAt, type Machine } from './machine.ts';
import { findSafety, NO_TAINTS, uniteTaints, type Taint } from './taint.ts';
import { isObject, joinAll, NOTHING, open, type Value } from './values.ts';

const SHELL =
  /(^|[/\\])((ba|z|k|da|c)?sh|cmd|powershell|pwsh|python\d?|node|perl|ruby|env|sudo|ssh)(\.exe)?$/i;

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
  if (call.name !== undefined) return rules.sinks.some((sink) => applies(machine, call, sink));
  // A method that is known only by its name may as well be one of the input's own.
  return rules.sinks.length > 0 && (!call.receiver || findTaints(call.receiver).length === 0);
}

/** A handler's result is sent as it is if it is a text, or the first item of a tuple, unless `<return>` has a model. */
export function checkResult(machine: Machine, kind: Kind, value: Value, at: Span): void {
  const call: LibraryCall = { name: 'the response', given: { values: [value] }, at };
  const special = machine.frame.unit.models.rules.get('<return>');
  if (special?.sinks.some((sink) => applies(machine, call, sink)))
    return void checkCall(machine, call, special);
  const body = listItems(machine, value)?.[0] ?? value;
  // What a function with no model returns is more likely a response than a text.
  const texts = findOwnTaints(body).filter(
    (taint) =>
      (findSafety(taint) & BIT.text || taint.datum.parent?.parent) && (body.text ?? taint.confidence === 1),
  );
  reportTaints(machine, kind, texts, 'the response', at, 0.9);
}
