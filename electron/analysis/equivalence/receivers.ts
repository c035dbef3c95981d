/** Whether the object that some reflection is applied to could be a certain class, instance or function. */
import type { ProjectView } from '../index/project-view.ts';
import { engineOf } from '../index/resolve/engine.ts';
import type { Thing } from '../index/resolve/meanings.ts';
import { findAncestor, type EquivalenceRules } from '../languages/equivalence-rules.ts';
import { findReferenceAt, NONE, type Facts, type Value } from '../languages/facts.ts';
import type { SyntaxNode } from '../languages/syntax.ts';
import { keyOfClass, listAncestry, type Class } from './kin.ts';
import { findDeclared } from './meanings.ts';
import { findReflection } from './mentions.ts';
import { rulesOf } from './source-file.ts';
import { readMeaningAt } from './values/callees.ts';
import type { Flow, Form, Visit } from './values/follow-value.ts';
import { listOrigins } from './values/origins.ts';
import { findFunctionAt, keyOfPlace, type Place } from './values/reads.ts';

/** What is known of something that has been followed. */
export interface Tracked {
  flow: Flow;
  /** `file#scope` of each type that it can be declared as. */
  types: ReadonlySet<string>;
  hasForeignBase: boolean;
  /** The names of its members, by which it can pass for another class. */
  members?: ReadonlySet<string>;
}

export type Reach = 'surely' | 'perhaps' | undefined;

const listMemberNames = (facts: Facts | undefined, scope: number): string[] =>
  facts?.bindings.flatMap(({ scope: own, name }) =>
    own === scope && !/^(constructor|__init__)$/.test(name) ? name : [],
  ) ?? [];

export function track(view: ProjectView, flow: Flow, classes: Class[]): Tracked {
  const ancestry = listAncestry(view, classes);
  return {
    flow,
    types: new Set(ancestry.classes.map(keyOfClass)),
    hasForeignBase: ancestry.foreignBases.length > 0,
    members: new Set(ancestry.classes.flatMap(([file, scope]) => listMemberNames(view.facts(file), scope))),
  };
}

/** What an expression is declared or inferred to be. Nothing, if that is not known. */
export function evaluateAt(view: ProjectView, { file, node }: Place): Thing[] {
  const engine = engineOf(view);
  const unit = engine.unitOf(file);
  const passing = rulesOf(file)?.passing;
  const call = passing?.readCall(node);
  const name = call ? call.name : node.children.length === 0 ? node : passing?.readName(node)?.name;
  const reference = unit && name ? findReferenceAt(unit.facts, name.startIndex) : NONE;
  if (!unit || reference === NONE) return [];
  const value: Value = { kind: 'reference', reference };
  return engine.evaluate(unit, call ? { kind: 'call', of: value } : value);
}

const PLAIN_TYPE =
  /^(<builtin>|str|bytes|int|float|bool|dict|list|set|types\.ModuleType|String|Array|Map|Set|Date|RegExp|URL|Headers|Request|Response)$/;

function couldBeDeclaredAs(
  things: Thing[],
  { types, hasForeignBase, members }: Omit<Tracked, 'flow'>,
  isNominal: boolean,
): boolean {
  return (
    things.length === 0 ||
    things.some((thing) => {
      if (thing.kind === 'scope') {
        const { kind, bases = [] } = thing.unit.definitionOfScope(thing.scope) ?? {};
        const isShape =
          kind === 'interface' ||
          kind === 'type' ||
          (kind === 'function' && types.size === 0) ||
          bases.some((base) => /\bProtocol\b/.test(base)) ||
          (kind === 'class' &&
            bases.length === 0 &&
            members !== undefined &&
            types.size > 0 &&
            listMemberNames(thing.unit.facts, thing.scope).every((name) => members.has(name)));
        return types.has(`${thing.unit.file}#${thing.scope}`) || (isShape && !isNominal);
      }
      if (thing.kind === 'collection') return hasForeignBase;
      if (thing.kind !== 'external') return thing.kind === 'unknown';
      if (isNominal)
        return hasForeignBase || /(^|\.)(Object|Record|Enum|Comparable|Serializable)$/.test(thing.name);
      return !PLAIN_TYPE.test(thing.name);
    })
  );
}

