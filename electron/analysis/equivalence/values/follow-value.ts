/**
 * Follows a value forwards through variables, fields, collections, arguments and results. Wherever it cannot tell
 * what happens next the value is *lost*, and may then be anywhere.
 */
import type { ProjectView } from '../../index/project-view.ts';
import { findAncestor, type EquivalenceRules } from '../../languages/equivalence-rules.ts';
import { findReferencesIn, NONE, type Definition } from '../../languages/facts.ts';
import type { Call, PassingRules, Use } from '../../languages/passing.ts';
import type { SyntaxNode } from '../../languages/syntax.ts';
import type { Declared } from '../comparison.ts';
import { findDeclared, isLocal, isMember, isOutside, keyOf } from '../meanings.ts';
import { declareBinding, listCallees, listSlots, listTakers, readMeaningAt, type Callee } from './callees.ts';
import {
  findCallback,
  findMapping,
  isMemberOfClass,
  isOnlyCalled,
  keepsKey,
  listParameters,
} from './collections.ts';
import { listOrigins } from './origins.ts';
import { findFunctionAt, isCalledUnseen, keyOfPlace, listReads, type Place } from './reads.ts';

const MAX_VISITS = 1500;
const MAX_DEPTH = 4;
const GIVES_BACK = /\b(cast|(deep)?copy|freeze|requireNonNull)$/;

export type Form = 'class' | 'function' | 'instance' | 'text';

export interface State {
  form: Form;
  /** How many collections deep it lies in the expression; `any` if that is not known, or if it may not be there. */
  depth: number | 'any';
  /** It got here by a member or a call that only shares a name. */
  isGuess?: true;
}

export interface Visit extends Place, State {
  use: Use;
  /** The language's library turns it into text here. */
  isShown?: true;
}

export interface Flow {
  visits: Visit[];
  lost: Set<Form>;
  /** The fields that it is kept in, where reflection on their owner could find it too. */
  fields: Declared[];
}

const blur = (state: State): State => ({ ...state, depth: 'any' });

function nest(state: State, by: number): State {
  const depth = state.depth === 'any' ? NaN : state.depth + by;
  return depth >= 0 && depth <= MAX_DEPTH ? { ...state, depth } : blur(state);
}

const readsArguments = ({ facts, definition }: Callee): boolean =>
  findReferencesIn(facts, definition.start, definition.end).some(
    ({ name, binding, form }) => name === 'arguments' && binding === NONE && form === 'name',
  );

export class Follower {
  readonly flow: Flow = { visits: [], lost: new Set(), fields: [] };
  #stepped = 0;
  readonly #seen = new Set<string>();
  readonly #view: ProjectView;
  readonly #rules: EquivalenceRules;
  readonly #passing: PassingRules;

  constructor(view: ProjectView, rules: EquivalenceRules, passing: PassingRules) {
    this.#view = view;
    this.#rules = rules;
    this.#passing = passing;
  }

  /** Whoever has a class can make instances of it. */
  lose({ form }: State): void {
    this.flow.lost.add(form);
    if (form === 'class') this.flow.lost.add('instance');
  }

