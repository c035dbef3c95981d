/** Places that are no reference and yet name a symbol beyond doubt: some strings, and links in documentation. */
import { findDeclared } from '../equivalence/meanings.ts';
import { escapePattern, findToken, listCodeWith } from '../equivalence/mentions.ts';
import { evaluateAt } from '../equivalence/receivers.ts';
import { rulesOf } from '../equivalence/source-file.ts';
import { readMeaningAt } from '../equivalence/values/callees.ts';
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import { targetKey, type Thing } from '../index/resolve/meanings.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import { Space } from '../languages/facts.ts';
import type { Call, Use } from '../languages/passing.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import type { Place } from './draft.ts';
import { findOwner } from './find-symbol.ts';
import { openTarget, type Sites } from './rename-sites.ts';

const TAKES_OBJECT_AND_NAME = /^(\w+\.)*((get|has|set|del)attr|patch\.object|spyOn)$/;
const TAKES_OBJECT_AND_KEYWORDS = /^(dataclasses\.)?replace$/;
const TAKES_PATH = /^(\w+\.)*patch$|^monkeypatch\.(set|del)attr$/;
const LINK =
  /(\{@link(plain|code)?|@see|@throws|@exception)\s+$|@(param|returns?|type|throws|extends)\s+\{[^}\n]*$/;

const isFromLibrary = (project: ProjectView, file: string, { name }: Call): boolean =>
  Boolean(
    name && readMeaningAt(project, file, name)?.targets.every((target) => !findDeclared(project, target)),
  );

/** What `package.module.Class` is, wherever the module's part of it ends. */
function evaluatePath(project: ProjectView, file: string, parts: string[]): Thing[] {
  const engine = engineOf(project);
  const unit = engine.unitOf(file);
  for (let length = parts.length; unit && length > 0; length--) {
    let things = engine.evaluate(unit, { kind: 'module', module: parts.slice(0, length).join('.') });
    if (!things.some(({ kind }) => kind === 'module')) continue;
    for (const part of parts.slice(length))
      things = things
        .flatMap((thing) => engine.findMember(thing, part, Space.any))
        .flatMap((hit) => engine.thingsOf(hit));
    return things;
  }
  return [];
}

/** The object of which an argument names a member, as in `getattr(cart, "add")` and `patch("shop.Cart.add")`. */
function listHoldersInCall(
  project: ProjectView,
  { file, offset }: Place,
  token: SyntaxNode,
  { call, position }: Extract<Use, { kind: 'argument' }>,
): Thing[] {
  const [first] = call.arguments;
  if (!first || !isFromLibrary(project, file, call)) return [];
  const takesName =
    token.field === 'name' ? TAKES_OBJECT_AND_KEYWORDS : position === 1 && TAKES_OBJECT_AND_NAME;
  if (takesName && takesName.test(call.spelling) && offset === token.startIndex && !token.text.includes('.'))
    return evaluateAt(project, { file, node: first.value });
  const path = token.text.slice(0, offset - token.startIndex);
  const isPath = position === 0 && TAKES_PATH.test(call.spelling) && path.endsWith('.');
  return isPath ? evaluatePath(project, file, path.split('.').slice(0, -1)) : [];
}

function listHolders(
  project: ProjectView,
  place: Place,
  name: string,
  { naming, passing }: EquivalenceRules,
): Thing[] {
  const token = findToken(project, place.file, place.offset);
  const parent = token?.parent;
  if (!parent) return [];
  const isKeyword = parent.type === 'keyword_argument' && token.field === 'name';
  const value = isKeyword ? parent.lastNamedChild : naming.isString(parent) && parent;
  const use = value ? passing?.readUse(value) : undefined;
  if (use?.kind === 'argument') return listHoldersInCall(project, place, token, use);
  const isMember = use?.kind === 'key' && token.text === name && !naming.keywords;
  return isMember ? evaluateAt(project, { file: place.file, node: use.of }) : [];
}

/** Strings and keywords that a library looks up on an object whose type is known. */
export function listLookedUpNames(project: ProjectView, { family }: Sites, name: string): Place[] {
  const engine = engineOf(project);
  const rules = rulesOf(family[0]?.file ?? '');
  const keys = new Set(family.map(targetKey));
  if (!rules?.naming.dynamic) return [];
  const pattern = new RegExp(`(?<=["'.,] ?)${escapePattern(name)}(?=["'.=])`, 'g');
  const isOwn = (thing: Thing): boolean => {
    const hits = engine.findMember(thing, name, Space.any);
    return hits.length > 0 && hits.every(({ target }) => keys.has(targetKey(target)));
  };
  return listCodeWith(project, name, rules).flatMap((file) =>
    [...(project.text(file)?.matchAll(pattern) ?? [])].flatMap(({ index: offset }) => {
      const holders = listHolders(project, { file, offset }, name, rules);
      return holders.length > 0 && holders.every(isOwn) ? { file, offset } : [];
    }),
  );
}

/** `{@link Cart#add}`, `@see Cart` and `@param {Cart}`, in the files that use the symbol. */
export function listLinks(project: ProjectView, { family, sites }: Sites, name: string): Place[] {
  const owners = family.flatMap((member) => {
    const { facts, binding } = openTarget(project, member);
    const owner = facts.scopes[binding.scope]?.kind === 'class' && findOwner(facts, binding.scope);
    return owner ? { ...owner, file: member.file } : [];
  });
  const isTopLevel = family.every((member) => openTarget(project, member).binding.scope === 0);
  const rules = rulesOf(family[0]?.file ?? '');
  if (!rules || (!isTopLevel && owners.length === 0)) return [];
  const files = isTopLevel ? new Set(sites.map(({ file }) => file)) : listCodeWith(project, name, rules);
  const pattern = new RegExp(
    `(?:(?<![\\w$.])([\\w$]*)[#.])?(?<![\\w$])${escapePattern(name)}(?![\\w$])`,
    'g',
  );
  return [...files].flatMap((file) => {
    const text = project.text(file) ?? '';
    return [...text.matchAll(pattern)].flatMap(({ index, 0: matched, 1: qualifier }) => {
      const isOwner = (owner: (typeof owners)[number]): boolean =>
        qualifier
          ? owner.name === qualifier
          : owner.file === file && owner.start <= index && index < owner.end;
      const fits =
        qualifier === undefined ? isTopLevel && !/[#.]/.test(text.charAt(index - 1)) : owners.some(isOwner);
      const isLink =
        fits &&
        LINK.test(text.slice(Math.max(0, index - 120), index)) &&
        findToken(project, file, index)?.isComment;
      return isLink ? { file, offset: index + matched.length - name.length } : [];
    });
  });
}
