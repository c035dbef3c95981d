/** Which functions of the workspace a call can run, and which of their parameters takes an argument. */
import type { ProjectView } from '../../index/project-view.ts';
import { findOverrideFamily } from '../../index/references.ts';
import { engineOf } from '../../index/resolve/engine.ts';
import { resolverOf, targetKey } from '../../index/resolver.ts';
import type { EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { findReferenceAt, NONE, type Definition, type Facts } from '../../languages/facts.ts';
import type { Call } from '../../languages/passing.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { listAncestry } from '../kin.ts';
import { findDeclared, isOutside, keyOf, readMeaning, type Meaning } from '../meanings.ts';
import type { Place } from './reads.ts';

export interface Callee {
  file: string;
  facts: Facts;
  definition: Definition;
  /** The call names this one, and not just something that it overrides or shares a name with. */
  isSure: boolean;
}

/** `library`: none of the workspace's. `partial`: these, and perhaps something unknown. */
export interface Callees {
  reach: 'complete' | 'partial' | 'library';
  callees: Callee[];
}

export function readMeaningAt(view: ProjectView, file: string, token: SyntaxNode): Meaning | undefined {
  const facts = view.facts(file);
  const index = facts ? findReferenceAt(facts, token.startIndex) : NONE;
  return index === NONE ? undefined : readMeaning(view, file, index);
}

export function declareBinding(file: string, facts: Facts, index: number): Declared | undefined {
  const binding = facts.bindings[index];
  return binding && { file, facts, index, binding };
}

export const isConstructor = ({ definitions }: Facts, { name, kind, parent }: Definition): boolean =>
  kind === 'method' && (/^(__init__|__new__|constructor)$/.test(name) || name === definitions[parent]?.name);

function listConstructors(view: ProjectView, { file, facts, binding }: Declared): Callee[] {
  const { classes } = listAncestry(view, [[file, facts.definitions[binding.definition]?.scope ?? NONE]]);
  for (const [home, scope] of classes) {
    const own = view.facts(home);
    const found = own?.definitions.filter(
      (each) => each.parent === own.scopes[scope]?.definition && isConstructor(own, each),
    );
    if (own && found?.length)
      return found.map((definition) => ({ file: home, facts: own, definition, isSure: true }));
  }
  return [];
}

function listDefinitions(view: ProjectView, declared: Declared, isSure: boolean): Callee[] {
  const { file, facts, index, binding } = declared;
  if (binding.kind === 'class') return listConstructors(view, declared);
  return facts.definitions
    .filter((each) => each.binding === index && each.parameters && !each.accessor)
    .map((definition) => ({ file, facts, definition, isSure }));
}

export function listCallees(view: ProjectView, file: string, call: Call, rules: EquivalenceRules): Callees {
  const meaning = call.name && readMeaningAt(view, file, call.name);
  const facts = view.facts(file);
  if (!meaning || !facts) return { reach: 'partial', callees: [] };
  if (isOutside(meaning)) return { reach: 'library', callees: [] };
  const named = new Set(meaning.targets.map(targetKey));
  const isMethod = meaning.targets.every((target) => findDeclared(view, target)?.binding.kind === 'method');
  const others =
    isMethod && rules.naming.dynamic && call.name?.text !== '__init__'
      ? resolverOf(view).guess(file, facts.references.indexOf(meaning.reference))
      : meaning.targets.flatMap((target) => findOverrideFamily(view, target));
  const targets = new Map([...meaning.targets, ...others].map((target) => [targetKey(target), target]));
  const lists = [...targets.values()].map((target) => {
    const declared = findDeclared(view, target);
    return declared ? listDefinitions(view, declared, named.has(keyOf(declared))) : [];
  });
  const callees = lists.flat();
  // A lambda can stand for the method of an interface, and a decorator can put anything in a function's place.
  const isReplaceable = ({ facts: own, definition: { parent, decorators } }: Callee): boolean =>
    own.definitions[parent]?.kind === 'interface' ||
    Boolean(decorators?.some((text) => !rules.naming.inertDecorator.test(text)));
  const isComplete =
    meaning.confidence >= 0.9 && lists.every(({ length }) => length > 0) && !callees.some(isReplaceable);
  return { reach: isComplete ? 'complete' : 'partial', callees };
}

/** The expressions that a function returns. Undefined for a generator. */
export function listResults(
  view: ProjectView,
  file: string,
  { scope }: Definition,
  { passing }: EquivalenceRules,
): Place[] | undefined {
  const { start, end = 0 } = view.facts(file)?.scopes[scope] ?? {};
  const own = start === undefined ? undefined : view.tree(file)?.rootNode.descendantForIndex(start, end);
  if (!own || !passing?.isFunction(own) || /\byield\b/.test(own.text)) return undefined;
  const body = own.childForFieldName('body');
  if (!body?.type.endsWith('block')) return body ? [{ file, node: body }] : undefined;
  const results: Place[] = [];
  body.walk((node) => {
    if (node.isNamed && node.parent?.type === 'return_statement') results.push({ file, node });
    return !passing.isFunction(node);
  });
  return results;
}

export interface Slot {
  /** Undefined for a pattern. */
  declared?: Declared;
  name: string;
  rest?: 'list' | 'mapping';
}

/** True for `Class.method(instance)`, which passes the receiver as an argument. */
function isUnbound(view: ProjectView, file: string, { name }: Call): boolean {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const receiver = name && readMeaningAt(view, file, name)?.reference.receiver;
  const things = unit && receiver ? engine.evaluate(unit, receiver) : [];
  return things.some((thing) => thing.kind === 'scope' && thing.as === 'itself');
}

/** The parameters of a function, without one that the call fills with its receiver. */
export function listSlots(
  view: ProjectView,
  file: string,
  call: Call,
  { file: home, facts, definition }: Callee,
  { naming }: EquivalenceRules,
): Slot[] {
  const own = facts.bindings.flatMap(({ kind, scope }, index) =>
    kind === 'parameter' && scope === definition.scope ? (declareBinding(home, facts, index) ?? []) : [],
  );
  const written = definition.parameters ?? [];
  const slots = (naming.keywords ? own.map(({ binding }) => binding) : written).map(({ name }): Slot => {
    const declared = own.find(({ binding }) => binding.name === name);
    if (!written.some((each) => each.name === name && each.rest)) return { declared, name };
    const isMapping = declared && view.text(home)?.startsWith('**', declared.binding.offset - 2);
    return { declared, name, rest: isMapping ? 'mapping' : 'list' };
  });
  const has = (decorator: string): boolean => Boolean(definition.decorators?.includes(decorator));
  const isBound =
    naming.keywords &&
    definition.kind === 'method' &&
    !has('staticmethod') &&
    (has('classmethod') || call.name?.text !== definition.name || !isUnbound(view, file, call));
  return isBound && !slots[0]?.rest ? slots.slice(1) : slots;
}

/** The parameters that the argument at `position` may land in: several, if it is spread or follows a spread. */
export function listTakers(slots: Slot[], call: Call, position: number): Slot[] {
  const { keyword } = call.arguments[position] ?? {};
  const named = slots.find(({ name, rest }) => name === keyword && !rest);
  if (keyword) return named ? [named] : slots.filter(({ rest }) => rest === 'mapping');
  if (call.arguments.slice(0, position + 1).some(({ spread }) => spread)) return slots;
  const taker = slots.find(({ rest }, at) => rest === 'list' || at === position);
  return taker ? [taker] : [];
}