export const isInsideOneOf = (
  view: ProjectView,
  { file, node }: Place,
  classes: ReadonlySet<string>,
): boolean =>
  Boolean(
    view
      .facts(file)
      ?.scopes.some(
        ({ start, end }, at) =>
          start <= node.startIndex && node.startIndex < end && classes.has(`${file}#${at}`),
      ),
  );

/** `classes` holds `file#scope` for each. True wherever the object is not known. */
export function couldBeOneOf(
  view: ProjectView,
  file: string,
  token: SyntaxNode,
  classes: ReadonlySet<string>,
): boolean {
  const subject = rulesOf(file)?.naming.findSubject?.(token);
  if (subject === 'own class') return isInsideOneOf(view, { file, node: token }, classes);
  const things = subject ? evaluateAt(view, { file, node: subject }) : [];
  return couldBeDeclaredAs(things, { types: classes, hasForeignBase: true }, false);
}

const visitsByPlace = new WeakMap<Flow, Map<string, Visit[]>>();

function listVisitsAt(flow: Flow, place: Place): Visit[] {
  let index = visitsByPlace.get(flow);
  if (!index) {
    visitsByPlace.set(flow, (index = new Map<string, Visit[]>()));
    for (const visit of flow.visits)
      index.set(keyOfPlace(visit), [...(index.get(keyOfPlace(visit)) ?? []), visit]);
  }
  return index.get(keyOfPlace(place)) ?? [];
}

export const isSure = ({ depth, isGuess }: Visit): boolean => depth === 0 && !isGuess;

/** Operators and collections give these methods whatever they compare, a descriptor its owner, `with` its error. */
function isGivenByLanguage(
  view: ProjectView,
  flow: Flow,
  { file, node }: Place,
  form: Form,
  { passing }: EquivalenceRules,
): boolean {
  const holder = passing && findAncestor(node, passing.isFunction);
  const name = (holder && findFunctionAt(view, { file, node: holder })?.definition.name) ?? '';
  if (/^__(get|set|delete|set_name)__$/.test(name)) return form !== 'function';
  if (/^__a?exit__$/.test(name)) return flow.visits.some(({ use }) => use.kind === 'raised');
  return (
    /^(__(eq|ne|lt|le|gt|ge|contains|[gs]etitem)__|equals|compareTo)$/.test(name) &&
    flow.visits.some((visit) => visit.form === form)
  );
}

/** Whether it can get to this place by a way that following it does not show. */
function couldArriveUnseen(
  view: ProjectView,
  flow: Flow,
  place: Place,
  form: Form,
  rules: EquivalenceRules,
): boolean {
  const { naming } = rules;
  const [outermost] = (view.facts(place.file)?.definitions ?? []).filter(
    ({ parameters, start, end }) =>
      parameters && start <= place.node.startIndex && place.node.startIndex < end,
  );
  const { start = 0, end = Infinity } = outermost ?? {};
  const has = (pattern: RegExp | undefined): boolean =>
    findReflection(
      view,
      [place.file],
      pattern,
      ({ startIndex }) => start <= startIndex && startIndex < end,
    ) !== undefined;
  return (
    flow.lost.has(form) ||
    (form === 'class' && place.node.text === '__class__') ||
    (form === 'class' && !naming.dynamic && flow.lost.has('instance')) ||
    isGivenByLanguage(view, flow, place, form, rules) ||
    (flow.fields.length > 0 && has(naming.reflection.fieldListing)) ||
    (form === 'class' && has(naming.reflection.typeListing))
  );
}

