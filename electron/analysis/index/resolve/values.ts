/** What expressions hold, as far as declared types, constructors, assignments and returns tell. */
import { Space, type Value } from '../../languages/facts.ts';
import { isSameScope, type Engine, type Hit, type ScopeThing, type Thing, type Unit } from './meanings.ts';
import { BUILTIN_NAME, listLineage } from './members.ts';

const MAX_THINGS = 12;
const UNKNOWN: Thing = { kind: 'unknown' };
const BUILTIN: Thing = { kind: 'external', name: BUILTIN_NAME, isInstance: true };

/** Past the limit the rest count as unknown, which keeps a chain of unions from multiplying. */
function bound(things: Thing[]): Thing[] {
  if (things.length < 2) return things;
  const distinct = things.filter(
    (thing, index) =>
      index ===
      things.findIndex(
        (other) =>
          other === thing ||
          (thing.kind === 'scope' && isSameScope(other, thing) && (other as ScopeThing).as === thing.as),
      ),
  );
  return distinct.length > MAX_THINGS ? [...distinct.slice(0, MAX_THINGS), UNKNOWN] : distinct;
}

/** An outside name in lower case is a function or an alias, and what it gives may well be the project's own. */
function instantiate(thing: Thing): Thing[] {
  if (thing.kind === 'scope') return [{ ...thing, as: 'instance' }];
  if (thing.kind !== 'external' || thing.name === BUILTIN_NAME) return [thing];
  const isType = /(^|\.)\p{Lu}[^.]*$|^(str|bytes|int|float|list|dict|set|string|error)$/u.test(thing.name);
  return isType && !thing.isInstance ? [{ ...thing, isInstance: true }] : [];
}

function evaluateReturns(engine: Engine, unit: Unit, scope: number): Thing[] {
  const returns = unit.definitionOfScope(scope)?.returns ?? [];
  return engine.guard(`returns ${unit.file} ${scope}`, () =>
    bound(returns.flatMap((value) => engine.evaluate(unit, value))),
  );
}

function call(engine: Engine, callee: Thing): Thing[] {
  if (callee.kind === 'external') return callee.isInstance ? [] : instantiate(callee);
  if (callee.kind !== 'scope') return callee.kind === 'unknown' ? [callee] : [];
  if (callee.unit.facts.scopes[callee.scope]?.kind === 'function')
    return evaluateReturns(engine, callee.unit, callee.scope);
  // Where objects cannot be called, this is a field that is read by calling it: a record's component.
  return callee.as === 'itself' || !callee.unit.rules.constructorName ? instantiate(callee) : [];
}

function takeElement(engine: Engine, thing: Thing): Thing[] {
  const collections = thing.kind === 'scope' ? listLineage(engine, thing) : [thing];
  return collections.flatMap((each) => (each.kind === 'collection' ? each.of : []));
}

function takeArgument(engine: Engine, callee: Thing, position: number): Thing[] {
  if (callee.kind !== 'scope') return [];
  const { unit, scope } = callee;
  const { constructorName } = unit.rules;
  if (unit.facts.scopes[scope]?.kind === 'function') {
    const type = unit.definitionOfScope(scope)?.parameterTypes?.[position];
    return type ? engine.evaluate(unit, type) : [];
  }
  const constructors = constructorName ? engine.findMember(callee, constructorName, Space.any) : [];
  return constructors
    .flatMap((hit) => engine.thingsOf(hit))
    .filter((thing) => thing.kind === 'scope' && thing.unit.facts.scopes[thing.scope]?.kind === 'function')
    .flatMap((thing) => takeArgument(engine, thing, position));
}

export function evaluate(engine: Engine, unit: Unit, value: Value): Thing[] {
  const each = (inner: Value, derive: (thing: Thing) => Thing[]): Thing[] =>
    bound(evaluate(engine, unit, inner).flatMap(derive));
  switch (value.kind) {
    case 'reference':
    case 'import':
    case 'module':
      return bound(engine.hitsOf(unit, value, Space.any).flatMap((hit) => engine.thingsOf(hit)));
    case 'members':
    case 'super':
      return [{ kind: 'scope', unit, scope: value.scope, as: value.kind === 'super' ? 'super' : 'itself' }];
    case 'instance':
      return each(value.of, instantiate);
    case 'call':
      return each(value.of, (thing) => call(engine, thing));
    case 'element':
      return each(value.of, (thing) => takeElement(engine, thing));
    case 'argument':
      return each(value.of, (thing) => takeArgument(engine, thing, value.position));
    case 'item':
      return each(value.of, (thing) => (thing.kind === 'tuple' ? (thing.items[value.position] ?? []) : []));
    case 'collection': {
      const of = evaluate(engine, unit, value.of);
      // `x.filter(…)` is a collection only if `x` is one.
      return of.length === 0 && value.of.kind === 'element' ? [] : [{ kind: 'collection', of }];
    }
    case 'tuple':
      return [{ kind: 'tuple', items: value.items.map((item) => evaluate(engine, unit, item)) }];
    case 'either':
      return bound(value.options.flatMap((option) => evaluate(engine, unit, option)));
    case 'builtin':
      return [BUILTIN];
    case 'unknown':
      return [UNKNOWN];
  }
}

function evaluateBinding(engine: Engine, unit: Unit, index: number): Thing[] {
  const known = unit.bindingThings.get(index);
  if (known) return known;
  unit.bindingThings.set(index, []);
  const things = (unit.facts.bindings[index]?.values ?? []).flatMap((value) => {
    const isAccessor = value.kind === 'members' && unit.definitionOfScope(value.scope)?.accessor;
    const held = isAccessor ? evaluateReturns(engine, unit, value.scope) : engine.evaluate(unit, value);
    return held.length > 0 || isAccessor ? held : UNKNOWN;
  });
  unit.bindingThings.set(index, bound(things));
  return unit.bindingThings.get(index) ?? [];
}

export function thingsOf(engine: Engine, { target, things }: Hit): Thing[] {
  if (things) return things();
  if (target.kind === 'external') {
    return target.name.startsWith(BUILTIN_NAME) ? [] : [{ ...target, isInstance: false }];
  }
  const unit = target.kind === 'binding' && engine.unitOf(target.file);
  return unit ? evaluateBinding(engine, unit, target.binding) : [];
}
