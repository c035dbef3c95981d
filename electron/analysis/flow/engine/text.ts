// Builds texts, and notes what the constant parts mean for the untrusted ones.
import { BIT } from '../models/kinds.ts';
import { findTaints, readKey } from './heap.ts';
import type { Machine } from './machine.ts';
import { deriveTaints, NO_TAINTS, uniteTaints } from './taint.ts';
import {
  findConstant,
  findLikelyText,
  isObject,
  listValues,
  open,
  textWith,
  UNKNOWN,
  valueOf,
  type Arguments,
  type Value,
} from './values.ts';

const KEPT = 120;
const MAX_CONSTANT = 2000;
/** Stands for text that is not known. */
const GAP = '\0';
const FIXED_HOST = /[^/:\\]\/|[?#]|^\/[^/\\\0]/;

function findContext(before: string): number {
  return (
    BIT.text |
    (FIXED_HOST.test(before) ? BIT.ssrf | BIT.redirect : 0) |
    (/'[%\w ]*$/.test(before) && before.split("'").length % 2 === 0 ? BIT.quoted : 0)
  );
}

export function concatenate(parts: readonly Value[]): Value {
  let taints = NO_TAINTS;
  let known = '';
  let isOpen = false;
  for (const part of parts) {
    const constant = findLikelyText(part) ?? findConstant(part);
    if (constant !== undefined) {
      known += String(constant);
      isOpen ||= part.isOpen;
      continue;
    }
    const inner = findTaints(part);
    if (inner.length > 0) taints = uniteTaints(taints, deriveTaints(inner, undefined, findContext(known)));
    known += part.text ? part.text.head + GAP + part.text.tail : GAP;
  }
  const gap = known.indexOf(GAP);
  if (gap < 0 && known.length <= MAX_CONSTANT) return isOpen ? open(valueOf(known)) : valueOf(known);
  const head = known.slice(0, gap < 0 ? KEPT : Math.min(gap, KEPT));
  let tail = known.slice(known.lastIndexOf(GAP) + 1).slice(-KEPT);
  // What is dropped from the middle may have opened or closed a quotation.
  if ((known.split("'").length - (head + tail).split("'").length) % 2 === 1) tail = `'${tail}`;
  return textWith(taints, { head, tail });
}

const PLACEHOLDER =
  /%%|\{\{|\}\}|%(?:\((\w+)\)|(\d+)\$|\[(\d+)\])?[-+#0 ]*\d*(?:\.\d+)?([a-zA-Z])|\{(\w*)(?:[.[](\w+)\]?)?[^{}]*\}/g;

function readPart(machine: Machine, value: Value | undefined, key: string | undefined): Value | undefined {
  const [object] = value?.atoms ?? [];
  if (key === undefined || !isObject(object) || value?.atoms.length !== 1 || value.taints.length > 0)
    return value;
  return object.form === 'opaque' ? value : (readKey(machine, object, key) ?? UNKNOWN);
}

/** Fills in a template in the style of `printf` or of `str.format`. */
export function format(machine: Machine, template: Value, given: Arguments): Value {
  const text = findLikelyText(template);
  const all = listValues(given);
  const matches = [...(text ?? '').matchAll(PLACEHOLDER)];
  const styles = new Set(matches.map((match) => match[0][0] === '%'));
  if (text === undefined || given.spread || styles.size !== 1)
    return concatenate([template, UNKNOWN, ...all]);
  const parts: Value[] = [];
  let from = 0;
  let next = 0;
  for (const match of matches) {
    const [whole, key, javaPosition, goPosition, verb, field, inner] = match;
    parts.push(valueOf(text.slice(from, match.index)));
    from = match.index + whole.length;
    let value: Value | undefined;
    if (verb === undefined && field === undefined) value = valueOf(whole[0]);
    else if (key) value = readPart(machine, given.values[0], key);
    else if (field) value = given.named?.get(field) ?? given.values[Number(field)];
    else value = given.values[Number(javaPosition ?? goPosition ?? ++next) - 1];
    // Go prints a text that is given to a numeric verb, where the others refuse it.
    const isNumber = verb !== undefined && 'dfi'.includes(verb) && machine.frame.unit.ir.language !== 'go';
    parts.push(isNumber ? UNKNOWN : (readPart(machine, value, inner) ?? concatenate([UNKNOWN, ...all])));
  }
  return open(concatenate([...parts, valueOf(text.slice(from))]));
}
