// The requests that a client sends, with the addresses and the data that reach them.
import { listTypes } from '../flow/engine/externals.ts';
import { findTaints, listFields } from '../flow/engine/heap.ts';
import type { Taint } from '../flow/engine/taint.ts';
import { findLikelyText, isObject, joinAll, type Value } from '../flow/engine/values.ts';
import type { Call, Expression, Span } from '../ir/nodes.ts';
import type { Observation } from './observation.ts';
import { normalizePath, spellChain, spellText } from './syntax.ts';

const METHODS = /^(get|post|put|patch|delete)$/;
/** A client that is handed in from outside is known only by what it is called. */
const CLIENT_NAMES = /axios|api|http|client|ky/i;

export interface Request {
  at: Span;
  method: string;
  path: string;
  /** The outside data in its arguments. */
  sent: readonly Taint[];
}

function spellValue(value: Value | undefined): string {
  return findLikelyText(value) ?? (value?.text ? `${value.text.head}*${value.text.tail}` : '*');
}

function findOption(options: Value | undefined, name: string): Value | undefined {
  return options?.atoms
    .filter(isObject)
    .flatMap(listFields)
    .find(([key]) => key === name)?.[1];
}

function findMethod(
  { callee }: Call,
  options: Value | undefined,
  observation: Observation,
): string | undefined {
  const isClient = (expression: Expression): boolean => {
    const value = observation.findValue(expression);
    return value !== undefined && listTypes(value).includes('$Http');
  };
  if (/^((window|globalThis)\.)?(fetch|axios)$/.test(spellChain(callee)) || isClient(callee)) {
    const method = findOption(options, 'method');
    return method ? spellValue(method) : 'GET';
  }
  const isByMethod = callee.kind === 'member' && METHODS.test(callee.name);
  return isByMethod && (isClient(callee.object) || CLIENT_NAMES.test(spellChain(callee.object)))
    ? callee.name
    : undefined;
}

/** The request that a call has just made, if it is one. A wrapper of `fetch` makes another for each of its callers. */
export function readRequest(call: Call, observation: Observation): Request | undefined {
  const values = call.arguments.flatMap(({ value }) => observation.findValue(value) ?? []);
  const method = findMethod(call, values[1] ?? values[0], observation)?.toUpperCase();
  if (!method) return undefined;
  const option = findOption(values[0], 'url');
  const url = option
    ? spellValue(option)
    : spellText(call.arguments[0]?.value, (part) => spellValue(observation.findValue(part)));
  return url.includes('/')
    ? { at: call, method, path: normalizePath(url), sent: findTaints(joinAll(values)) }
    : undefined;
}
