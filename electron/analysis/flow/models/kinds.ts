/** Weaknesses that need data to flow from a source to a sink. */
export const FLOW_KINDS = [
  'sql',
  'nosql',
  'command',
  'code',
  'template',
  'ldap',
  'xpath',
  'header',
  'log',
  'xss',
  'path',
  'ssrf',
  'redirect',
  'deserialization',
  'xxe',
  'prototype',
  'trust',
  'random',
] as const;

/** Weaknesses that lie in one call or constant. */
const FLAW_KINDS = ['hash', 'cipher', 'cookie', 'jwt', 'cors', 'secret'] as const;

export const KINDS = [...FLOW_KINDS, ...FLAW_KINDS] as const;
export type FlowKind = (typeof FLOW_KINDS)[number];
export type Kind = (typeof KINDS)[number];

/**
 * What else can be known of untrusted data, beside the kinds of sink for which it is safe: it is `text` and no object,
 * a `normalized` path, `quoted` in a query, `quoteless`, a `verified` token, starts with a slash (`rooted`) or does
 * not start with two (`hostless`).
 */
export const MARKS = ['text', 'normalized', 'quoted', 'quoteless', 'verified', 'rooted', 'hostless'] as const;
type Mark = (typeof MARKS)[number];

export const BIT = Object.fromEntries(
  [...FLOW_KINDS, ...MARKS].map((name, index) => [name, 1 << index]),
) as Record<FlowKind | Mark, number>;

/** No validation or encoding makes a predictable number unpredictable, so `random` is left out. */
export const HARMLESS = (BIT.random - 1) | BIT.text | BIT.quoteless;

export function toBits(names: readonly (FlowKind | Mark | 'all')[]): number {
  return names.reduce((bits, name) => bits | (name === 'all' ? HARMLESS : BIT[name]), 0);
}