  reach({ file, node }: Place, { form, depth, isGuess }: State): void {
    const state: State = { form, depth, isGuess };
    if (this.#isMoot(state) || !this.#isNew(keyOfPlace({ file, node }), state)) return;
    if (this.flow.visits.length >= MAX_VISITS) return this.lose(state);
    this.flow.visits.push({ file, node, ...state, use: this.#passing.readUse(node) });
  }

  /** Goes on from wherever a variable, field or definition is read. Returns how many places those are. */
  reachReads(declared: Declared, state: State): number {
    const { reads, isComplete } = listReads(this.#view, declared, this.#rules);
    if (!isComplete) this.lose(state);
    if (this.#isNew(keyOf(declared), state))
      for (const read of reads) this.reach(read, read.isGuess ? { ...state, isGuess: true } : state);
    return reads.length;
  }

  run(): Flow {
    for (let visit; (visit = this.flow.visits[this.#stepped]); this.#stepped++) this.#step(visit);
    return this.flow;
  }

  /** Once it may be anywhere, only the places where it is for certain are worth finding. */
  #isMoot({ form, depth, isGuess }: State): boolean {
    return this.flow.lost.has(form) && (form === 'text' || depth === 'any' || isGuess === true);
  }

  #isNew(key: string, { form, depth, isGuess }: State): boolean {
    const size = this.#seen.size;
    return this.#seen.add(`${key} ${form} ${depth} ${isGuess}`).size > size;
  }

  #step(visit: Visit): void {
    const { file, use, form, depth } = visit;
    if (this.#isMoot(visit)) return;
    const go = (node: SyntaxNode, state: State): void => this.reach({ file, node }, state);
    switch (use.kind) {
      case 'passed':
        // What is awaited may be a promise of it.
        if (use.by.type === 'await_expression' && depth !== 0) go(use.by, nest(visit, -1));
        return go(use.by, visit);
      case 'held':
        return go(use.by, nest(visit, 1));
      case 'mixed':
        // An operator may be a method that takes its other operand.
        return depth === 0 && form !== 'text' ? this.lose(visit) : go(use.by, blur(visit));
      case 'spelt':
        visit.isShown = true;
        return form === 'text' ? go(use.by, blur(visit)) : undefined;
      case 'indexed':
        if (depth !== 0) return go(use.by, nest(visit, -1));
        if (use.by.lastNamedChild?.type === 'number') return go(use.by, visit);
        // A generic class is still itself with its type arguments.
        return form === 'instance' ? undefined : go(use.by, form === 'class' ? visit : blur(visit));
      case 'classified':
        return form === 'instance' ? go(use.by, { ...visit, form: 'class' }) : undefined;
      case 'member':
        return this.#takeMember(visit, use);
      case 'key':
        return keepsKey(this.#view, visit, use.of, form === 'text', this.#rules)
          ? this.#collect({ file, node: use.of }, visit)
          : undefined;
      case 'stored':
        if (use.by) go(use.by, visit);
        return this.#store({ file, node: use.target }, visit);
      case 'iterated':
        return depth === 0 && form === 'instance'
          ? undefined
          : this.#store({ file, node: use.target }, nest(visit, -1));
      case 'called':
        return this.#call(visit, use.call);
      case 'argument':
        return this.#pass(visit, use.call, use.position);
      case 'returned':
        return this.#return(visit);
      case 'raised':
        return form === 'text' ? undefined : this.lose({ ...visit, form: 'instance' });
      case 'lost':
        return this.lose(visit);
      case 'dropped':
      case 'tested':
        return undefined;
    }
  }

  #takeMember(visit: Visit, { by, name }: Extract<Use, { kind: 'member' }>): void {
    const { file, form, depth } = visit;
    if (form !== 'text' && this.#passing.openMembers.test(name)) this.lose(visit);
    // A format string reads the members that it names.
    if (form === 'text' && name.startsWith('format')) this.lose(visit);
    if (depth === 0 && form !== 'text') return;
    const use = this.#passing.readUse(by);
    const call = this.#passing.readCall(by) ?? (use.kind === 'called' ? use.call : undefined);
    if (form !== 'text' && this.#takeKnownMember(visit, by, name, call)) return;
    this.reach({ file, node: by }, blur(visit));
    if (call?.node === by) this.#callBack(visit, call);
  }

  /** False if a member of what holds the value could be anything, the value too. */
  #takeKnownMember(visit: Visit, member: SyntaxNode, name: string, call: Call | undefined): boolean {
    if (call && /^(join|toString)$/.test(name)) visit.isShown = true;
    if (call ? this.#callCollection(visit, name, call) : /^(length|size)$/.test(name)) return true;
    const node = call?.name ?? this.#passing.readName(member)?.name;
    return node !== undefined && isMemberOfClass(this.#view, { file: visit.file, node }, this.#rules);
  }

  /** False if it is not known what this method of a collection does with the items. */
  #callCollection(visit: Visit, name: string, call: Call): boolean {
    const { picks, keeps, maps, measures } = this.#passing.collection;
    if (![picks, keeps, maps, measures].some((pattern) => pattern?.test(name))) return false;
    const { file } = visit;
    // With no first value, `reduce` starts from an item.
    if (name === 'reduce' && call.arguments.length < 2) return false;
    if (picks.test(name)) this.reach({ file, node: call.node }, nest(visit, -1));
    // A promise that has no handler for its value hands it on.
    if (keeps.test(name) || (name === 'then' && call.arguments.length > 1))
      this.reach({ file, node: call.node }, visit);
    const callback = findCallback(name, call);
    if (callback) this.#giveItems(visit, name, callback);
    return true;
  }

  #giveItems(visit: Visit, name: string, callback: SyntaxNode): void {
    if (this.#passing.library.shows.test(callback.text.replace('::', '.'))) visit.isShown = true;
    const parameters = listParameters(this.#view, { file: visit.file, node: callback }, this.#passing);
    if (!parameters) this.lose(visit);
    for (const [at, parameter] of parameters?.slice(name === 'reduce' ? 1 : 0).entries() ?? []) {
      // A callback is also given an index or a key, and then the collection.
      const isItem = at === 0 || /sort/i.test(name) || !this.#rules.naming.dynamic;
      this.#keep(parameter, isItem ? nest(visit, -1) : at === 1 ? blur(visit) : visit);
    }
  }

  #call(visit: Visit, call: Call): void {
    const { file, form, depth } = visit;
    const result = { file, node: call.node };
    if (form === 'class') this.reach(result, { ...visit, form: 'instance' });
    if (depth === 0) return;
    this.reach(result, blur(visit));
    this.#callBack(visit, call);
  }

  /** A method of a collection may hand its items to a function that it is given. */
  #callBack(visit: Visit, { arguments: values, spelling }: Call): void {
    const isPlain =
      this.#passing.library.collects.test(spelling) ||
      /\.(get|has|pop|delete|remove|includes|indexOf|index|contains\w*|join|equals)$/.test(spelling);
    if (!isPlain && !values.every(({ value }) => this.#passing.readText(value))) this.lose(visit);
  }

  #store({ file, node: target }: Place, state: State): void {
    const item = this.#passing.readItem(target);
    if (item) return this.#collect({ file, node: item.of }, state);
    const name = this.#passing.readName(target)?.name;
    if (!name) return this.#unpack({ file, node: target }, state);
    const meaning = readMeaningAt(this.#view, file, name);
    const holders = meaning?.targets.flatMap((each) => findDeclared(this.#view, each) ?? []) ?? [];
    if (!meaning || holders.length === 0 || isOutside(meaning)) return this.lose(state);
    for (const holder of holders) this.#keep(holder, state);
  }

  #keep(holder: Declared, state: State): void {
    if (this.#isMoot(state)) return;
    if (isMember(holder)) this.flow.fields.push(holder);
    // What the workspace keeps and never reads is there for a library to find.
    if (this.reachReads(holder, state) === 0 && !isLocal(holder)) this.lose(state);
  }

  /** To take the members out of an object is to read them by name, which the resolver sees for itself. */
  #unpack({ file, node: pattern }: Place, state: State): void {
    const facts = this.#view.facts(file);
    if (!facts || /\.|\w\[/.test(pattern.text)) return this.lose(state);
    const takesClass = /\bconstructor\b/.test(pattern.text);
    if (takesClass) this.lose({ ...state, form: 'class' });
    // A loop over a `Map` gives each item inside an entry.
    if (state.depth === 0 && pattern.type !== 'array_pattern')
      return state.form === 'instance' ? undefined : this.lose(state);
    for (const { binding, use } of findReferencesIn(facts, pattern.startIndex, pattern.endIndex)) {
      const holder = use === 'read' ? undefined : declareBinding(file, facts, binding);
      if (holder) this.#keep(holder, blur(state));
    }
  }

  /** A collection may have other names, so the value goes wherever the collection does from where it was made. */
  #collect(collection: Place, state: State): void {
    const origins = listOrigins(this.#view, collection, this.#rules);
    if (!origins.every(({ node }) => this.#passing.isFresh(node))) return this.lose(state);
    for (const origin of origins) this.reach(origin, nest(state, 1));
  }

  #pass(visit: Visit, call: Call, position: number): void {
    const { file } = visit;
    const { reach, callees } = listCallees(this.#view, file, call, this.#rules);
    const isKnown =
      reach !== 'complete' &&
      this.#passToLibrary(visit, call) &&
      (reach === 'library' || callees.length === 0 || !call.receiver || visit.form === 'text');
    if (reach !== 'complete' && !isKnown) this.lose(visit);
    for (const callee of callees) {
      const state: State = callee.isSure && callees.length === 1 ? visit : { ...visit, isGuess: true };
      const slots = listSlots(this.#view, file, call, callee, this.#rules);
      const takers = listTakers(slots, call, position);
      if (readsArguments(callee)) this.lose(visit);
      for (const { declared, rest } of takers) {
        const isExact = takers.length === 1 && !call.arguments[position]?.spread;
        if (declared) this.#keep(declared, isExact ? nest(state, rest ? 1 : 0) : blur(state));
        else this.lose(visit);
      }
    }
  }

  /** False if it is not known what the library does with the argument. */
  #passToLibrary(visit: Visit, call: Call): boolean {
    const { tests, shows, relays, collects } = this.#passing.library;
    const { file, form, depth, node } = visit;
    const { spelling, receiver } = call;
    const hasCallback = call.arguments.some(
      ({ value, keyword }) => value !== node && (keyword === 'key' || this.#passing.isFunction(value)),
    );
    if (form === 'text' && this.#passText(visit, call)) return true;
    if (tests.test(spelling)) return form !== 'text' || spelling !== 'hasattr';
    // An error takes its message from what it is given.
    if (/(Error|Exception)$/.test(spelling) && call.arguments.length === 1) visit.isShown = true;
    if (form === 'function' && depth === 0 && isOnlyCalled(this.#view, visit, call, this.#rules)) return true;
    if (shows.test(spelling)) visit.isShown = true;
    else if (relays.test(spelling) && !hasCallback)
      this.reach({ file, node: call.node }, GIVES_BACK.test(spelling) ? visit : blur(visit));
    else if (collects.test(spelling) && receiver) {
      this.#collect({ file, node: receiver }, visit);
      // Java's `append` is a string builder's.
      if (spelling.endsWith('.append') && !this.#rules.naming.dynamic) visit.isShown = true;
    } else return false;
    return true;
  }

  /** True if the library takes a string as a key, or as mere text. */
  #passText(visit: Visit, { node: result, spelling, receiver, arguments: [first] }: Call): boolean {
    const { shows, readsText } = this.#passing.library;
    const { file, node } = visit;
    const isFirst = first?.value === node;
    if (isFirst && /\.(get|has|pop|delete)$/.test(spelling)) return true;
    // After an object, a string may name one of its members.
    const followsObject = receiver && first && !isFirst && !this.#passing.isFresh(first.value);
    if (!shows.test(spelling) && (followsObject || !readsText.test(spelling))) return false;
    if (!/(Error|Exception)$/.test(spelling) || !findAncestor(node, this.#rules.naming.isRaising))
      this.reach({ file, node: result }, blur(visit));
    return true;
  }

  #return(visit: Visit): void {
    const { file, node } = visit;
    const holder = findAncestor(node, this.#passing.isFunction);
    if (holder && this.#returnToMapping(visit, holder)) return;
    const { declared, definition } = (holder && findFunctionAt(this.#view, { file, node: holder })) ?? {};
    if (!holder || !declared || !definition || isCalledUnseen(this.#view, declared, this.#rules))
      return this.lose(visit);
    const { reads, isComplete } = listReads(this.#view, declared, this.#rules);
    if (!isComplete || reads.length === 0) this.lose(visit);
    if (!this.#isNew(`result of ${keyOf(declared)}`, visit)) return;
    for (const read of reads)
      this.#takeResult(read, definition, read.isGuess ? { ...visit, isGuess: true } : visit);
  }

  /** True if the result of this function goes nowhere but into the collection that `map` makes. */
  #returnToMapping(visit: Visit, holder: SyntaxNode): boolean {
    const { file } = visit;
    const mapping = findMapping(holder, this.#passing);
    if (!mapping) return false;
    this.reach({ file, node: mapping.node }, holder.childOfType('async') ? blur(visit) : nest(visit, 1));
    return (
      !holder.childForFieldName('name') &&
      mapping.name?.text === 'map' &&
      listCallees(this.#view, file, mapping, this.#rules).callees.length === 0
    );
  }

  /** Goes on from a place that names the function which returns the value. */
  #takeResult(read: Place, { accessor, async }: Definition, state: State): void {
    const use = this.#passing.readUse(read.node);
    if (accessor) return this.reach(read, state);
    const mapping = findMapping(read.node, this.#passing);
    if (mapping) this.reach({ file: read.file, node: mapping.node }, blur(state));
    if (use.kind !== 'called') return this.reach(read, blur(state));
    const { node } = use.call;
    // What a decorator gives back takes the place of a definition.
    if (node.type === 'decorator' && state.form === 'function') return this.lose(state);
    // A promise is a collection of one, unless it is awaited.
    const isHeld = async && !this.#rules.naming.keywords && node.parent?.type !== 'await_expression';
    this.reach({ file: read.file, node }, isHeld ? nest(state, 1) : state);
  }
}

/** In a language whose values are not followed, every value is lost. */
export function followValue(
  view: ProjectView,
  key: string,
  rules: EquivalenceRules,
  start: (follower: Follower, passing: PassingRules) => void,
): Flow {
  // A value that is asked for while it is being followed, as in a recursion, counts as lost.
  const slot = view.remember(`flow ${key}`, (): { flow?: Flow } => ({}));
  if (slot.flow) return slot.flow;
  slot.flow = { visits: [], lost: new Set(['class', 'function', 'instance', 'text']), fields: [] };
  if (!rules.passing) return slot.flow;
  const follower = new Follower(view, rules, rules.passing);
  start(follower, rules.passing);
  return (slot.flow = follower.run());
}

export const followExpression = (
  view: ProjectView,
  place: Place,
  form: Form,
  rules: EquivalenceRules,
  depth = 0,
): Flow =>
  followValue(view, `${form} ${keyOfPlace(place)}`, rules, (follower) =>
    follower.reach(place, { form, depth }),
  );
