/** A class or a function knows which module or package it is in, and the program can ask. */
import path from 'node:path';
import { findAncestor } from '../languages/equivalence-rules.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { findPrinter, findShowing } from './check-printing.ts';
import type { Declared } from './comparison.ts';
import { isType } from './meanings.ts';
import { findMention, findReflection, findToken, type Occurrence } from './mentions.ts';
import { followNamed, isFarError, listReaders, placeOf, type Named } from './named.ts';
import type { StatementPair } from './pairing.ts';
import { couldBeOneOf, judgeReach } from './receivers.ts';
import type { Statement } from './source-file.ts';
import { findEscape, isLinkage, listUses } from './uses.ts';

/** True where the name of a module is only compared with that of one elsewhere, as in `.startswith("numpy.")`. */
function isComparedWithOther({ source, startIndex }: SyntaxNode, { before, after }: StatementPair): boolean {
  const comparison = /^[\w.()]*?(?:\.(?:starts[wW]ith|equals)\(|\s*[=!]=\s*)["'](\w+)[\w.$]*["']/;
  const [, top] = comparison.exec(source.text.slice(startIndex, startIndex + 200)) ?? [];
  const isOwn = ({ file }: Statement): boolean =>
    (file.facts.package?.split('.') ?? file.path.split(path.sep)).some((part) => part.startsWith(top ?? ''));
  return top !== undefined && !top.startsWith('_') && !isOwn(before) && !isOwn(after);
}

/** Where a string, a setting or the name of a file spells a class with its old package. */
function findQualifiedName(
  { file: { view, rules, facts } }: Statement,
  { binding }: Declared,
): string | undefined {
  if (rules.naming.compiled || !facts.package) return undefined;
  const name = `${facts.package}.${binding.name}`;
  const named = view.allFiles().find((file) => path.basename(file) === name);
  return named ? view.label(named) : findMention(view, name, { rules, onlyText: true });
}

/** Whether the reader that matched at this token could be given the definition, or an instance of it. */
function couldBeAsked(named: Named, token: SyntaxNode, file: string): boolean {
  const { view, rules, tracked, form } = named;
  const node = token.type === '.' ? token.parent : undefined;
  const subject = node && (rules.passing?.readCall(node)?.receiver ?? rules.passing?.readName(node)?.of);
  if (!node || !subject) {
    const isAtLarge = tracked.flow.lost.size > 0 || tracked.flow.visits.some((visit) => visit.file === file);
    return isAtLarge && (form === 'function' || couldBeOneOf(view, file, token, tracked.types));
  }
  const place = { file, node: subject };
  const reach =
    judgeReach(view, tracked, place, form, rules) ??
    (rules.naming.dynamic && form === 'class'
      ? judgeReach(view, tracked, place, 'instance', rules)
      : undefined);
  // Much else has a `getName`.
  const isOfOther = node.text.endsWith('getName()') && !/([cC]lass|[cC]lazz|[tT]ype)\b/.test(subject.text);
  return (reach === 'surely' || (reach === 'perhaps' && !isOfOther)) && !isFarError(named, { file, node });
}

/** True for a class that only holds static members: nothing is of it, and no reflection leads to it. */
function isOnlyQualifier({ file: { view, rules }, node }: Statement, declared: Declared): boolean {
  const isQualifier = (use: Occurrence): boolean => {
    const { offset = 0, name = '' } = use.facts.references[use.index] ?? {};
    const next = view.text(use.file)?.slice(offset + name.length, offset + name.length + 80) ?? '';
    const token = findToken(view, use.file, offset);
    return (
      isLinkage(use) ||
      Boolean(token?.parent?.type.endsWith('declaration') && token.field === 'name') ||
      /^\s*\.(?!class\b)/.test(next)
    );
  };
  const hasInner =
    declared.facts.scopes.filter(
      ({ kind, start }) => kind === 'class' && node.startIndex <= start && start < node.endIndex,
    ).length > 1;
  return (
    !rules.naming.dynamic &&
    declared.binding.kind === 'class' &&
    !hasInner &&
    listUses(view, declared, rules).every(isQualifier)
  );
}

function findReader(pair: StatementPair, declared: Declared): string | undefined {
  const { view, rules } = pair.before.file;
  const { modulePath } = rules.layout.observers;
  if (!modulePath || !(isType(declared) || declared.binding.kind === 'function')) return undefined;
  // The wording of an error is no more behaviour than a stack trace is.
  const matters = (token: SyntaxNode): boolean =>
    !findAncestor(token, rules.naming.isRaising) &&
    !isComparedWithOther(token, pair) &&
    // The class of a function is the language's own.
    (isType(declared) || !/^(type\(.*\)|.*\.__class__)\.__module__$/.test(token.parent?.text ?? ''));
  const files = listReaders(view, declared, rules);
  const { decorators = [] } = declared.facts.definitions[declared.binding.definition] ?? {};
  const isDecorated =
    rules.naming.dynamic && decorators.some((text) => !rules.naming.inertDecorator.test(text));
  if (!rules.passing || (isDecorated && !isType(declared))) {
    const isAtLarge = isDecorated || isType(declared) || findEscape(view, declared, rules);
    return isAtLarge ? findReflection(view, files, modulePath, matters) : undefined;
  }
  if (isOnlyQualifier(pair.before, declared)) return undefined;
  const named = followNamed(view, declared, rules);
  // Text that is meant to be read, as a record's is, has the bare name.
  const shown = findShowing(named.showing.isMeant ? { ...named, showing: {} } : named);
  if (shown) return placeOf(view, shown);
  // So has that of an error, except in Java.
  const printer =
    !rules.naming.dynamic && !named.showing.isMeant && findPrinter(view, declared, rules, named);
  return printer
    ? printer.split(' ')[0]
    : findReflection(
        view,
        files,
        modulePath,
        (token, file) => matters(token) && couldBeAsked(named, token, file),
      );
}

/** Where the program could see that this definition has moved. */
export const findModuleReader = (pair: StatementPair, declared: Declared): string | undefined =>
  findReader(pair, declared) ?? findQualifiedName(pair.before, declared);
