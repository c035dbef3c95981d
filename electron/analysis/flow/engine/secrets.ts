// Findings that names and constants give away: secrets in the source, and predictable tokens.
import type { Expression, Literal, Span } from '../../ir/nodes.ts';
import type { Catalog } from '../models/schema.ts';
import { siteAt, type Machine } from './machine.ts';
import { moveTaint } from './taint.ts';
import type { Value } from './values.ts';

const MIN_SECRET_LENGTH = 6;
const MIN_TOKEN_LENGTH = 20;

const splitWords = (name: string): string => name.replace(/([a-z\d])([A-Z])/g, '$1_$2').replaceAll('-', '_');

const formats = new WeakMap<Catalog, RegExp>();

export function hasTokenFormat(catalog: Catalog, text: string): boolean {
  if (text.length < MIN_TOKEN_LENGTH) return false;
  const pattern = formats.get(catalog) ?? new RegExp(catalog.secrets.formats.join('|'));
  formats.set(catalog, pattern);
  const match = pattern.exec(text);
  return match !== null && !catalog.secrets.placeholders.test(match[0]);
}

export function checkToken(machine: Machine, literal: Literal & { value: string }): void {
  if (machine.task.stack.length > 1 || !hasTokenFormat(machine.catalog, literal.value)) return;
  machine.report({
    kind: 'secret',
    site: siteAt(machine, literal),
    name: 'a credential of a known format',
    confidence: 0.95,
  });
}

/** For a constant that is given to a variable, field, key or keyword of this name. */
export function checkSecret(machine: Machine, name: string, given: Expression): void {
  const value = given.kind === 'logical' && given.operator !== 'and' ? given.right : given;
  if (value.kind !== 'literal' || (value.type !== 'string' && value.type !== 'bytes')) return;
  if (value.value.length < MIN_SECRET_LENGTH) return;
  const { names, notNames, placeholders, tests } = machine.catalog.secrets;
  const words = splitWords(name);
  if (!names.test(words) || notNames.test(words) || placeholders.test(value.value)) return;
  // A label, a message or the name of a setting, such as `password = "user.password"`.
  const isWording =
    /^[A-Za-z_.:/-]+$/.test(value.value) &&
    /passw|secret|token|key/i.test(value.value) &&
    /[_.:/-]|^[a-z]+$|^[A-Z]/.test(value.value);
  const isSentence = /\s|[^ -~]/.test(value.value);
  const isDoubtful = (isWording || isSentence) && !/secret_key|jwt/i.test(words);
  const confidence = isDoubtful || tests.test(machine.frame.unit.ir.path) ? 0.4 : 0.8;
  machine.report({ kind: 'secret', site: siteAt(machine, value), name, confidence });
}

/** For any value that is stored under, or returned by, something of this name. */
export function checkPredictable(machine: Machine, name: string, value: Value, at: Span): void {
  for (const taint of value.taints) {
    if (taint.origin.kind !== 'random' || !machine.catalog.unpredictable.test(splitWords(name))) continue;
    const site = siteAt(machine, at);
    machine.report({
      kind: 'random',
      site,
      name,
      confidence: 0.8,
      taint: moveTaint(taint, site, `Used as ${name}`),
    });
  }
}
