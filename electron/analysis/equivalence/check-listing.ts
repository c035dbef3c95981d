/** A method that is written in an object, or put on a prototype, is a key like any other, and keys can be listed. */
import type { ProjectView } from '../index/project-view.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { Declared } from './comparison.ts';
import { listOwners } from './kin.ts';
import { isMember } from './meanings.ts';
import { findReflection, findToken, listCode } from './mentions.ts';
import { placeOf } from './named.ts';
import { judgeReach, track, type Tracked } from './receivers.ts';
import { followClasses } from './values/follow-definition.ts';
import type { Flow, Visit } from './values/follow-value.ts';
import { listReads } from './values/reads.ts';

export const isInLiteral = (view: ProjectView, { file, binding }: Declared): boolean =>
  findToken(view, file, binding.offset)?.parent?.parent?.type === 'object';

const LISTS_INHERITED =
  /(?<=\bfor ?\([\w ]+ )in\b|(?<=\bObject\.)(keys|entries)\((?=Object\.getPrototypeOf|[\w.]+\.__proto__)/g;
const LISTS_OWN = /(?<=\bfor ?\([\w ]+ )in\b|(?<=\bObject\.)(keys|entries)\(/g;

/** Options, handlers and the like are objects whose keys a library reads, so a literal must stay in sight. */
function checkLiteral({ lost, fields, visits }: Flow): string | undefined {
  const isOpened = ({ use, depth }: Visit): boolean =>
    use.kind === 'stored' || use.kind === 'iterated'
      ? /\.\.\.|\]\s*:/.test(use.target.text)
      : use.kind === 'indexed' && depth === 'any';
  return lost.has('instance') || fields.length > 0 || visits.some(isOpened)
    ? 'it is a key of an object that goes where it cannot be followed'
    : undefined;
}

function handsOutPrototype({ use }: Visit, { passing }: EquivalenceRules): boolean {
  const next = use.kind === 'member' && use.name === 'prototype' ? passing?.readUse(use.by) : undefined;
  if (next?.kind === 'argument') return next.call.spelling !== 'Object.create';
  return next !== undefined && next.kind !== 'member';
}

function findLister(
  view: ProjectView,
  tracked: Tracked,
  pattern: RegExp,
  rules: EquivalenceRules,
): string | undefined {
  return findReflection(view, listCode(view, rules), pattern, ({ type, parent }, file) => {
    const node =
      type === 'in'
        ? parent?.childForFieldName('right')
        : parent?.parent?.childForFieldName('arguments')?.firstNamedChild;
    return !node || judgeReach(view, tracked, { file, node }, 'instance', rules) !== undefined;
  });
}

/** Why the name could be seen among the keys of its object, if it could. */
export function checkListing(
  view: ProjectView,
  method: Declared,
  rules: EquivalenceRules,
): string | undefined {
  const { file, facts, binding } = method;
  if (!rules.naming.dynamic || rules.naming.keywords || !isMember(method) || binding.name.startsWith('#'))
    return undefined;
  const isLiteral = isInLiteral(view, method);
  const isOwn =
    isLiteral ||
    findToken(view, file, binding.offset)?.parent?.type.endsWith('field_definition') === true ||
    // As in `this.total = this.total.bind(this)`.
    listReads(view, method, rules).writes.some(({ node }) => node.text.startsWith('this.'));
  if (!isOwn && !facts.scopes[binding.scope]?.owner) return undefined;
  const classes = listOwners(view, method, rules);
  const flow = followClasses(view, classes, rules);
  const seen = flow.visits.find((visit) =>
    isOwn
      ? visit.isShown && visit.form === 'instance' && visit.use.kind === 'argument'
      : handsOutPrototype(visit, rules),
  );
  if (seen) return `${placeOf(view, seen)} may show it among the keys of its object`;
  if (isLiteral) return checkLiteral(flow);
  const place = findLister(view, track(view, flow, classes), isOwn ? LISTS_OWN : LISTS_INHERITED, rules);
  return place && `${place} may list it among the keys of its object`;
}
