/** A string or a setting that spells a name matters if it can get to something that looks the name up. */
import path from 'node:path';
import type { ProjectView } from '../index/project-view.ts';
import type { EquivalenceRules } from '../languages/equivalence-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import type { Declared, Rename } from './comparison.ts';
import { listKin, listOwners } from './kin.ts';
import { isMember, isType } from './meanings.ts';
import {
  findMention,
  findReflection,
  listCodeOutsideTests,
  listCodeWith,
  listFilesWith,
  stemOf,
  type MentionOptions,
} from './mentions.ts';
import { isErased } from './named.ts';
import { judgeReach, track } from './receivers.ts';
import { followClasses } from './values/follow-definition.ts';
import { followExpression, type Visit } from './values/follow-value.ts';
import type { Place } from './values/reads.ts';

const TABLE_OF_NAMES = /\b(__dict__|(vars|globals|locals|dir)\()/;
const NOT_A_TEMPLATE = /\.(jsonc?|ya?ml|toml|ini|cfg|properties|sh|txt|csv|log|pro)$|^[^.]+$|^\.[^.]+$/;

/** True if a string goes out of sight, or becomes the name of a keyword argument or a key of a table of names. */
export function couldBeLookedUp(
  view: ProjectView,
  string: Place,
  rules: EquivalenceRules,
  accept: (visit: Visit) => boolean = () => false,
): boolean {
  const { lost, visits } = followExpression(view, string, 'text', rules);
  const isLookup = ({ use }: Visit): boolean =>
    use.kind === 'key'
      ? TABLE_OF_NAMES.test(use.of.text)
      : use.kind === 'argument' &&
        (use.call.arguments[use.position]?.spread === 'mapping' || TABLE_OF_NAMES.test(use.call.spelling));
  return lost.size > 0 || visits.some((visit) => isLookup(visit) || accept(visit));
}

/** Whether `object[key]`, where that can name a member, could be applied to the owner of this one. */
function couldIndexOwner(
  view: ProjectView,
  declared: Declared,
  object: Place,
  rules: EquivalenceRules,
): boolean {
  if (!isMember(declared)) return true;
  const classes = listOwners(view, declared, rules);
  const tracked = track(view, followClasses(view, classes, rules), classes);
  return (['instance', 'class'] as const).some((form) => judgeReach(view, tracked, object, form, rules));
}

/** The word stands alone in the string, or as it would in code, and is not part of a path, a flag or a sentence. */
function isSpeltAsName(string: SyntaxNode, offset: number, word: string): boolean {
  const { text } = string.source;
  const before = text.charAt(offset - 1);
  return before === '.' || !/[-/]/.test(before + text.charAt(offset + word.length));
}

interface Word {
  file: string;
  offset: number;
  word: string;
}

/** In a setting, `./total` is a file's path, and the section `[env.total]` names nothing unless `env` is a module. */
function isOtherPath(view: ProjectView, { file, offset, word }: Word, rules: EquivalenceRules): boolean {
  const text = view.text(file) ?? '';
  const [before, next] = [text.slice(Math.max(0, offset - 80), offset), text.charAt(offset + word.length)];
  if (before.endsWith('./') || (before.endsWith('/') && next === '/')) return true;
  const qualifier = /^\[[\w.-]*?([\w-]+)\.$/.exec(before.slice(before.lastIndexOf('\n') + 1))?.[1];
  return (
    qualifier !== undefined && !listCodeWith(view, word, rules).some((user) => stemOf(user) === qualifier)
  );
}

/** Whether a word in a file that is not the program's code could name a definition. */
function couldSettingName(
  view: ProjectView,
  declared: Declared,
  place: Word,
  rules: EquivalenceRules,
): boolean {
  const { file, offset } = place;
  const { dynamic } = rules.naming;
  if (!NOT_A_TEMPLATE.test(path.basename(file))) return true;
  if (!isMember(declared)) return !dynamic || !isOtherPath(view, place, rules);
  if (isType(declared) || (dynamic && !view.label(file).startsWith('.github/'))) return true;
  // Unless the program itself looks it up, a setting can name a member only through a path or along with its class.
  const text = view.text(file) ?? '';
  const owners = listKin(view, declared.file, declared.binding.scope, rules).declared;
  return (
    owners.some(({ binding }) => listFilesWith(view, binding.name).includes(file)) ||
    /\w[.:#]$|\{\{ ?\.?$/.test(text.slice(Math.max(0, offset - 4), offset))
  );
}

function describeStrings(
  view: ProjectView,
  declared: Declared,
  word: string,
  rules: EquivalenceRules,
): Pick<MentionOptions, 'acceptString' | 'acceptText'> {
  const { naming, passing } = rules;
  // Whatever could cut a name out of a longer string, or read one from a file, and look it up.
  const hasLookups = (): boolean =>
    view.remember(`lookups ${naming.reflection.members?.source}`, () =>
      [naming.reflection.members, naming.reflection.scope].some((pattern) =>
        findReflection(view, listCodeOutsideTests(view, rules), pattern),
      ),
    );
  const isUsedAsName = ({ use, file }: Visit): boolean => {
    // What is compared with a class's name is likely to be that name, however it was got.
    if (isType(declared) && (use.kind === 'tested' || use.kind === 'key' || use.kind === 'argument'))
      return true;
    return (
      use.kind === 'key' &&
      naming.dynamic === true &&
      !naming.keywords &&
      couldIndexOwner(view, declared, { file, node: use.of }, rules)
    );
  };
  return {
    acceptString(node, file, offset) {
      if (isErased(declared, rules)) return false;
      if (!passing || node.text.includes('>>>')) return true;
      // The lookups of a method are judged where they stand, whatever they are given.
      if (!isSpeltAsName(node, offset, word) && !isType(declared) && (isMember(declared) || !hasLookups()))
        return false;
      const use = passing.readUse(node);
      const isLabel =
        isType(declared) &&
        use.kind === 'stored' &&
        (use.target.text === 'this.name' ||
          (use.target.text === 'name' && use.target.type === 'property_identifier'));
      return !isLabel && couldBeLookedUp(view, { file, node }, rules, isUsedAsName);
    },
    acceptText: (file, offset) => couldSettingName(view, declared, { file, offset, word }, rules),
  };
}

/** A template or an expression in a string, such as `${cart.total}`, calls `getTotal`. */
function checkAliases(view: ProjectView, method: string, rules: EquivalenceRules): string | undefined {
  const isInExpression = (file: string, offset: number): boolean =>
    /([$#*]\{|\{\{)[^}\n]*$|\$\w+\.$/.test(view.text(file)?.slice(Math.max(0, offset - 80), offset) ?? '');
  for (const alias of rules.naming.listAliases?.(method) ?? []) {
    const place = findMention(view, alias, {
      rules,
      onlyText: true,
      beside: alias,
      acceptText: (file, offset) => !NOT_A_TEMPLATE.test(path.basename(file)) && isInExpression(file, offset),
      acceptString: (_string, file, offset) => isInExpression(file, offset),
    });
    if (place) return `${place} may name it as the property ${alias}`;
  }
  return undefined;
}

/** Where the old or the new name stands in a string or a setting that could name it. */
export function checkStrings(
  view: ProjectView,
  { before, after }: Rename,
  rules: EquivalenceRules,
): string | undefined {
  const { naming, layout } = rules;
  const { name } = before.binding;
  const isGo = naming.compiled && !layout.importsImplicitly;
  const definition = before.facts.definitions[before.binding.definition];
  // A string can name a Go type or variable only as source code does, after its package.
  const packaged = isGo &&
    !isMember(before) &&
    !definition?.parameters && { beside: `${before.facts.package}.${name}`, onlyText: true };
  // A compiled method has no name but the one that follows its type or a value, and a private function has none.
  const isQualified = naming.compiled && (isMember(before) || (isGo && !definition?.exported));
  const old = findMention(view, name, {
    rules,
    isCode: true,
    isQualified,
    ...packaged,
    ...describeStrings(view, before, name, rules),
  });
  if (old) return `${old} may name it in a string or a setting`;
  if (naming.compiled) return undefined;
  const { name: newName } = after.binding;
  const current = findMention(view, newName, {
    rules,
    isCode: true,
    onlyText: true,
    ...describeStrings(view, before, newName, rules),
  });
  if (current) return `${current} may name ${newName} in a string or a setting`;
  return isMember(before) ? checkAliases(view, name, rules) : undefined;
}
