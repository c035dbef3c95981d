/** Traces an expression backwards to those that can give it its value, and tells what text it can be. */
import type { ProjectView } from '../../index/project-view.ts';
import { findAncestor, type EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { NONE } from '../../languages/facts.ts';
import type { PassingRules } from '../../languages/passing.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { findDeclared, isLocal, isMember, keyOf } from '../meanings.ts';
import { escapePattern, findToken } from '../mentions.ts';
import { declareBinding, isConstructor, listSlots, listTakers, readMeaningAt } from './callees.ts';
import { isCalledUnseen, keyOfPlace, listReads, type Place } from './reads.ts';

const MAX_STEPS = 200;
const ANY_TEXT = '[^]*';

/** The argument for a parameter in every call of its function, if all of those are known. */
function listArguments(view: ProjectView, parameter: Declared, rules: EquivalenceRules): Place[] | undefined {
  const { file, facts, binding } = parameter;
  const definition = facts.definitions[facts.scopes[binding.scope]?.definition ?? NONE];
  const owner = definition && declareBinding(file, facts, definition.binding);
  if (!owner || isConstructor(facts, definition) || isCalledUnseen(view, owner, rules)) return undefined;
  const { reads, isComplete } = listReads(view, owner, rules);
  const found: Place[] = [];
  for (const read of reads) {
    const use = rules.passing?.readUse(read.node);
    if (use?.kind !== 'called' || use.call.arguments.some(({ spread }) => spread)) return undefined;
    const slots = listSlots(view, read.file, use.call, { file, facts, definition, isSure: true }, rules);
    const own = slots.find(({ declared }) => declared?.index === parameter.index);
    if (!own || own.rest) return undefined;
    const passed = use.call.arguments.filter((_, at) => listTakers(slots, use.call, at).includes(own));
    found.push(...passed.map(({ value }) => ({ file: read.file, node: value })));
  }
  return isComplete && reads.length > 0 ? found : undefined;
}

/** What one assignment, or one loop over a literal, gives to its target. */
function listAssigned({ file, node: target }: Place, passing: PassingRules): Place[] | undefined {
  // A counter stays a number.
  if (target.parent?.type === 'update_expression') return [];
  for (const node of target.parent?.namedChildren ?? []) {
    const use = node === target ? undefined : passing.readUse(node);
    const isForTarget = (use?.kind === 'stored' || use?.kind === 'iterated') && use.target === target;
    if (!isForTarget || !/^(right|value)$/.test(node.field ?? '')) continue;
    if (target.parent?.childOfType('+=')) return undefined;
    if (use.kind === 'stored') return [{ file, node }];
    const items = /^(list|tuple|set|array)$/.test(node.type) ? node.namedChildren : undefined;
    return items?.map((item) => ({ file, node: item }));
  }
  return undefined;
}

/** Any other field can also be set by a keyword, a spread or reflection. */
const isFinal = (view: ProjectView, { file, binding }: Declared): boolean =>
  Boolean(
    findToken(view, file, binding.offset)?.parent?.parent?.childOfType('modifiers')?.childOfType('final'),
  );

/** All that a variable is ever given. */
function listValues(
  view: ProjectView,
  holder: Declared,
  rules: EquivalenceRules,
  passing: PassingRules,
): Place[] | undefined {
  const { kind, offset } = holder.binding;
  if (!/^(variable|parameter|field)$/.test(kind) || (isMember(holder) && !isFinal(view, holder)))
    return undefined;
  const { writes, isComplete } = listReads(view, holder, rules);
  const lists = writes.map((write) => {
    const { file, node } = write;
    const assigned = listAssigned(write, passing);
    if (kind === 'parameter' && node.startIndex === offset && file === holder.file) {
      const passed = listArguments(view, holder, rules);
      return passed && [...passed, ...(assigned ?? [])];
    }
    const isOnlyDeclared =
      node.parent?.type === 'variable_declarator' && node.parent.namedChildren.length === 1;
    return isOnlyDeclared && kind !== 'parameter' ? [] : assigned;
  });
  const isKnown = (isComplete || !isLocal(holder)) && lists.every((list) => list !== undefined);
  return isKnown && lists.flat().length > 0 ? lists.flat() : undefined;
}

/** One step back, or undefined if the expression makes its own value or cannot be traced. */
function listSources(
  view: ProjectView,
  { file, node }: Place,
  rules: EquivalenceRules,
  passing: PassingRules,
): Place[] | undefined {
  const isPassedOn = (child: SyntaxNode): boolean =>
    child.field !== 'type' && passing.readUse(child).kind === 'passed';
  const parts = node.type === 'class_literal' ? [] : node.namedChildren.filter(isPassedOn);
  if (parts.length > 0)
    return (/^(as|satisfies)_/.test(node.type) ? parts.slice(0, 1) : parts).map((part) => ({
      file,
      node: part,
    }));
  const name = passing.readName(node)?.name;
  const meaning = name && readMeaningAt(view, file, name);
  const holder =
    meaning?.targets.length === 1 && meaning.confidence >= 0.9 && findDeclared(view, meaning.targets[0]);
  return holder
    ? view.remember(`values ${keyOf(holder)}`, () => listValues(view, holder, rules, passing))
    : undefined;
}

/** Never empty: an expression that cannot be traced is its own origin. */
export function listOrigins(view: ProjectView, start: Place, rules: EquivalenceRules): Place[] {
  const { passing } = rules;
  const met = new Map([[keyOfPlace(start), start]]);
  const origins: Place[] = [];
  for (const place of met.values()) {
    const sources = passing && met.size < MAX_STEPS ? listSources(view, place, rules, passing) : undefined;
    for (const source of sources ?? []) met.set(keyOfPlace(source), source);
    if (!sources) origins.push(place);
  }
  return origins.length > 0 ? origins : [start];
}

/** In the body of `if name in {'a', 'b'}` or `if name == 'a'`, a variable that is never assigned again is one of those. */
function listGuardValues(
  view: ProjectView,
  { file, node }: Place,
  rules: EquivalenceRules,
): Place[] | undefined {
  const holder = findDeclared(view, readMeaningAt(view, file, node)?.targets[0]);
  if (node.type !== 'identifier' || !holder || listReads(view, holder, rules).writes.length !== 1)
    return undefined;
  const readValues = (branch: SyntaxNode): SyntaxNode[] | undefined => {
    const test = branch.field === 'consequence' ? branch.parent?.childForFieldName('condition') : undefined;
    const [subject, operator, value, more] = test?.children ?? [];
    if (subject?.text !== node.text || !value || more) return undefined;
    if (operator?.type === '==') return [value];
    return operator?.type === 'in' && /^(list|tuple|set)$/.test(value.type) ? value.namedChildren : undefined;
  };
  const branch = findAncestor(node, (each) => readValues(each) !== undefined);
  return branch && readValues(branch)?.map((value) => ({ file, node: value }));
}

function spellText(view: ProjectView, place: Place, rules: EquivalenceRules, depth: number): string {
  const starts = listGuardValues(view, place, rules) ?? [place];
  const options = starts
    .flatMap((start) => listOrigins(view, start, rules))
    .map(({ file, node }) =>
      (depth < 3 ? rules.passing?.readText(node) : undefined)
        ?.map((part) =>
          typeof part === 'string'
            ? escapePattern(part)
            : spellText(view, { file, node: part }, rules, depth + 1),
        )
        .join('')
        .replace(/(\[\^\]\*)+/g, ANY_TEXT),
    );
  const isOpen = options.some((option) => option === undefined || option === ANY_TEXT);
  return isOpen ? ANY_TEXT : `(?:${[...new Set(options)].join('|')})`;
}

/** Matches every string that the expression can be. Undefined if that is any string at all. */
export function describeText(view: ProjectView, place: Place, rules: EquivalenceRules): RegExp | undefined {
  const source = spellText(view, place, rules, 0);
  return source === ANY_TEXT ? undefined : new RegExp(`^${source}$`);
}