/** True for a literal, `this`, the name of a definition and the making of an object: none stands for something else. */
function isEvident(view: ProjectView, { file, node }: Place, { passing }: EquivalenceRules): boolean {
  if (!passing) return false;
  if (
    /^(this|class_literal|meta_property)$/.test(node.type) ||
    passing.isFresh(node) ||
    passing.isFunction(node)
  )
    return true;
  const call = passing.readCall(node);
  if (call?.spelling === 'getClass') return true;
  const name = call ? call.name : passing.readName(node)?.name;
  const targets = (name && readMeaningAt(view, file, name)?.targets) ?? [];
  const kinds = call ? /^class$/ : /^(class|interface|enum|function)$/;
  return (
    node.type === 'object_creation_expression' ||
    (targets.length > 0 &&
      targets.every((target) => {
        const { facts, binding } = findDeclared(view, target) ?? {};
        // A decorator can put another function in its place.
        const isReplaced = binding?.kind === 'function' && facts?.definitions[binding.definition]?.decorators;
        return target.kind === 'module' || (kinds.test(binding?.kind ?? '') && !isReplaced);
      }))
  );
}

/** The `x` of `type(x)`, `x.constructor` or `x.getClass()`. */
function findClassified({ file, node }: Place, { passing }: EquivalenceRules): Place | undefined {
  const call = passing?.readCall(node);
  const inner = call ? (call.receiver ?? call.arguments[0]?.value) : passing?.readName(node)?.of;
  const use = inner && passing?.readUse(inner);
  return inner && use?.kind === 'classified' && use.by === node ? { file, node: inner } : undefined;
}

/** In Python, what is declared as a library's class is the workspace's only by inheritance, unless that class is a protocol. */
function isOfLibraryClass(
  view: ProjectView,
  { hasForeignBase }: Tracked,
  place: Place,
  { naming }: EquivalenceRules,
): boolean {
  const things = naming.keywords && !hasForeignBase ? evaluateAt(view, place) : [];
  const isProtocol =
    /^(typing\w*|collections|contextlib|os|numbers|abc|_typeshed)\.|^\w+$|(Like|Protocol|able|Type)$|\.Supports/;
  return (
    things.length > 0 &&
    things.every((thing) => thing.kind === 'external' && thing.isInstance && !isProtocol.test(thing.name))
  );
}

export function judgeReach(
  view: ProjectView,
  tracked: Tracked,
  place: Place,
  form: Form,
  rules: EquivalenceRules,
): Reach {
  const { flow } = tracked;
  const isNominal = !rules.naming.dynamic;
  const visits = listVisitsAt(flow, place).filter((visit) => visit.form === form);
  if (visits.some(isSure)) return 'surely';
  if (
    visits.length === 0 &&
    !couldArriveUnseen(view, flow, place, form, rules) &&
    !(form === 'class' && flow.lost.has('instance'))
  )
    return undefined;
  // The type of a Java class object says nothing of which class it is.
  const fits = (each: Place, as: Form): boolean =>
    (as === 'class' && isNominal) || couldBeDeclaredAs(evaluateAt(view, each), tracked, isNominal);
  if (!fits(place, form)) return undefined;
  const couldBe = (origin: Place, as: Form): boolean => {
    const isVisited = listVisitsAt(flow, origin).some((visit) => visit.form === as);
    const instance = as === 'instance' ? undefined : findClassified(origin, rules);
    if (instance && (as === 'function' || isOfLibraryClass(view, tracked, instance, rules))) return false;
    if (instance)
      return isVisited
        ? fits(instance, 'instance')
        : judgeReach(view, tracked, instance, 'instance', rules) !== undefined;
    if (isEvident(view, origin, rules)) return isVisited;
    return (
      (isVisited ||
        couldArriveUnseen(view, flow, origin, as, rules) ||
        couldArriveUnseen(view, flow, place, as, rules)) &&
      fits(origin, as)
    );
  };
  return listOrigins(view, place, rules).some((origin) => couldBe(origin, form)) ? 'perhaps' : undefined;
}
